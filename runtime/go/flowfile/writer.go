package flowfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ffgen/ffgen/runtime/go/wire"
)

// smallContent is the most content that is written in one call with its header.
const smallContent = 32 << 10

// A Writer writes a package. Each record has reached the stream when the call returns, so there is nothing
// to close. Give it a [bufio.Writer] to write many small records in fewer calls.
//
// A record whose header is refused leaves no trace. After any other failure the Writer is unusable,
// and the record is left incomplete, so that no reader takes it for whole.
type Writer struct {
	out     io.Writer
	format  Format
	buffer  []byte
	written int64 // records
	broken  bool
}

// NewWriter returns a Writer of a package in the given format.
func NewWriter(out io.Writer, format Format) *Writer { return &Writer{out: out, format: format} }

// WriteFlowFile writes a record whose content is in memory.
func (w *Writer) WriteFlowFile(f *FlowFile) error {
	size := int64(len(f.Content))
	if err := w.begin(&f.Attributes, size); err != nil {
		return err
	}
	if size <= smallContent {
		w.buffer = append(w.buffer, f.Content...)
		return w.end(size, nil)
	}
	err := w.flush()
	if err == nil {
		_, err = w.out.Write(f.Content)
	}
	return w.end(size, err)
}

// Write writes a record, and checks that its content has exactly the declared size.
func (w *Writer) Write(r *Record) error {
	if err := w.begin(&r.Attributes, r.Size); err != nil {
		return err
	}
	source := r.Content
	if source == nil {
		source = bytes.NewReader(nil)
	}
	return w.end(r.Size, w.stream(source, r.Size))
}

func (w *Writer) begin(attributes *Attributes, size int64) (err error) {
	if w.broken {
		return w.placed(&wire.Error{Kind: wire.Unusable, Message: "an earlier record failed part-way"})
	}
	w.buffer, err = w.format.AppendHeader(w.buffer[:0], attributes, size)
	return w.placed(err)
}

// stream leaves the end of the content in the buffer, where it stays until the size has proved right.
func (w *Writer) stream(source io.Reader, size int64) error {
	var sent int64
	if size > smallContent {
		err := w.flush()
		if err == nil {
			sent, err = copyExactly(w.out, source, size-1)
		}
		if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			return err
		} else if sent < size-1 {
			return sizeError(size, sent)
		}
	}
	start, rest := len(w.buffer), int(size-sent)
	w.buffer = slices.Grow(w.buffer, rest+1)[:start+rest+1]
	// io.ReadFull would report a source that fails with io.ErrUnexpectedEOF as one that ends.
	got := 0
	for got <= rest {
		n, err := io.ReadAtLeast(source, w.buffer[start+got:], 1)
		if got += n; err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	if w.buffer = w.buffer[:start+got]; got != rest {
		return sizeError(size, sent+int64(got))
	}
	return nil
}

// copyExactly is [io.CopyN], without the copy through a buffer that it would make for these sources.
func copyExactly(out io.Writer, source io.Reader, n int64) (int64, error) {
	switch s := source.(type) {
	case *content:
		return s.copyTo(out, n)
	case *bytes.Reader:
		return copyFromMemory(out, s, n)
	default:
		return io.CopyN(out, source, n)
	}
}

func copyFromMemory(out io.Writer, source *bytes.Reader, n int64) (int64, error) {
	limited := &firstBytes{out: out, left: n}
	_, err := source.WriteTo(limited)
	if errors.Is(err, io.ErrShortWrite) && limited.left == 0 {
		err = nil
	}
	return n - limited.left, err
}

// firstBytes passes on a number of bytes, and then takes no more.
type firstBytes struct {
	out  io.Writer
	left int64
}

func (f *firstBytes) Write(p []byte) (int, error) {
	n, err := f.out.Write(p[:min(int64(len(p)), f.left)])
	f.left -= int64(n)
	return n, err
}

func (w *Writer) end(size int64, err error) error {
	if err == nil {
		w.buffer = append(w.buffer, w.format.trailer(size)...)
		err = w.flush()
	}
	if err != nil {
		w.broken = true
		return w.placed(err)
	}
	w.written++
	return nil
}

func (w *Writer) flush() (err error) {
	if len(w.buffer) > 0 {
		_, err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
	return err
}

// placed gives an error the number of the record being written, unless it has that of one being read.
func (w *Writer) placed(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*wire.Error](err); ok && e.Record == 0 {
		e.Record = w.written + 1
	}
	return err
}

func sizeError(declared, found int64) error {
	message := fmt.Sprintf("%d bytes were declared, and the content has %d", declared, found)
	if found > declared {
		message = fmt.Sprintf("%d bytes were declared, and the content has more", declared)
	}
	return &wire.Error{Kind: wire.ContentSize, Path: "content", Message: message}
}
