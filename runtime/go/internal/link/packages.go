package link

import (
	"bufio"
	"io"
	"path"
	"regexp"
	"sync"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 2*BufferSize) }}

// NewBuffer returns a buffered writer, to be given to [Recycle].
func NewBuffer(w io.Writer) *bufio.Writer {
	buffer := buffers.Get().(*bufio.Writer)
	buffer.Reset(w)
	return buffer
}

// Recycle takes a buffer back, and drops what was not flushed.
func Recycle(buffer *bufio.Writer) {
	buffer.Reset(nil)
	buffers.Put(buffer)
}

// Check returns the error with which a format refuses these attributes, or nil.
func Check(format flowfile.Format, attributes *flowfile.Attributes) error {
	buffer := NewBuffer(io.Discard)
	defer Recycle(buffer)
	_, err := format.AppendHeader(buffer.AvailableBuffer(), attributes, 0)
	return err
}

var plainID = regexp.MustCompile(`^[\w-]+$`)

// LocationID returns the last segment of an answer's Location. The rest is ignored: its host may be
// out of reach, another node, or one that must not see the client's credentials.
func LocationID(answer *Answer) (string, error) {
	location := answer.Header.Get("Location")
	if id := path.Base(location); plainID.MatchString(id) {
		return id, nil
	}
	return "", Failf(transport.Protocol, "the Location %.200q does not end in an id", location)
}
