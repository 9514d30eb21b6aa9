package processors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/internal/atomicfile"
	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

var (
	outputDirectory = &flow.Property{
		Name: "Directory", Kind: flow.Expression, Required: true,
		Doc: "Where files go. Attributes cannot lead out of the directory that is written before the first `${`, which is the working directory if there is none.",
	}
	conflictStrategy  = &flow.Property{Name: "Conflict Resolution Strategy", Values: []string{"replace", "ignore", "fail"}, Default: "fail", Doc: "What happens when the name is taken"}
	createDirectories = flag("Create Missing Directories", "true", "Otherwise a missing one is a failure")
	permissions       = &flow.Property{Name: "Permissions", Kind: flow.Expression, Doc: "Of each file, as `rw-r-----` or `640`"}
)

// PutFile writes content to files.
var PutFile = &flow.Type{
	Name: "PutFile",
	Doc: "Writes the content to the file that `filename` names. The file appears whole or not at all, and is synced before the FlowFile moves on. " +
		"A `filename` that is not a plain name is a failure. While the disk is full, FlowFiles stay in their queue.",
	Properties:    []*flow.Property{outputDirectory, conflictStrategy, createDirectories, permissions},
	Lacks:         []string{"Maximum File Count", "Last Modified Time", "Owner", "Group"},
	Relationships: []flow.Relationship{{Name: flow.Success, Doc: "The file was written, or ignored"}, penalizedFailure},
	New: func(c *flow.Config) flow.Processor {
		p := &filePutter{conflict: c.Text(conflictStrategy), create: c.Bool(createDirectories), mode: parsing(c, permissions, parseMode)}
		if varies(c, outputDirectory) {
			literal, _ := filepath.Split(c.Expression(outputDirectory).Prefix())
			p.directory = parsing(c, outputDirectory, func(text string) (place, error) { return confine(literal, text) })
		} else {
			p.directory = parsing(c, outputDirectory, func(text string) (place, error) { return place{text, "."}, nil })
		}
		return p
	},
}

var penalizedFailure = flow.Relationship{Name: flow.Failure, Doc: "The FlowFile with a penalty, and the reason in the attribute `error`"}

// A place is a directory, as the part that the flow fixes and the part below it that attributes chose.
type place struct{ root, below string }

func confine(root, directory string) (place, error) {
	below := strings.TrimPrefix(directory, root)
	if slices.Contains(strings.Split(filepath.ToSlash(below), "/"), "..") || root == "" && !filepath.IsLocal(below) {
		return place{}, fmt.Errorf("%q leads out of %q", directory, filepath.Clean(root))
	}
	return place{filepath.Clean(root), filepath.Join(".", below)}, nil
}

var symbolicMode = regexp.MustCompile(`^([r-][w-][x-]){3}$`)

func parseMode(text string) (*fs.FileMode, error) {
	mode, err := strconv.ParseUint(text, 8, 9)
	if symbolicMode.MatchString(text) {
		mode, err = strconv.ParseUint(strings.NewReplacer("-", "0", "r", "1", "w", "1", "x", "1").Replace(text), 2, 9)
	}
	if text == "" {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%q is not like rw-r----- or 640", text)
	}
	return new(fs.FileMode(mode)), nil
}

type filePutter struct {
	partials
	directory func(el.Attributes) (place, error)
	mode      func(el.Attributes) (*fs.FileMode, error)
	conflict  string
	create    bool
}

func (*filePutter) Stop(context.Context) error { return nil }

func (p *filePutter) Trigger(ctx context.Context, s *flow.Session) error {
	w := p.borrow()
	defer p.giveBack(w)
	// Each directory that gains a name is synced once for the whole batch.
	changed := map[string]bool{}
	err := s.Each(ctx, func(s *flow.Session, f *flow.FlowFile) error {
		err := p.put(s, f, w, changed)
		if err != nil {
			s.Penalize(f)
		}
		return settle(s, f, flow.Success, err)
	})
	for directory := range changed {
		err = errors.Join(err, syncDirectory(directory))
	}
	return err
}

func (p *filePutter) put(s *flow.Session, f *flow.FlowFile, w *writer, changed map[string]bool) error {
	name := f.Value(flowfile.AttrFilename)
	if !filepath.IsLocal(name) || name == "." || name != filepath.Base(name) {
		return fmt.Errorf("the filename %q is not a plain name", name)
	}
	at, err := p.directory(f)
	if err != nil {
		return err
	}
	directory, err := p.open(at, changed)
	if err != nil {
		return err
	}
	defer directory.Close()
	// A full store takes no note, and writing files is what empties it. The name then follows from the
	// FlowFile, so that the attempt after a crash clears what this one left.
	partial := partialName(f.UUID())
	_ = directory.Remove(partial)
	if p.note(w, filepath.Join(at.root, at.below)) == nil {
		partial = w.name
	}
	defer func() { _ = directory.Remove(partial) }()

	if _, err = directory.Lstat(name); err == nil && p.conflict != "replace" {
		err = fs.ErrExist
	} else if err = p.write(s, f, directory, partial); err == nil {
		err = p.publish(directory, partial, name)
	}
	full := filepath.Join(at.root, at.below, name)
	switch {
	case errors.Is(err, fs.ErrExist) && p.conflict == "ignore":
	case err != nil:
		return fmt.Errorf("%s: %w", full, err)
	default:
		s.Report(f, provenance.Send, fileURL(full))
	}
	changed[filepath.Dir(full)] = true
	return nil
}

// open goes through an os.Root, so that not even a symbolic link leads out of the fixed part.
func (p *filePutter) open(at place, changed map[string]bool) (*os.Root, error) {
	var missing []string
	for dir := filepath.Join(at.root, at.below); p.create && isMissing(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	if len(missing) > 0 {
		if err := os.MkdirAll(at.root, 0o777); err != nil {
			return nil, err
		}
	}
	root, err := os.OpenRoot(at.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if len(missing) > 0 {
		if err := root.MkdirAll(at.below, 0o777); err != nil {
			return nil, err
		}
	}
	for _, dir := range missing {
		changed[filepath.Dir(dir)] = true
	}
	return root.OpenRoot(at.below)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (p *filePutter) write(s *flow.Session, f *flow.FlowFile, directory *os.Root, name string) error {
	mode, err := p.mode(f)
	if err != nil {
		return err
	}
	file, err := directory.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, *cmp.Or(mode, new(fs.FileMode(0o666))))
	if err != nil {
		return err
	}
	if mode != nil {
		err = file.Chmod(*mode)
	}
	return errors.Join(err, s.Export(f, file), file.Sync(), file.Close())
}

// publish links rather than renames where it can, since only a link never replaces a file that has just appeared.
func (p *filePutter) publish(directory *os.Root, partial, name string) error {
	if p.conflict != "replace" {
		if err := directory.Link(partial, name); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return directory.Rename(partial, name)
}

func syncDirectory(path string) error {
	err := atomicfile.SyncDir(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil // already emptied by its reader, or a drop box
	}
	return err
}
