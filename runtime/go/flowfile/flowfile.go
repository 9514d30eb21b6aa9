// Package flowfile reads and writes Apache NiFi's FlowFiles: as packages (V3, V2 and V1), and as
// Thrift values in the binary, compact and JSON protocols.
//
// A [FlowFile] holds its content in memory. A [Record] streams it, so that its size does not matter.
// Bad data gives a [*wire.Error], whose kind [errors.Is] can test.
package flowfile

import (
	"bytes"
	"io"

	"github.com/ffgen/ffgen/runtime/go/wire"
)

// Attributes are the names and values that describe a FlowFile, in order. The zero value is empty.
type Attributes = wire.Attributes

// NewAttributes returns the attributes that a list of keys and values gives.
func NewAttributes(keysAndValues ...string) Attributes { return wire.NewAttributes(keysAndValues...) }

// New returns a FlowFile that has the content, which it does not copy, and the given keys and values.
func New(content []byte, keysAndValues ...string) *FlowFile {
	return &FlowFile{Attributes: NewAttributes(keysAndValues...), Content: content}
}

// A Record is a FlowFile whose content is a stream.
type Record struct {
	Attributes Attributes
	// Size is the exact number of bytes in Content.
	Size int64
	// Content may be nil when Size is 0. If it came from a [Reader], it lasts until that moves on.
	Content io.Reader
}

// Record returns the FlowFile as a record that shares its attributes and content.
func (v *FlowFile) Record() *Record {
	return &Record{Attributes: v.Attributes, Size: int64(len(v.Content)), Content: bytes.NewReader(v.Content)}
}

// FlowFile reads the rest of the content into memory, which grows only as bytes arrive.
func (r *Record) FlowFile() (*FlowFile, error) {
	f := &FlowFile{Attributes: r.Attributes}
	var err error
	if c, ok := r.Content.(*content); ok {
		f.Content, err = c.readAll()
	} else if r.Content != nil {
		f.Content, err = io.ReadAll(r.Content)
	}
	if err != nil {
		return nil, err
	}
	if int64(len(f.Content)) != r.Size {
		return nil, sizeError(r.Size, int64(len(f.Content)))
	}
	return f, nil
}
