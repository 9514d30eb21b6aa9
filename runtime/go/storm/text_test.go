package storm

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

func TestBytesSurviveAsText(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for size := range 200 {
		noise := make([]byte, size)
		_, _ = random.Read(noise)
		for _, data := range [][]byte{noise, make([]byte, size), bytes.Repeat([]byte{endMark}, size), bytes.Repeat([]byte{0xff}, size)} {
			text := appendText(nil, data)
			if !utf8.Valid(text) || bytes.ContainsFunc(text, func(r rune) bool { return r < 0x4000 || r > 0xbfff }) {
				t.Fatalf("%x is spelled %q", data, text)
			}
			if back, err := parseText(text); err != nil || !bytes.Equal(back, data) {
				t.Fatalf("%x came back as %x, %v", data, back, err)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, text := range []string{"", "base64", "\u3fff", "\uc000", "\u4000", "???"} {
		f.Add(append([]byte(text), appendText(nil, []byte("some bytes"))[len(text):]...))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		// Blocks of zeros may follow the end.
		if data, err := parseText(text); err == nil && !bytes.HasPrefix(text, appendText(nil, data)) {
			t.Fatalf("%q is taken for %x", text, data)
		}
	})
}
