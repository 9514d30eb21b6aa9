package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Diagnostic is one mistake, or one thing that is probably a mistake.
type Diagnostic struct {
	Pos     Pos
	Warning bool
	Message string
	excerpt string
}

// String returns "file:line:col: message", and below it the line, if its source is known.
func (d Diagnostic) String() string {
	label := ""
	if d.Warning {
		label = "warning: "
	}
	return printable(fmt.Sprintf("%s: %s%s", d.Pos, label, d.Message)) + d.excerpt
}

// Errors is the error that a [List] returns: all its errors, in source order.
type Errors []Diagnostic

func (e Errors) Error() string {
	lines := make([]string, len(e))
	for i, d := range e {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// A List collects diagnostics. The zero value is empty and ready to use.
type List struct {
	errors, warnings []Diagnostic
	sources          map[string]string
}

// AddSource lets diagnostics in the named file quote their line.
func (l *List) AddSource(file, text string) {
	if l.sources == nil {
		l.sources = map[string]string{}
	}
	l.sources[file] = text
}

// Errorf records a mistake.
func (l *List) Errorf(pos Pos, format string, args ...any) {
	l.errors = append(l.errors, Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf records something that does not stop generation.
func (l *List) Warnf(pos Pos, format string, args ...any) {
	l.warnings = append(l.warnings, Diagnostic{Pos: pos, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// ErrorCount returns the number of errors so far.
func (l *List) ErrorCount() int { return len(l.errors) }

// Err returns the errors as [Errors], or nil if there are none.
func (l *List) Err() error {
	if len(l.errors) == 0 {
		return nil
	}
	return Errors(l.finish(l.errors))
}

// Warnings returns the warnings in source order.
func (l *List) Warnings() []Diagnostic { return l.finish(l.warnings) }

// finish sorts, drops repeats and quotes lines. The order lets it decode each line once.
func (l *List) finish(found []Diagnostic) []Diagnostic {
	found = slices.Clone(found)
	slices.SortStableFunc(found, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	found = slices.Compact(found)
	var (
		at    Pos
		lines []string
		line  []rune
	)
	for i, d := range found {
		if d.Pos.File != at.File {
			at, lines = Pos{File: d.Pos.File}, strings.Split(l.sources[d.Pos.File], "\n")
		}
		if d.Pos.Line < 1 || d.Pos.Line > len(lines) {
			continue
		}
		if d.Pos.Line != at.Line {
			at.Line, line = d.Pos.Line, []rune(strings.TrimRight(lines[d.Pos.Line-1], " \t\r"))
		}
		found[i].excerpt = excerpt(line, d.Pos.Column)
	}
	return found
}

// excerpt quotes the part of a line around a column, with a caret below it.
func excerpt(line []rune, column int) string {
	const reach = 100
	if len(line) == 0 {
		return ""
	}
	caret := min(max(column-1, 0), len(line))
	from, to := max(caret-reach, 0), min(caret+reach, len(line))
	return "\n    " + printable(string(line[from:to])) + "\n    " + strings.Repeat(" ", caret-from) + "^"
}

// printable keeps a file's control characters away from the terminal, one character for one.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case !unicode.IsGraphic(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
