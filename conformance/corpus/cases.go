package corpus

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"
)

// A Section is one named part of a case file. docs/conformance.md describes its lines.
type Section struct {
	Suite, Name string
	Lines       [][]string // each split into words
}

// Sections returns the sections of all the case files in fsys.
func Sections(fsys fs.FS) ([]Section, error) {
	names, err := fs.Glob(fsys, "cases/*.txtar")
	if err != nil {
		return nil, err
	}
	var sections []Section
	for _, name := range names {
		text, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		for _, file := range txtar.Parse(text).Files {
			lines, err := SplitLines(string(file.Data))
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", name, file.Name, err)
			}
			sections = append(sections, Section{strings.TrimSuffix(path.Base(name), ".txtar"), file.Name, lines})
		}
	}
	return sections, nil
}

const quoted = `"(?:[^"\\]|\\.)*"|` + "`[^`]*`"

var linePart = regexp.MustCompile(`#.*|` + quoted + `|[<>{}\n]|[ \t\r]+|[^ \t\r\n<>{}#"` + "`]+|.")

// SplitLines drops comments and splits the rest at white space. Whatever is inside quotes,
// <...> or {...} stays in one word, and may run over several lines.
func SplitLines(text string) ([][]string, error) {
	var lines [][]string
	var words []string
	var word string
	depth := 0
	for _, part := range linePart.FindAllString(text+"\n", -1) {
		switch {
		case part[0] == '#':
			continue
		case part == "<" || part == "{":
			depth++
		case part == ">" || part == "}":
			depth--
		}
		if depth > 0 || strings.TrimSpace(part) != "" {
			word += part
			continue
		}
		if word != "" {
			words, word = append(words, word), ""
		}
		if part == "\n" && words != nil {
			lines, words = append(lines, words), nil
		}
	}
	if depth != 0 {
		return nil, fmt.Errorf("brackets do not match at %.40q", word)
	}
	return lines, nil
}
