package storm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

const terminator = "\nend\n"

// A parent is the Storm worker at the other end of the standard streams. One goroutine reads from it, and any may write.
type parent struct {
	in      *bufio.Reader
	message []byte

	writing sync.Mutex
	out     io.Writer
	tuple   []byte
}

// next returns a message, which is valid until the next call.
func (p *parent) next() ([]byte, error) {
	for p.message = p.message[:0]; !bytes.HasSuffix(p.message, []byte(terminator)); {
		line, err := p.in.ReadSlice('\n')
		if p.message = append(p.message, line...); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
	return p.message[:len(p.message)-len(terminator)], nil
}

// An input is a tuple for a bolt, or a command for a spout.
type input struct {
	ID, Command, Stream string
	payload             []byte
}

func (p *parent) read() (in input, err error) {
	message, err := p.next()
	if err != nil {
		return in, err
	}
	// The payload is nearly all of a tuple, and has no escapes. The JSON parser would take most of the CPU to learn that.
	if before, rest, found := bytes.Cut(message, []byte(`"`+payloadMark)); found {
		payload, after, _ := bytes.Cut(rest, []byte(`"`))
		if in.payload, err = parseText(payload); err != nil {
			return in, fmt.Errorf("a tuple from Storm: %w", err)
		}
		message = append(append(before, `""`...), after...)
	}
	if err := json.Unmarshal(message, &in); err != nil {
		return in, fmt.Errorf("a message from Storm: %w", err)
	}
	return in, nil
}

// write ignores errors: a parent that has gone also closes the input, which ends the task.
func (p *parent) write(message []byte) {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, _ = p.out.Write(append(message, terminator...))
}

func (p *parent) command(name string, fields map[string]any) {
	fields["command"] = name
	p.write(literal(fields))
}

func (p *parent) sync() { p.write([]byte(`{"command":"sync"}`)) }

// emit sends a tuple. Its lineage is a spout's "id" or a bolt's "anchors", as a JSON member.
func (p *parent) emit(lineage, stream string, group int, payload []byte) {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.tuple = fmt.Appendf(p.tuple[:0], `{"command":"emit",%s,"stream":%s,"need_task_ids":false,"tuple":[%d,"%s`, lineage, literal(stream), group, payloadMark)
	p.tuple = append(appendText(p.tuple, payload), `"]}`+terminator...)
	_, _ = p.out.Write(p.tuple)
}

// Write puts a line of slog's text into the worker's log, at its level.
func (p *parent) Write(line []byte) (int, error) {
	text, level := strings.TrimSpace(string(line)), 2
	if _, rest, _ := strings.Cut(text, "level="); strings.HasPrefix(rest, "WARN") {
		level = 3
	} else if strings.HasPrefix(rest, "ERROR") {
		level = 4
	}
	p.command("log", map[string]any{"msg": text, "level": level})
	return len(line), nil
}
