// Package spool holds bytes whose size must be known before they can be passed on.
package spool

import (
	"io"
	"net"
	"os"
	"sync"
)

// inMemory is how much a Buffer holds before it moves to a temporary file.
const inMemory = 4 << 20

// Memory comes in pieces that all buffers share, so that one which waits long keeps no more than it has filled.
const pieceSize = 256 << 10

var pieces = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// A Buffer is written, then read, then reset. The zero value is empty.
type Buffer struct {
	memory [][]byte // what has yet to go to the file
	held   int      // bytes in memory
	reader net.Buffers
	file   *os.File
	size   int64
}

func (b *Buffer) Write(p []byte) (int, error) {
	if b.held+len(p) <= inMemory {
		b.hold(p)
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

func (b *Buffer) hold(p []byte) {
	for len(p) > 0 {
		if b.held%pieceSize == 0 {
			b.memory = append(b.memory, pieces.Get().(*[pieceSize]byte)[:0])
		}
		last := &b.memory[len(b.memory)-1]
		n := min(len(p), pieceSize-len(*last))
		*last, p, b.held = append(*last, p[:n]...), p[n:], b.held+n
	}
}

func (b *Buffer) fromMemory() *net.Buffers {
	b.reader = append(b.reader[:0], b.memory...)
	return &b.reader
}

func (b *Buffer) freeMemory() {
	for _, piece := range b.memory {
		pieces.Put((*[pieceSize]byte)(piece[:pieceSize]))
	}
	b.memory, b.held, b.reader = nil, 0, nil
}

func (b *Buffer) spill() (err error) {
	if b.file == nil {
		if b.file, err = os.CreateTemp("", "ffgen-spool-"); err != nil {
			return err
		}
		// Where an open file can be removed, not even a kill leaves it behind. Elsewhere Reset removes it.
		os.Remove(b.file.Name())
	}
	_, err = b.fromMemory().WriteTo(b.file)
	b.freeMemory()
	return err
}

// Size returns how many bytes have been written.
func (b *Buffer) Size() int64 { return b.size }

// Reader ends the writing, and returns what was written. It is valid until [Buffer.Reset].
func (b *Buffer) Reader() (io.Reader, error) {
	if b.file == nil {
		return b.fromMemory(), nil
	}
	if err := b.spill(); err != nil {
		return nil, err
	}
	_, err := b.file.Seek(0, io.SeekStart)
	return b.file, err
}

// Reset empties the buffer and releases its memory and its file.
func (b *Buffer) Reset() {
	if b.file != nil {
		b.file.Close()
		os.Remove(b.file.Name())
	}
	b.freeMemory()
	*b = Buffer{}
}
