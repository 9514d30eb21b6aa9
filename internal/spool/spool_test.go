package spool

import (
	"bytes"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func TestWhatIsWrittenIsReadAgainAndAgain(t *testing.T) {
	data := make([]byte, 2*inMemory+5)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	var b Buffer
	for _, size := range []int{0, 1, pieceSize, pieceSize + 1, inMemory, inMemory + 1, len(data)} {
		for _, step := range []int{1000, pieceSize, len(data)} {
			for part := range slices.Chunk(data[:size], step) {
				if _, err := b.Write(part); err != nil {
					t.Fatal(err)
				}
			}
			for range 2 {
				r, err := b.Reader()
				if err != nil {
					t.Fatal(err)
				}
				if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data[:size]) || b.Size() != int64(size) {
					t.Fatalf("%d bytes in steps of %d gave %d: %v", size, step, len(got), err)
				}
			}
			b.Reset()
		}
	}
}

func TestABufferKeepsNothingOfALargerUse(t *testing.T) {
	buffers, large := make([]Buffer, 16), make([]byte, inMemory)
	for i := range buffers {
		_, _ = buffers[i].Write(large)
		buffers[i].Reset()
		_, _ = buffers[i].Write(large[:1])
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pool
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > 4*inMemory {
		t.Errorf("%d buffers of one byte keep %d", len(buffers), stats.HeapAlloc)
	}
	runtime.KeepAlive(buffers)
}
