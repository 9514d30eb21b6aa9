// Package manual lets tests keep the reference pages under docs/ in step with the code.
package manual

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

var marker = regexp.MustCompile("(?m)^<!-- The rest is generated .* -->\n")

func read(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Generated fails unless the page has this text after its marker. With -update it puts the text there.
func Generated(t *testing.T, page, text string) {
	t.Helper()
	old := read(t, page)
	at := marker.FindStringIndex(old)
	if at == nil {
		t.Fatalf("%s lacks a line that matches %s", page, marker)
	}
	if *update {
		if err := os.WriteFile(page, []byte(old[:at[1]]+text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(text, old[at[1]:]); diff != "" {
		t.Errorf("%s is stale; run `make generate`:\n%s", page, diff)
	}
}
