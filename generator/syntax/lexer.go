package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ffgen/ffgen/generator/diag"
)

type tokenKind int

const (
	endOfFile tokenKind = iota
	identifier
	number
	literal
	symbol
	invalid // already reported
)

type token struct {
	kind       tokenKind
	text       string
	pos        diag.Pos
	startsLine bool
	comments   []comment // those between the previous token and this one
}

func (t token) is(text string) bool {
	return t.text == text && (t.kind == symbol || t.kind == identifier)
}

func (t token) word() Word { return Word{t.text, t.pos} }

func (t token) String() string {
	switch t.kind {
	case endOfFile:
		return "the end of the file"
	case literal:
		return "a string"
	}
	const longest = 60
	return strconv.Quote(t.text[:min(len(t.text), longest)])
}

type lexer struct {
	rest      string
	pos       diag.Pos
	lastLine  int // of the previous token
	lastStray int // the line of the last stray character: one report for a line is enough
	errs      *diag.List
}

// take consumes n bytes.
func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	last := strings.LastIndexByte(text, '\n')
	if last >= 0 {
		l.pos.Line += strings.Count(text, "\n")
		l.pos.Column = 1
	}
	l.pos.Column += utf8.RuneCountInString(text[last+1:])
	return text
}

func (l *lexer) next() token {
	comments, closed := l.skipToToken()
	t := token{pos: l.pos, comments: comments, startsLine: l.pos.Line != l.lastLine}
	l.lastLine = l.pos.Line
	if !closed {
		t.kind = invalid
		return t
	}
	if l.rest == "" {
		return t
	}
	switch c := l.rest[0]; {
	case isLetter(c):
		t.kind, t.text = identifier, l.take(identifierLength(l.rest))
	case numberLength(l.rest) > 0:
		t.kind, t.text = number, l.take(numberLength(l.rest))
	case c == '"' || c == '\'':
		t.kind, t.text = l.literal()
	case strings.IndexByte(":;,{}()=<>[]*&", c) >= 0:
		t.kind, t.text = symbol, l.take(1)
	default:
		t.kind = invalid
		r, size := utf8.DecodeRuneInString(l.rest)
		hint := ""
		if unicode.IsLetter(r) {
			hint = "; names are made of ASCII letters, digits and underscores"
		}
		if t.pos.Line != l.lastStray {
			l.errs.Errorf(t.pos, "unexpected character %q%s", l.rest[:size], hint)
		}
		l.lastStray = t.pos.Line
		l.take(size)
	}
	return t
}

// skipToToken passes white space and comments, and reports whether the last comment was closed.
func (l *lexer) skipToToken() (comments []comment, closed bool) {
	for {
		l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, unicode.IsSpace)))
		c := comment{pos: l.pos, trailing: l.pos.Line == l.lastLine}
		switch {
		case strings.HasPrefix(l.rest, "#"), strings.HasPrefix(l.rest, "//"):
			line, _, _ := strings.Cut(l.rest, "\n")
			c.text = l.take(len(line))
		case strings.HasPrefix(l.rest, "/*"):
			body, _, found := strings.Cut(l.rest[2:], "*/")
			if !found {
				l.errs.Errorf(l.pos, "this comment is never closed")
				l.take(len(l.rest))
				return comments, false
			}
			c.text = l.take(len("/*") + len(body) + len("*/"))
		default:
			return comments, true
		}
		c.endLine = l.pos.Line
		comments = append(comments, c)
	}
}

var escapes = map[byte]byte{'r': '\r', 'n': '\n', 't': '\t', '"': '"', '\'': '\'', '\\': '\\'}

func (l *lexer) literal() (tokenKind, string) {
	start := l.pos
	quote := l.take(1)
	stops := quote + "\\\n"
	var text strings.Builder
	for {
		n := strings.IndexAny(l.rest, stops)
		if n < 0 {
			n = len(l.rest)
		}
		text.WriteString(l.take(n))
		if l.rest == "" || l.rest[0] == '\n' {
			l.errs.Errorf(start, "this string is not closed on its line")
			return invalid, ""
		}
		at := l.pos
		if l.take(1) == quote {
			return literal, text.String()
		}
		if l.rest != "" && escapes[l.rest[0]] != 0 {
			text.WriteByte(escapes[l.take(1)[0]])
		} else {
			l.errs.Errorf(at, `unknown escape; Thrift has only \n, \r, \t, \", \' and \\`)
		}
	}
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// IsIdentifier reports whether name is an identifier with no dot.
func IsIdentifier(name string) bool {
	return name != "" && isLetter(name[0]) && identifierLength(name) == len(name) && !strings.Contains(name, ".")
}

func identifierLength(s string) int {
	inName := func(i int) bool { return i < len(s) && (isLetter(s[i]) || isDigit(s[i])) }
	n := 1
	for inName(n) || inName(n+1) && s[n] == '.' {
		n++
	}
	return n
}

// numberLength measures the number at the start of s. It is 0 if there is none.
func numberLength(s string) int {
	const decimal, signs = "0123456789", "+-"
	// digitsAfter returns the end of the digits that follow prefix at i, or i if there are none.
	digitsAfter := func(i, prefix int, digits string) int {
		end := len(s) - len(strings.TrimLeft(s[i+prefix:], digits))
		if end == i+prefix {
			return i
		}
		return end
	}
	oneOf := func(i int, set string) int {
		if i < len(s) && strings.IndexByte(set, s[i]) >= 0 {
			return 1
		}
		return 0
	}
	start := oneOf(0, signs)
	for prefix, digits := range radixDigits {
		if strings.HasPrefix(s[start:], prefix) && digitsAfter(start, 2, digits) > start {
			return digitsAfter(start, 2, digits)
		}
	}
	n := digitsAfter(start, 0, decimal)
	if oneOf(n, ".") == 1 {
		n = digitsAfter(n, 1, decimal)
	}
	if n == start {
		return 0
	}
	if oneOf(n, "eE") == 1 {
		n = digitsAfter(n, 1+oneOf(n+1, signs), decimal)
	}
	return n
}

var radixDigits = map[string]string{"0x": "0123456789abcdefABCDEF", "0b": "01"}
