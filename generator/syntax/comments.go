package syntax

import (
	"slices"
	"strings"

	"github.com/ffgen/ffgen/generator/diag"
)

type comment struct {
	text     string // with its markers
	pos      diag.Pos
	endLine  int
	trailing bool // follows a token on its line
}

func (c comment) isDoc() bool {
	return strings.HasPrefix(c.text, "/**") && strings.Trim(c.text, "/*") != ""
}

// splitComments divides the comments before a token into those that end the previous
// line, with their indented continuations, and those that lead up to the token.
func splitComments(t token) (trailing, leading []comment) {
	n := 0
	for ; n < len(t.comments) && (t.startsLine || t.kind == endOfFile); n++ {
		c := t.comments[n]
		continues := n > 0 && c.pos.Line == t.comments[n-1].endLine+1 && c.pos.Column > t.pos.Column && !c.isDoc()
		if !c.trailing && !continues {
			break
		}
	}
	return t.comments[:n], t.comments[n:]
}

// docBefore returns the documentation of the declaration that starts with t:
// its last doc comment, or else the plain comments directly above it.
func docBefore(t token) string {
	_, leading := splitComments(t)
	for _, c := range slices.Backward(leading) {
		if c.isDoc() {
			return commentText(c)
		}
	}
	first, line := len(leading), t.pos.Line
	for first > 0 && leading[first-1].endLine >= line-1 {
		first--
		line = leading[first].pos.Line
	}
	return commentText(leading[first:]...)
}

// fileDoc returns the first doc comment of a file, unless that belongs to a definition.
func fileDoc(first token) string {
	i := slices.IndexFunc(first.comments, comment.isDoc)
	if i < 0 || slices.Contains(definitionKeywords, first.text) && !slices.ContainsFunc(first.comments[i+1:], comment.isDoc) {
		return ""
	}
	return commentText(first.comments[i])
}

// commentText removes markers, margins and the indentation that all lines share.
func commentText(comments ...comment) string {
	var lines []string
	for _, c := range comments {
		body, isBlock := strings.CutPrefix(c.text, "/*")
		if !isBlock {
			lines = append(lines, strings.TrimLeft(c.text, c.text[:1]))
			continue
		}
		first, others, _ := strings.Cut(strings.Trim(strings.TrimSuffix(body, "*/"), "*"), "\n")
		lines = append(append(lines, strings.TrimSpace(first)), dedent(withoutStars(others))...)
	}
	return strings.ToValidUTF8(strings.Trim(strings.Join(dedent(lines), "\n"), "\n"), "\uFFFD")
}

func withoutStars(block string) []string {
	lines := strings.Split(block, "\n")
	for i, line := range lines {
		if rest, starred := strings.CutPrefix(strings.TrimSpace(line), "*"); starred {
			lines[i] = rest
		}
	}
	return lines
}

func dedent(lines []string) []string {
	margin := -1
	for i, line := range lines {
		line = strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " ")
		if indent := len(line) - len(strings.TrimLeft(line, " ")); line != "" && (margin < 0 || indent < margin) {
			margin = indent
		}
		lines[i] = line
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = line[margin:]
		}
	}
	return lines
}
