package printable

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestString(t *testing.T) {
	const text, want = "é\x1b[2J\t\u009b\u202e\xff\"", `é\x1b[2J\t\u009b\u202e\xff"`
	if got := String(text); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzAppendJSON(f *testing.F) {
	f.Add("plain é 😀 \"\\\n\x00\x7f\u009b\u2028\u202e\ufffd")
	f.Fuzz(func(t *testing.T, text string) {
		var back string
		quoted := AppendJSON(nil, text)
		if err := json.Unmarshal(quoted, &back); err != nil || utf8.ValidString(text) && back != text {
			t.Errorf("%q became %s: %v", text, quoted, err)
		}
		if strings.ContainsFunc(string(quoted), steers) {
			t.Errorf("%q is not printable", quoted)
		}
	})
}
