package wire

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unicode/utf8"
)

// A PairScan finds the keys and values of a block of attributes, so that the block can be checked
// and copied once. Generated code drives it: BeginPairs, then QuickPairs and SlowPair in turn until
// the former is done, then EndPairs.
type PairScan struct {
	start   int64 // the offset of the block
	wanted  int   // how many strings it has
	found   int
	lengths uint64 // all the lengths, or'ed; below 128, every length byte is ASCII
	first   [2 * spansInPlace]span
	rest    []span
}

// spansInPlace is how many attributes are scanned with no allocation.
const spansInPlace = 16

// A span is a string's place in the block. Limits keep a block well below 4 GiB, and EndPairs checks.
type span struct{ from, to uint32 }

// spans returns room for at least one more span, after those found.
func (s *PairScan) spans() []span {
	if s.rest == nil && s.wanted <= len(s.first) {
		return s.first[:s.wanted]
	}
	if s.found == len(s.rest) && s.found < s.wanted {
		more := min(s.wanted-s.found, max(s.found, 2*mostAhead))
		s.rest = append(s.rest, make([]span, more)...)
	}
	return s.rest
}

// attributeCount checks a count against the limit. It returns the count, or 0 after an error.
func (r *Reader) attributeCount(count int64) int {
	if count > int64(r.Limits.attributes()) {
		r.Fail(TooLarge, fmt.Sprintf("there are %d attributes, and the limit is %d", count, r.Limits.attributes()))
	}
	if r.err != nil {
		return 0
	}
	return int(count)
}

// BeginAttributes empties a for attributes that are read one by one.
func (r *Reader) BeginAttributes(a *Attributes, count int64) {
	*a = Attributes{pairs: make([]pair, 0, Room[pair](int64(r.attributeCount(count))))}
}

// BeginPairs starts on a block of attributes.
func (r *Reader) BeginPairs(s *PairScan, count int64) {
	s.start, s.wanted = r.Offset(), 2*r.attributeCount(count)
	if r.stream != nil {
		r.stream.held = s.start
	}
}

// QuickPairs takes strings whose length is a big-endian integer of the given width and no more
// than most. It reports whether the block is done; if not, the next length needs the general rule.
func (r *Reader) QuickPairs(s *PairScan, width uint, most uint64) bool {
	if r.err != nil {
		return true
	}
	begin := int(s.start - r.base)
	block, at := r.buf[begin:], uint64(r.pos-begin)
	spans, i, lengths := s.spans(), s.found, s.lengths
	shift := (64 - 8*width) & 63
	for ; i < len(spans) && at+8 <= uint64(len(block)); i++ {
		n := binary.BigEndian.Uint64(block[at:at+8]) >> shift
		from := at + uint64(width)
		if n > most || from+n > uint64(len(block)) {
			break
		}
		at = from + n
		lengths |= n
		spans[i] = span{uint32(from), uint32(at)}
	}
	r.pos, s.found, s.lengths = begin+int(at), i, lengths
	return i == s.wanted
}

// SlowPair takes one string, whose length has been read.
func (r *Reader) SlowPair(s *PairScan, length int64) {
	if r.sized(length) {
		from := r.Offset() - s.start
		s.spans()[s.found] = span{uint32(from), uint32(from + length)}
		s.found++
		s.lengths |= 128
		r.pos += int(length)
	}
}

// EndPairs checks the block's text and makes it the attributes.
func (r *Reader) EndPairs(s *PairScan, a *Attributes) {
	if r.stream != nil {
		r.stream.held = -1
	}
	if r.Offset()-s.start >= 1<<32 {
		r.Fail(TooLarge, "the attributes take 4 GiB or more")
	}
	if *a = (Attributes{}); r.err != nil || s.wanted == 0 {
		return
	}
	spans := s.spans()
	block, pairs := r.pairStorage(int(s.start-r.base), len(spans)/2)
	// ASCII lengths can neither complete nor start a character, so one check then covers all.
	if s.lengths >= 128 || !utf8.ValidString(block) {
		for _, at := range spans {
			if !utf8.ValidString(block[at.from:at.to]) {
				r.stop(&Error{Kind: InvalidText, Offset: s.start + int64(at.from), Message: notUTF8})
				return
			}
		}
	}
	var sketches sketchSet
	doubtful, mayRepeat := false, false
	for i := range pairs {
		k, v := spans[2*i], spans[2*i+1]
		key := block[k.from:k.to]
		pairs[i] = pair{key, block[v.from:v.to]}
		doubtful = doubtful || mayBeBlank(key)
		if len(pairs) <= mostScanned && sketches.add(key) && !mayRepeat {
			mayRepeat = (&Attributes{pairs: pairs[:i]}).find(key) >= 0
		}
	}
	a.pairs, a.doubtful = pairs, doubtful
	if len(pairs) > mostScanned {
		a.reindex()
	} else if mayRepeat {
		a.pairs = pairs[:0]
		for _, p := range pairs {
			a.put(p.key, p.value)
		}
	}
}

// A Recycler is the memory of one block of attributes, which the next block overwrites.
type Recycler struct {
	block []byte
	pairs []pair
}

// pairStorage copies the block that starts at from, and sets room aside for its pairs.
func (r *Reader) pairStorage(from, count int) (string, []pair) {
	c := r.Recycle
	if c == nil {
		return asString(r.keep(from, r.pos)), make([]pair, count)
	}
	c.block, c.pairs = append(c.block[:0], r.buf[from:r.pos]...), slices.Grow(c.pairs[:0], count)
	return asString(c.block), c.pairs[:count]
}

// A sketchSet rules out most repeated keys by their length and their last bytes.
type sketchSet [4]uint64

// add reports whether the set might have had the key.
func (s *sketchSet) add(key string) bool {
	sketch := uint(len(key)) * 37
	if n := len(key); n >= 2 {
		sketch += uint(key[n-1]) + uint(key[n-2])*11
	}
	word, bit := &s[sketch>>6&3], uint64(1)<<(sketch&63)
	had := *word&bit != 0
	*word |= bit
	return had
}

// CheckPairs fails unless all keys and values are UTF-8 and, if asked, no key is blank.
func (w *Writer) CheckPairs(a *Attributes, refuseBlankKeys bool) {
	if a.doubtful {
		w.checkPairs(a, refuseBlankKeys)
	}
}

func (w *Writer) checkPairs(a *Attributes, refuseBlankKeys bool) {
	for _, p := range a.pairs {
		if !utf8.ValidString(p.key) || !utf8.ValidString(p.value) {
			w.Fail(InvalidText, fmt.Sprintf("the attribute %.80q is not valid UTF-8", p.key))
		} else if refuseBlankKeys && IsBlank(p.key) {
			w.Fail(InvalidValue, fmt.Sprintf("the key %.80q is blank, which NiFi refuses", p.key))
		}
	}
}

// QuickPairs appends attributes, from the given position on, with each length as a big-endian
// integer of the given width. It stops at one that is longer than most, and returns that position.
func (w *Writer) QuickPairs(b []byte, a *Attributes, from int, width uint, most int) ([]byte, int) {
	shift := (64 - 8*width) & 63
	for i, p := range a.pairs[from:] {
		if len(p.key) > most || len(p.value) > most {
			return b, from + i
		}
		// Each length is stored as eight bytes, and what follows overwrites the surplus.
		at, size := len(b), 2*int(width)+len(p.key)+len(p.value)
		if cap(b)-at < size+8 {
			b = slices.Grow(b, size+8)
		}
		room := b[at : at+size+8]
		binary.BigEndian.PutUint64(room, uint64(len(p.key))<<shift)
		copy(room[width:], p.key)
		room = room[int(width)+len(p.key):]
		binary.BigEndian.PutUint64(room, uint64(len(p.value))<<shift)
		copy(room[width:], p.value)
		b = b[:at+size]
	}
	return b, len(a.pairs)
}

// Pair returns the key and the value at a position, from 0 to Len()-1.
func (a *Attributes) Pair(position int) [2]string {
	return [2]string{a.pairs[position].key, a.pairs[position].value}
}
