// Package flowyaml reads a flow's definition from a YAML file.
package flowyaml

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

// A File is a definition that has passed its checks, and knows where each of its parts was written.
type File struct {
	flow.Definition
	name string
	root *value
}

// A Position is a line and a column, counted from 1.
type Position struct{ Line, Column int }

// A Mistake is one thing wrong in a flow file.
type Mistake struct {
	File string
	Position
	Message string
}

// Mistakes is all that is wrong in a flow file, in the order of its lines.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = fmt.Sprintf("%s:%d:%d: %s", mistake.File, mistake.Line, mistake.Column, mistake.Message)
	}
	return strings.Join(lines, "\n")
}

func (m Mistakes) sorted() Mistakes {
	slices.SortStableFunc(m, func(a, b Mistake) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return slices.Compact(m)
}

// Load reads and checks a flow file, which may use the types in the registry.
func Load(path string, types flow.Registry) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, types)
}

// Parse is [Load] for a file's bytes. Its error is [Mistakes].
func Parse(name string, data []byte, types flow.Registry) (*File, error) {
	r := &reader{name: name, types: types, anchors: map[string]*value{}}
	file := &File{name: name}
	if text, ok := r.decode(data); ok {
		file.root = r.parse(text)
	}
	if file.root == nil {
		return nil, r.mistakes
	}
	r.definition(file.root, &file.Definition)
	explained := map[Position]bool{}
	for _, mistake := range r.mistakes {
		explained[mistake.Position] = true
	}
	for _, mistake := range file.Locate(file.Check()) {
		if !explained[mistake.Position] {
			r.mistakes = append(r.mistakes, mistake)
		}
	}
	if len(r.mistakes) > 0 {
		return nil, r.mistakes.sorted()
	}
	return file, nil
}

var (
	leadingTabs = regexp.MustCompile(`(?m)^\t+`)
	tabIndent   = regexp.MustCompile(`(?m)^\t+ *[^\s#]`)
	spaceIndent = regexp.MustCompile(`(?m)^ +[^\s#]`)
)

// after returns the position that follows the start of a file.
func after(start string) Position {
	return Position{strings.Count(start, "\n") + 1, utf8.RuneCountInString(start[strings.LastIndex(start, "\n")+1:]) + 1}
}

func (r *reader) decode(data []byte) (string, bool) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if err != nil || !utf8.ValidString(text) {
		before, _, _ := strings.Cut(strings.ToValidUTF8(text, "\x00"), "\x00")
		r.add(after(before), "this is not UTF-8; save the file as UTF-8")
		return "", false
	}
	// YAML forbids indenting with tabs, but editors do it. Only a mix has no clear meaning.
	if tab := tabIndent.FindStringIndex(text); tab != nil && spaceIndent.MatchString(text) {
		r.add(after(text[:tab[0]]), "this line is indented with a tab and others with spaces; use spaces")
		return "", false
	}
	return leadingTabs.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("    ", len(tabs)) }), true
}

// Locate gives problems of the definition their places in the file.
func (f *File) Locate(problems flow.Problems) Mistakes {
	var mistakes Mistakes
	for _, problem := range problems {
		mistakes = append(mistakes, Mistake{f.name, f.place(problem), problem.Message})
	}
	return mistakes.sorted()
}

// place follows a problem's path as far as the file goes. What is missing is placed at the key that should hold it.
func (f *File) place(problem flow.Problem) Position {
	at := entry{f.root, f.root}
	for _, step := range problem.Path {
		if next, ok := at.value.find(step); ok {
			at = next
		} else if i, err := strconv.Atoi(step); err == nil && i < len(at.value.items) {
			at = entry{at.value.items[i], at.value.items[i]}
		} else if at.value.shape == scalar {
			return at.value.Position
		} else {
			return at.key.Position
		}
	}
	if problem.InKey {
		return at.key.Position
	}
	return at.value.Position
}
