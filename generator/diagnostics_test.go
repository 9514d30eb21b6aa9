package generator_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/model"
)

var updateDiagnostics = flag.Bool("update-diagnostics", false, "rewrite the expected messages in testdata/diagnostics")

func diagnosticCases(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/diagnostics/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	cases := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases[path] = archive
	}
	return cases
}

func messages(files []txtar.File, saveAs func(string) string) string {
	fsys := fstest.MapFS{}
	for _, file := range files {
		fsys[file.Name] = &fstest.MapFile{Data: []byte(saveAs(string(file.Data)))}
	}
	var text strings.Builder
	_, warnings, err := generator.LoadFS(fsys, []string{"main.thrift"}, nil)
	for _, warning := range warnings {
		fmt.Fprintln(&text, warning)
	}
	if err != nil {
		fmt.Fprintln(&text, err)
	}
	return text.String()
}

func asSavedOnWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestDiagnostics(t *testing.T) {
	for path, archive := range diagnosticCases(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if *updateDiagnostics {
				sources := slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
				archive.Files = append(sources, txtar.File{Name: "want", Data: []byte(messages(sources, strings.Clone))})
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want := string(archive.Files[len(archive.Files)-1].Data)
			for _, saveAs := range []func(string) string{strings.Clone, asSavedOnWindows} {
				if diff := cmp.Diff(want, messages(archive.Files, saveAs)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			}
		})
	}
}

func loadText(text string) (*model.Program, error) {
	program, _, err := generator.LoadFS(fstest.MapFS{"main.thrift": {Data: []byte(text)}}, []string{"main.thrift"}, nil)
	return program, err
}

// chain repeats a definition, in which %[1]d is its number and %[2]d that of the one before.
func chain(first, next string, length int) string {
	lines := []string{first}
	for i := 1; i <= length; i++ {
		lines = append(lines, fmt.Sprintf(next, i, i-1))
	}
	return strings.Join(lines, "\n")
}

func TestAbsurdInputIsRefused(t *testing.T) {
	const deep = 100_000
	for want, text := range map[string]string{
		"this is nested more than 64":  "typedef " + strings.Repeat("list<", deep) + "i32" + strings.Repeat(">", deep) + " T",
		"nested more than 64 levels":   "const list<i32> L = " + strings.Repeat("[", deep),
		"more than 64 levels deep":     "struct S {" + strings.Repeat("1: i32 a xsd_attrs {", deep),
		"this type is nested":          chain("typedef i32 T0", "typedef list<T%[2]d> T%[1]d", 1000),
		"more than 1000 containers":    chain("typedef i32 T0", "typedef map<T%[2]d,T%[2]d> T%[1]d", 60),
		"add up to more than 500000":   chain("struct N {1: N a, 2: N b} const N C0 = {}", `const N C%[1]d = {"a": C%[2]d, "b": C%[2]d}`, 60),
		"this value is nested":         chain("struct N {1: N a} const N C0 = {}", `const N C%[1]d = {"a": C%[2]d}`, 1000),
		"has more than 64 ancestors":   chain("service S0 {}", "service S%[1]d extends S%[2]d {}", 1000),
		"too many fields have no id":   chain("struct S {", "i32 f%[1]d_%[2]d", 40_000) + "}",
		`unknown type "Missing19999"`:  chain("", "struct S%[1]d {1: Missing%[2]d m}", 20_000),
		"this string is not valid UTF": "const string S = 'caf\xe9'",
	} {
		if _, err := loadText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %.300v", want, err)
		}
	}
}

// A type that is unknown is nil in the model, and every later check must cope with that.
func TestAnyWordMayBeUnknown(t *testing.T) {
	for path, archive := range diagnosticCases(t) {
		text := string(archive.Files[0].Data)
		for _, word := range regexp.MustCompile(`[A-Za-z]\w*`).FindAllStringIndex(text, -1) {
			if _, err := loadText(text[:word[0]] + "Unknown" + text[word[1]:]); err != nil && !strings.HasPrefix(err.Error(), "main.thrift:") {
				t.Errorf("%s, at byte %d: %v", path, word[0], err)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, archive := range diagnosticCases(f) {
		for line := range strings.Lines(string(archive.Files[0].Data)) {
			f.Add(line)
		}
		f.Add(string(archive.Files[0].Data))
	}
	f.Add(lenient)
	f.Fuzz(func(t *testing.T, text string) {
		program, err := loadText(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "main.thrift:") || strings.ContainsAny(err.Error(), "\x1b\r") {
				t.Fatalf("message has no place, or has a control character: %q", err)
			}
			return
		}
		// Printers cannot fail, so whatever is accepted must print.
		var targets []generator.Target
		for _, language := range generator.Languages() {
			targets = append(targets, generator.Target{Language: language})
		}
		if _, err := generator.Print(program, targets...); err != nil {
			t.Fatal(err)
		}
	})
}
