// Package pagewise writes files in whole pages. The content of a record starts in mid-page, and Linux
// then copies it between two files at two thirds of the speed of plain reads and aligned writes.
package pagewise

import (
	"bufio"
	"io"
	"sync"
)

const bufferBytes = 128 << 10

// NewWriter returns a buffer that large copies pass through too, since it hides out's ReadFrom.
func NewWriter(out io.Writer) *bufio.Writer {
	Widen(out)
	return bufio.NewWriterSize(struct{ io.Writer }{out}, bufferBytes)
}

var spare = sync.Pool{New: func() any { return NewWriter(nil) }}

// Copy is [io.Copy] through such a buffer.
func Copy(out io.Writer, in io.Reader) error {
	buffer := spare.Get().(*bufio.Writer)
	defer spare.Put(buffer)
	buffer.Reset(struct{ io.Writer }{out})
	if _, err := io.Copy(buffer, in); err != nil {
		return err
	}
	return buffer.Flush()
}
