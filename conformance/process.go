package conformance

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/ffgen/ffgen/conformance/adapters"
)

const (
	maxDeaths = 3 // an adapter is started again after a crash, but not for ever
	maxReply  = 256 << 20
	keptNotes = 4000
)

// errGivenUp answers every request to an adapter that has died too often.
var errGivenUp = errors.New("the adapter has crashed or hung too often to be started again")

// A process is an adapter's program, which answers one request at a time.
type process struct {
	ctx     context.Context
	command adapters.Command
	timeout time.Duration

	mu      sync.Mutex
	deaths  int
	cmd     *exec.Cmd // nil when it is not running
	input   io.WriteCloser
	output  io.Closer
	replies *bufio.Scanner
	notes   tail
}

func (p *process) start() (err error) {
	cmd := p.command.Cmd(p.ctx)
	p.notes = tail{}
	cmd.Stderr = &p.notes
	if p.input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.output, p.replies = cmd, output, bufio.NewScanner(output)
	p.replies.Buffer(nil, maxReply)
	return nil
}

func (p *process) ask(request string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.deaths >= maxDeaths {
		return "", errGivenUp
	}
	if p.cmd == nil {
		if err := p.start(); err != nil {
			p.deaths++
			return "", err
		}
	}
	// Closing the pipes ends a write or a read that would wait for ever.
	input, output := p.input, p.output
	alarm := time.AfterFunc(p.timeout, func() {
		input.Close()
		output.Close()
	})
	_, err := io.WriteString(input, request+"\n")
	answered := err == nil && p.replies.Scan()
	inTime := alarm.Stop()
	if answered && inTime {
		return p.replies.Text(), nil
	}
	p.deaths++
	ending := errors.Join(p.replies.Err(), p.end())
	if !inTime {
		return "", fmt.Errorf("the adapter was silent for %v%s", p.timeout, p.notes.quoted())
	}
	if ending == nil {
		ending = errors.New("exit status 0")
	}
	return "", fmt.Errorf("the adapter ended without a reply: %w%s", ending, p.notes.quoted())
}

// end lets the program exit by itself, and kills it if it does not.
func (p *process) end() error {
	cmd := p.cmd
	if cmd == nil {
		return nil
	}
	p.cmd = nil
	p.input.Close()
	defer time.AfterFunc(min(p.timeout, 5*time.Second), func() { _ = cmd.Process.Kill() }).Stop()
	return cmd.Wait()
}

// A tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-keptNotes):]
	return len(data), nil
}

func (t *tail) quoted() string {
	if len(t.data) == 0 {
		return ""
	}
	return "\nits standard error ends:\n" + strings.TrimSpace(string(t.data))
}
