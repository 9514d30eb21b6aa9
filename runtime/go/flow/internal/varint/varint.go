// Package varint holds the primitives of the stored format: variable-length numbers, and text after its length.
package varint

import (
	"encoding/binary"
	"errors"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// ErrDamaged reports stored bytes that do not follow the format.
var ErrDamaged = errors.New("stored data is damaged")

// Append adds a number.
func Append[N ~int | ~int64 | ~uint64 | ~uint8](buf []byte, n N) []byte {
	return binary.AppendUvarint(buf, uint64(n))
}

// AppendText adds text after its length.
func AppendText(buf []byte, text string) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(text))), text...)
}

// AppendAttributes adds a count, then each key and value.
func AppendAttributes(buf []byte, attributes *flowfile.Attributes) []byte {
	buf = Append(buf, attributes.Len())
	for key, value := range attributes.All() {
		buf = AppendText(AppendText(buf, key), value)
	}
	return buf
}

// A Reader takes values from the front of a string. After a failure it returns zeros, so callers check once.
type Reader struct {
	rest string
	err  error
}

// NewReader copies data once. All text that it returns shares that copy.
func NewReader(data []byte) *Reader { return &Reader{rest: string(data)} }

// More reports whether bytes remain.
func (r *Reader) More() bool { return r.rest != "" }

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

// Fail marks the data as damaged.
func (r *Reader) Fail() { r.rest, r.err = "", ErrDamaged }

// Uint reads a number.
func (r *Reader) Uint() uint64 {
	n, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Int reads a number that was written from an int64.
func (r *Reader) Int() int64 { return int64(r.Uint()) }

// Count reads the number of items that follow, each of which takes at least a byte.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > uint64(len(r.rest)) {
		r.Fail()
		return 0
	}
	return int(n)
}

// Text reads text.
func (r *Reader) Text() string {
	n := r.Count()
	text := r.rest[:n]
	r.rest = r.rest[n:]
	return text
}

// Attributes reads what [AppendAttributes] wrote.
func (r *Reader) Attributes(into *flowfile.Attributes) {
	n := r.Count()
	into.Grow(n)
	for range n {
		into.Set(r.Text(), r.Text())
	}
}
