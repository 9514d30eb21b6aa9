package suggest

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"string", "struct", "Address", "i32", "i16", "B"}
	for word, want := range map[string]string{
		"strng": "string", "strcut": "struct", "ADDRESS": "Address", "i31": "i32", "b": "B", "A": "", "widget": "", "": "",
	} {
		if got := Nearest(word, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
