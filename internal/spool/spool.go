// Package spool holds bytes whose size must be known before they can be passed on.
package spool

import (
	"bytes"
	"io"
	"os"
)

// inMemory is how much a Buffer holds before it moves to a temporary file.
const inMemory = 4 << 20

// A Buffer is written, then read, then reset. The zero value is empty.
type Buffer struct {
	memory []byte // what has yet to go to the file
	reader bytes.Reader
	file   *os.File
	size   int64
}

func (b *Buffer) Write(p []byte) (int, error) {
	if len(b.memory)+len(p) <= inMemory {
		b.memory = append(b.memory, p...)
		b.size += int64(len(p))
		return len(p), nil
	}
	if err := b.spill(); err != nil {
		return 0, err
	}
	n, err := b.file.Write(p)
	b.size += int64(n)
	return n, err
}

func (b *Buffer) spill() (err error) {
	if b.file == nil {
		if b.file, err = os.CreateTemp("", "ffgen-spool-"); err != nil {
			return err
		}
		// Where an open file can be removed, not even a kill leaves it behind. Elsewhere Reset removes it.
		os.Remove(b.file.Name())
	}
	_, err = b.file.Write(b.memory)
	b.memory = b.memory[:0]
	return err
}

// Size returns how many bytes have been written.
func (b *Buffer) Size() int64 { return b.size }

// Reader ends the writing, and returns what was written. It is valid until [Buffer.Reset].
func (b *Buffer) Reader() (io.Reader, error) {
	if b.file == nil {
		b.reader.Reset(b.memory)
		return &b.reader, nil
	}
	if err := b.spill(); err != nil {
		return nil, err
	}
	_, err := b.file.Seek(0, io.SeekStart)
	return b.file, err
}

// Reset empties the buffer and releases its file.
func (b *Buffer) Reset() {
	if b.file != nil {
		b.file.Close()
		os.Remove(b.file.Name())
	}
	*b = Buffer{memory: b.memory[:0]}
}
