package s2s

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/internal/link"
)

// A checksum is the CRC-32 of all the uncompressed packets of a transaction.
type checksum struct {
	crc   uint32
	small []byte // the CRC's fast path needs more than a field at a time
}

func (c *checksum) add(data []byte) {
	if len(data) < 256 && len(c.small) < 4096 {
		c.small = append(c.small, data...)
		return
	}
	c.crc = crc32.Update(crc32.Update(c.crc, crc32.IEEETable, c.small), crc32.IEEETable, data)
	c.small = c.small[:0]
}

func (c *checksum) String() string {
	return strconv.FormatUint(uint64(crc32.Update(c.crc, crc32.IEEETable, c.small)), 10)
}

// A packetWriter writes the packets of one transaction. Each is in its output once write returns,
// so that a RAW connection can put its codes between them.
type packetWriter struct {
	sum     checksum
	out     io.Writer
	chunks  *chunkWriter // nil without compression
	records *flowfile.Writer
}

func newPacketWriter(out *bufio.Writer, compress bool) *packetWriter {
	w := &packetWriter{out: out}
	if compress {
		w.chunks = newChunkWriter(out)
		w.out = w.chunks
	}
	w.records = flowfile.NewWriter((*summingWriter)(w), flowfile.Packet)
	return w
}

type summingWriter packetWriter

func (w *summingWriter) Write(data []byte) (int, error) {
	w.sum.add(data)
	return w.out.Write(data)
}

func (w *packetWriter) write(record *flowfile.Record) error {
	if err := w.records.Write(record); err != nil || w.chunks == nil {
		return err
	}
	return w.chunks.endPacket()
}

// A packetReader reads the packets of one transaction, and nothing beyond them.
type packetReader struct {
	sum     checksum
	in      io.Reader
	chunks  *chunkReader // nil without compression
	records *flowfile.Reader
	// more consumes what lies before a packet, and reports whether there is one.
	more    func(first bool) (bool, error)
	content io.Reader // of the latest record
	count   int
	err     error // io.EOF after the last packet
}

func newPacketReader(in *bufio.Reader, compress bool, more func(first bool) (bool, error)) *packetReader {
	r := &packetReader{in: in, more: more}
	if compress {
		r.chunks = &chunkReader{in: in}
		r.in = r.chunks
	}
	r.records = flowfile.NewReader(nil, flowfile.Packet)
	r.records.Exact = true
	r.records.Reset((*summingReader)(r))
	return r
}

// newBodyReader reads packets that lie back to back, as they do over HTTP.
func newBodyReader(body io.Reader, compress bool) *packetReader {
	in := bufio.NewReaderSize(body, link.BufferSize)
	return newPacketReader(in, compress, func(bool) (bool, error) {
		_, err := in.Peek(1)
		if err == io.EOF {
			return false, nil
		}
		return err == nil, err
	})
}

type summingReader packetReader

func (r *summingReader) Read(buffer []byte) (int, error) {
	n, err := r.in.Read(buffer)
	r.sum.add(buffer[:n])
	if n == 0 && err != nil && r.err == nil { // the handler may hide this, or take it for its own
		r.err = fmt.Errorf("record %d, content: %w", r.count, insideValue(err))
	}
	return n, err
}

// failure returns why reading failed, or nil if it has not.
func (r *packetReader) failure() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

func (r *packetReader) next() (record *flowfile.Record, _ error) {
	if r.err == nil {
		record, r.err = r.read()
	}
	return record, r.err
}

func (r *packetReader) read() (*flowfile.Record, error) {
	if err := r.finishPacket(); err != nil {
		return nil, err
	}
	if more, err := r.more(r.count == 0); err != nil {
		return nil, insideValue(err)
	} else if !more {
		return nil, io.EOF
	}
	if r.chunks != nil {
		r.chunks.startPacket()
	}
	record, err := r.records.Next()
	if err != nil {
		return nil, insideValue(err)
	}
	r.content = record.Content
	r.count++
	return record, nil
}

// finishPacket reads what the caller left, which counts in the checksum too.
func (r *packetReader) finishPacket() error {
	if r.content == nil {
		return nil
	}
	if _, err := io.Copy(io.Discard, r.content); err != nil {
		return err
	}
	if r.chunks != nil && (r.chunks.more || len(r.chunks.unread) > 0) {
		return fmt.Errorf("record %d: its compressed stream goes on after the content", r.count)
	}
	return nil
}

func (r *packetReader) all(yield func(*flowfile.Record, error) bool) {
	for {
		record, err := r.next()
		if errors.Is(err, io.EOF) || !yield(record, err) || err != nil {
			return
		}
	}
}
