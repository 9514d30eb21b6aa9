package corpus

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSplitLines(t *testing.T) {
	got, err := SplitLines("# note\r\nask\t\"a #>\" <00 # why\n  `}`> T{a: {}}\r\n\nwant ok")
	want := [][]string{{"ask", `"a #>"`, "<00 \n  `}`>", "T{a: {}}"}, {"want", "ok"}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got)\n%s", err, diff)
	}
	if _, err := SplitLines("ask <00"); err == nil {
		t.Error("an open bracket was accepted")
	}
}

func TestParseBytes(t *testing.T) {
	got, err := ParseBytes("<0a0b [\"é\"*2] `\\`>")
	if diff := cmp.Diff(Bytes{[]byte("\n\véé\\"), 2, 6}, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got)\n%s", err, diff)
	}
	for _, bad := range []string{"<0>", "<zz>", "<*2>", `<"\q">`, "<00*99999999999>", "<) tar( 00 00 ) )>"} {
		if _, err := ParseBytes(bad); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func FuzzNotation(f *testing.F) {
	f.Add([]byte("<00 [\"a\"*3] tar(\"n\" `b`)>"))
	f.Add(bytes.Repeat([]byte("\"`#>\x00"), 40))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ParseBytes(string(data))
		lines, err := SplitLines(FormatBytes(data))
		if err != nil || len(lines) != 1 || len(lines[0]) != 1 {
			t.Fatalf("%q is split into %q: %v", FormatBytes(data), lines, err)
		}
		if got, err := ParseBytes(lines[0][0]); err != nil || !bytes.Equal(got.Data, data) {
			t.Errorf("%q reads as %q: %v", lines[0][0], got.Data, err)
		}
	})
}
