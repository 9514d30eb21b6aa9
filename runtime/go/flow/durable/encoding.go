package durable

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow/internal/varint"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// The first byte of each key. Bulk data sorts first and by age, so that new tables seldom overlap old ones.
const (
	dataKey       = 'd' // a block's records, or a pack of small content
	headerKey     = 'h' // a blockEntry
	referencesKey = 'r' // how many blocks use a claim
	stateKey      = 's'
)

func key(kind byte, id uint64) []byte { return binary.BigEndian.AppendUint64([]byte{kind}, id) }

func idOf(key []byte) uint64 {
	var id [8]byte
	copy(id[:], key[1:])
	return binary.BigEndian.Uint64(id[:])
}

func stateKeyOf(processor, name string) []byte {
	return append(varint.AppendText([]byte{stateKey}, processor), name...)
}

// successor returns the first key after all that start with prefix, whose first byte is a letter.
func successor(prefix []byte) []byte {
	next := bytes.Clone(prefix)
	for next[len(next)-1] == 0xff {
		next = next[:len(next)-1]
	}
	next[len(next)-1]++
	return next
}

// A blockEntry is a block's header, with the claims that its records use.
type blockEntry struct {
	store.Header
	claims []uint64
}

func (e *blockEntry) append(buf []byte) []byte {
	buf = varint.AppendText(varint.AppendText(varint.AppendText(buf, e.Queue), e.Order), e.Rank)
	buf = varint.Append(varint.Append(varint.Append(buf, e.Due), e.Oldest), e.Bytes)
	for _, word := range e.Left {
		buf = varint.Append(buf, word)
	}
	buf = varint.Append(buf, len(e.claims))
	for _, claim := range e.claims {
		buf = varint.Append(buf, claim)
	}
	return buf
}

func (e *blockEntry) decode(id uint64, value []byte) error {
	r := varint.NewReader(value)
	// The engine keeps the rank, which should not keep the rest alive.
	e.Header = store.Header{ID: id, Queue: r.Text(), Order: r.Text(), Rank: strings.Clone(r.Text()), Due: r.Int(), Oldest: r.Int(), Bytes: r.Int()}
	for i := range e.Left {
		e.Left[i] = r.Uint()
	}
	e.claims = e.claims[:0]
	for range r.Count() {
		e.claims = append(e.claims, r.Uint())
	}
	return r.Err()
}

func appendRecord(buf []byte, record *store.Record, at place) []byte {
	buf = varint.AppendAttributes(buf, &record.Attributes)
	buf = varint.Append(varint.Append(buf, record.Entered), record.Entered-record.LineageStart)
	if buf = varint.Append(buf, record.Size()); record.Size() > 0 {
		buf = varint.Append(varint.Append(buf, at.claim), at.offset)
	}
	return buf
}

func decodeRecords(value []byte) ([]*store.Record, error) {
	r := varint.NewReader(value)
	count := min(r.Count(), store.MaxBlockRecords)
	records := make([]*store.Record, count)
	slab := make([]struct {
		store.Record
		content store.Content
	}, count)
	for i := range slab {
		item := &slab[i]
		r.Attributes(&item.Attributes)
		item.Entered = r.Int()
		item.LineageStart = item.Entered - r.Int()
		if size := r.Int(); size > 0 {
			item.content = store.Content{Size: size, Claim: r.Uint(), Offset: r.Int()}
			item.Content = &item.content
		}
		records[i] = &item.Record
	}
	if r.More() {
		r.Fail()
	}
	return records, r.Err()
}
