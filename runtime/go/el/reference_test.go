package el_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/internal/manual"
	"github.com/ffgen/ffgen/runtime/go/el"
)

const referencePage = "../../../docs/expression-language.md"

func reference(t *testing.T) string {
	var out strings.Builder
	out.WriteString("\nThe examples use these attributes, in the zone UTC.\n\n| Attribute | Value |\n|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(sample)) {
		fmt.Fprintf(&out, "| `%s` | `%s` |\n", name, sample[name])
	}
	group := ""
	for _, f := range el.Functions() {
		if f.Group != group {
			group = f.Group
			fmt.Fprintf(&out, "\n### %s\n\n| Function | Types | Meaning | Example |\n|---|---|---|---|\n", group)
		}
		types, example := "→ "+f.Result.String(), "`"+f.Example+"`"
		if f.Subject != el.Null {
			types = f.Subject.String() + " " + types
		}
		if el.MustCompile(f.Example); !f.Varies || f.Group != "Without a subject" {
			result, err := evaluate(f.Example, sample, el.Options{})
			if err != nil {
				t.Error(err)
			}
			example += " → `" + result + "`"
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", f.Signature, types, f.Doc, example)
	}
	return out.String()
}

func TestReferenceIsCurrent(t *testing.T) { manual.Generated(t, referencePage, reference(t)) }

func TestEveryFunctionOfTheGrammarIsDeclared(t *testing.T) {
	names := map[string]bool{}
	for _, f := range el.Functions() {
		names[f.Name] = true
	}
	if len(names) != 110 {
		t.Errorf("%d functions, want 110", len(names))
	}
}

func TestTheManualsCodeIsTheExample(t *testing.T) {
	page, _ := os.ReadFile(referencePage)
	examples, _ := os.ReadFile("example_test.go")
	_, code, _ := strings.Cut(string(page), "```go\n")
	code, _, _ = strings.Cut(code, "\n```")
	if code == "" || !strings.Contains(string(examples), strings.ReplaceAll(code, "\n", "\n\t")) {
		t.Errorf("example_test.go lacks:\n%s", code)
	}
}
