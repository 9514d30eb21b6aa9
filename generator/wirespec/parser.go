// Package wirespec reads the language that describes record layouts. See docs/wire-spec.md.
package wirespec

import (
	"strconv"
	"strings"
	"text/scanner"
	"unicode/utf8"

	"github.com/ffgen/ffgen/generator/diag"
)

// A block is `kind name { lines }`, and each of its lines is a run of tokens.
type block struct {
	kind, name token
	doc        string
	lines      [][]token
}

type token struct {
	class rune // scanner.Ident, scanner.Int, scanner.String, or the character itself
	text  string
	pos   diag.Pos
}

// split cuts the source into blocks.
func split(name string, src []byte, errs *diag.List) []block {
	var blocks []block
	var open *block
	var doc []string
	for i, text := range strings.Split(strings.TrimPrefix(string(src), "\ufeff"), "\n") {
		line, comment := tokenize(text, diag.Pos{File: name, Line: i + 1}, errs)
		switch {
		case len(line) == 0 && comment != "":
			doc = append(doc, strings.TrimSpace(comment[1:]))
			continue
		case len(line) == 0:
		case open == nil && len(line) == 3 && line[1].class == scanner.Ident && line[2].class == '{':
			open = &block{kind: line[0], name: line[1], doc: strings.Join(doc, "\n")}
		case open == nil:
			errs.Errorf(line[0].pos, "expected `length NAME {` or `record NAME {`")
		case len(line) == 1 && line[0].class == '}':
			blocks, open = append(blocks, *open), nil
		default:
			open.lines = append(open.lines, line)
		}
		doc = nil
	}
	if open != nil {
		errs.Errorf(open.name.pos, "%s has no closing }", open.name.text)
	}
	return blocks
}

func tokenize(text string, pos diag.Pos, errs *diag.List) (line []token, comment string) {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanStrings
	s.Error = func(s *scanner.Scanner, message string) {
		pos.Column = s.Pos().Column
		errs.Errorf(pos, "%s", message)
	}
	for class := s.Scan(); class != scanner.EOF; class = s.Scan() {
		if class == '#' {
			return line, text[s.Offset:]
		}
		pos.Column = utf8.RuneCountInString(text[:s.Offset]) + 1
		line = append(line, token{class, s.TokenText(), pos})
	}
	return line, ""
}

// A cursor reads the tokens of one line. After its first complaint it makes no more.
type cursor struct {
	line   []token
	next   int
	errs   *diag.List
	failed bool
}

func (c *cursor) failAt(t token, format string, args ...any) {
	if !c.failed {
		c.errs.Errorf(t.pos, format, args...)
	}
	c.failed = true
}

func (c *cursor) take(class rune, what string) token {
	if c.next < len(c.line) && c.line[c.next].class == class {
		c.next++
		return c.line[c.next-1]
	}
	c.failAt(c.line[min(c.next, len(c.line)-1)], "expected %s", what)
	return token{}
}

// phrase consumes the words if they come next.
func (c *cursor) phrase(words ...string) bool {
	for i, word := range words {
		if c.next+i >= len(c.line) || c.line[c.next+i].text != word {
			return false
		}
	}
	c.next += len(words)
	return true
}

func (c *cursor) number() int64 {
	t := c.take(scanner.Int, "a number")
	n, err := strconv.ParseInt(t.text, 0, 64)
	if err != nil {
		c.failAt(t, "%s does not fit 63 bits", t.text)
	}
	return n
}

func (c *cursor) quoted() string {
	t := c.take(scanner.String, "text in double quotes")
	text, err := strconv.Unquote(t.text)
	if err != nil {
		c.failAt(t, "%s is not valid text", t.text)
	}
	return text
}

func (c *cursor) end() {
	if c.next < len(c.line) {
		c.failAt(c.line[c.next], "unexpected %s", c.line[c.next].text)
	}
}
