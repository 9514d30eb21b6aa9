package storm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// Storm's JVMs spend their time on each character of a tuple, whatever it is. So bytes travel as characters of 15 bits,
// from U+4000 to U+BFFF, which JSON never escapes. That is 2.5 times fewer than in base64, for a fifth more UTF-8.
const (
	firstCharacter = 0x4000
	// A block is eight characters. The data ends with endMark, and then zeros fill the last block.
	blockBytes, blockText = 15, 24
	endMark               = 1
)

var errDamagedText = errors.New("its text is damaged")

func appendText(text, data []byte) []byte {
	start, size := len(text), (len(data)/blockBytes+1)*blockText
	text = slices.Grow(text, size)[:start+size]
	rest := text[start:]
	for ; len(data) >= blockBytes; data, rest = data[blockBytes:], rest[blockText:] {
		putBlock((*[blockText]byte)(rest), (*[blockBytes]byte)(data))
	}
	var last [blockBytes]byte
	last[copy(last[:], data)] = endMark
	putBlock((*[blockText]byte)(rest), &last)
	return text
}

func putBlock(text *[blockText]byte, block *[blockBytes]byte) {
	high, low := binary.BigEndian.Uint64(block[:])>>4, binary.BigEndian.Uint64(block[7:])
	a, b, c, d := spell(high>>30), spell(high), spell(low>>30), spell(low)
	binary.BigEndian.PutUint64(text[:], a<<16|b>>32)
	binary.BigEndian.PutUint64(text[8:], b<<32|c>>16)
	binary.BigEndian.PutUint64(text[16:], c<<48|d)
}

// UTF-8 has two characters in six bytes. These are the fixed bits of those, and the lowest bit of each character.
const (
	pairFrame = 0xe08080_e08080
	each      = 1<<24 | 1
)

// spell returns the UTF-8 for the low 30 bits.
func spell(bits uint64) uint64 {
	pair := (bits>>15&0x7fff<<24 | bits&0x7fff) + firstCharacter*each
	return pair&(0xf000*each)<<4 | pair&(0xfc0*each)<<2 | pair&(0x3f*each) | pairFrame
}

// unspell undoes spell. If the text is not such as spell writes, stray is not 0.
func unspell(text uint64) (bits, stray uint64) {
	pair := (text>>4&(0xf000*each) | text>>2&(0xfc0*each) | text&(0x3f*each)) - firstCharacter*each
	return pair>>24<<15 | pair&0x7fff, text&(0xf0c0c0*each) ^ pairFrame | pair&(0x8000*each)
}

func parseText(text []byte) ([]byte, error) {
	data, stray := make([]byte, len(text)/blockText*blockBytes), uint64(len(text)%blockText)
	for rest := data; len(rest) > 0; rest, text = rest[blockBytes:], text[blockText:] {
		stray |= parseBlock((*[blockBytes]byte)(rest), (*[blockText]byte)(text))
	}
	data, ended := bytes.CutSuffix(bytes.TrimRight(data, "\x00"), []byte{endMark})
	if !ended || stray != 0 {
		return nil, errDamagedText
	}
	return data, nil
}

func parseBlock(block *[blockBytes]byte, text *[blockText]byte) (stray uint64) {
	a, strayA := unspell(binary.BigEndian.Uint64(text[:]) >> 16)
	b, strayB := unspell(binary.BigEndian.Uint64(text[4:]))
	c, strayC := unspell(binary.BigEndian.Uint64(text[10:]))
	d, strayD := unspell(binary.BigEndian.Uint64(text[16:]))
	binary.BigEndian.PutUint64(block[:], a<<34|b<<4)
	binary.BigEndian.PutUint64(block[7:], b<<60|c<<30|d)
	return strayA | strayB | strayC | strayD
}
