package processors

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

const (
	partialsKey = "partials"
	// notedDirectories is how many directories a writer can alternate between without a commit.
	notedDirectories = 64
)

// partials notes in the processor's state where partial files may be, so that a start can clear them
// even if their FlowFiles go elsewhere the next time.
type partials struct {
	host      *flow.Host
	mu        sync.Mutex
	all, idle []*writer
}

// A writer makes one file at a time, always under the same partial name.
type writer struct {
	name  string
	noted []string
}

func partialName(id string) string { return "." + id + ".partial" }

func (p *partials) Start(host *flow.Host) error {
	p.host, p.all, p.idle = host, nil, nil
	for path := range strings.SplitSeq(host.NewSession().State(partialsKey), "\x00") {
		if path == "" {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			host.Logger().Warn("cannot clear a partial file", "error", err)
		}
	}
	return nil
}

func (p *partials) borrow() *writer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w
	}
	w := &writer{name: partialName(flow.NewUUID())}
	p.all = append(p.all, w)
	return w
}

func (p *partials) giveBack(w *writer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

// note returns once the store knows that w writes in a directory.
func (p *partials) note(w *writer, directory string) error {
	path, err := filepath.Abs(filepath.Join(directory, w.name))
	if err != nil || slices.Contains(w.noted, path) {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w.noted = w.noted[max(len(w.noted)+1-notedDirectories, 0):]
	paths := []string{path}
	for _, other := range p.all {
		paths = append(paths, other.noted...)
	}
	s := p.host.NewSession()
	s.SetState(partialsKey, strings.Join(paths, "\x00"))
	if err = s.Commit(); err == nil {
		w.noted = append(w.noted, path)
	}
	return err
}
