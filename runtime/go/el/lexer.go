package el

import (
	"regexp"
	"strings"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	markToken
	nameToken
	stringToken
	wholeToken
	decimalToken
	parameterToken
)

type token struct {
	kind tokenKind
	// text has lost its quotes, and every escape but that of the backslash itself.
	text   string
	offset int
}

func (t token) is(mark string) bool { return t.kind == markToken && t.text == mark }

func (t token) String() string {
	if t.kind == endToken {
		return "the end"
	}
	return quote(t.text)
}

const (
	spaces = " \t\r\n"
	marks  = "${}()[],:;/*"
)

var numberLiteral = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// A lexer splits one ${...} into tokens. As in NiFi's grammar, the longest token wins and a name loses a tie.
type lexer struct {
	*compiler
	rest span
}

func (l *lexer) next() token {
	l.skipSpaceAndComments()
	text := l.rest.text
	if text == "" {
		return l.take(endToken, 0, "")
	}
	if strings.HasPrefix(text, "#{") {
		return l.reference()
	}
	if strings.IndexByte(marks, text[0]) >= 0 {
		return l.take(markToken, 1, text[:1])
	}
	name := strings.IndexAny(text, marks+spaces+"'")
	if name < 0 {
		name = len(text)
	}
	if text[0] == '\'' || text[0] == '"' {
		if content, size := l.quoted(); size >= name {
			return l.take(stringToken, size, content)
		}
	} else if number := numberLiteral.FindString(text[:name]); len(number) == name || isDigit(text[0]) {
		if strings.ContainsAny(number, ".eE") {
			return l.take(decimalToken, len(number), number)
		}
		return l.take(wholeToken, len(number), number)
	} else if text[:name] == "." {
		return l.take(markToken, 1, ".")
	}
	return l.take(nameToken, name, text[:name])
}

func (l *lexer) take(kind tokenKind, size int, text string) token {
	t := token{kind, text, l.rest.offset}
	l.rest = l.rest.from(size)
	return t
}

func (l *lexer) skipSpaceAndComments() {
	for {
		l.rest = l.rest.from(len(l.rest.text) - len(strings.TrimLeft(l.rest.text, spaces)))
		text := l.rest.text
		if len(text) < 2 || text[0] != '#' || text[1] == '{' {
			return
		}
		end := strings.IndexByte(text[2:], '\n')
		if end < 0 {
			l.reject(l.rest.offset, "a comment must end with a line break; quote a name that starts with #")
		}
		l.rest = l.rest.from(2 + end)
	}
}

func (l *lexer) reference() token {
	name, _, closed := strings.Cut(l.rest.text[2:], "}")
	if !closed || name == "" {
		l.reject(l.rest.offset, "expected a parameter's name and }")
	}
	size := len(name) + 3
	if last := len(name) - 1; last > 0 && name[0] == name[last] && (name[0] == '\'' || name[0] == '"') {
		name = name[1:last]
	}
	return l.take(parameterToken, size, name)
}

// quoted reads the string literal that comes next.
func (l *lexer) quoted() (content string, size int) {
	text := l.rest.text
	var out strings.Builder
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == text[0]:
			return out.String(), i + 1
		case c == '\n' || c == '\r' || c == '\t':
			l.reject(l.rest.offset+i, `a tab or line break inside quotes must be written \t, \r or \n`)
		case c == '\\' && i+1 < len(text):
			i++
			if known := strings.IndexByte(`"'rnt`, text[i]); known >= 0 {
				out.WriteByte("\"'\r\n\t"[known])
			} else {
				out.WriteString(text[i-1 : i+1])
			}
		default:
			out.WriteByte(c)
		}
	}
	l.reject(l.rest.offset, "this quote is never closed")
	return "", 0
}
