package syntax

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/internal/suggest"
)

// Parse reads the Thrift source of the named file. It reports every mistake to errs,
// picking up again at the next member or definition.
func Parse(name string, src []byte, errs *diag.List) *File {
	start := diag.Pos{File: name, Line: 1, Column: 1}
	src, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), src)
	if err != nil {
		errs.Errorf(start, "%v", err)
	}
	text := lineEnds.Replace(string(src))
	errs.AddSource(name, text)

	p := &parser{lexer: lexer{rest: text, pos: start, errs: errs}, file: &File{Text: text, Damaged: map[string]bool{}}}
	p.ahead = [2]token{p.next(), p.next()}
	p.advance()
	p.file.Doc = fileDoc(p.tok)
	for p.tok.kind != endOfFile {
		p.current = ""
		if from := p.tok.pos; !p.attempt(p.definition) {
			for p.tok.kind != endOfFile && (p.tok.pos == from || !p.atDefinition() && !p.atMisspeltDefinition()) {
				p.advance()
			}
		}
	}
	return p.file
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

type parser struct {
	lexer
	tok      token
	ahead    [2]token
	previous tokenKind
	open     int // brackets consumed and not yet closed
	file     *File
	current  string // the name of the definition being read
}

// abandon is the panic that unwinds to the nearest attempt.
type abandon struct{}

// attempt runs a rule, and reports whether it reached its end.
func (p *parser) attempt(rule func()) (ok bool) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case abandon{}:
			p.file.Damaged[p.current] = true
		default:
			panic(cause)
		}
	}()
	rule()
	return true
}

// expected reports the current token, unless the lexer has explained it, and abandons the rule.
func (p *parser) expected(what string, keywords ...string) {
	explained := p.tok.kind == invalid || p.tok.kind == endOfFile && p.previous == invalid
	if !explained {
		p.errs.Errorf(p.tok.pos, "expected %s, found %s%s", what, p.tok, suggest.DidYouMean(p.tok.text, keywords))
	}
	panic(abandon{})
}

func (p *parser) advance() token {
	t := p.tok
	if t.kind == symbol && strings.Contains("{[(", t.text) {
		p.open++
	} else if t.kind == symbol && strings.Contains("}])", t.text) {
		p.open--
	}
	p.previous, p.tok, p.ahead = t.kind, p.ahead[0], [2]token{p.ahead[1], p.next()}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.tok.is(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(`"` + text + `"`)
	}
}

func (p *parser) word(kind tokenKind, what string) Word {
	if p.tok.kind != kind {
		p.expected(what)
	}
	return p.advance().word()
}

func (p *parser) separator() { _ = p.accept(",") || p.accept(";") }

var (
	definitionKeywords = []string{"const", "typedef", "enum", "senum", "struct", "union", "exception", "service"}
	topKeywords        = append([]string{"include", "cpp_include", "namespace"}, definitionKeywords...)
)

// atDefinition reports whether a header or definition starts here. Keywords are legal
// as the names of members, so what follows counts too.
func (p *parser) atDefinition() bool {
	next := p.ahead[0]
	return p.tok.kind == identifier && slices.Contains(topKeywords, p.tok.text) && !next.startsLine &&
		(next.kind == identifier || next.kind == literal || next.is("*")) &&
		(p.tok.startsLine || p.open <= 0 || p.ahead[1].is("{"))
}

func (p *parser) atMisspeltDefinition() bool {
	return p.tok.startsLine && p.open <= 0 && p.ahead[0].kind == identifier && p.ahead[1].is("{") && !p.tok.is("extends")
}

// members reads a list in braces. After a mistake it goes on with the next member.
func (p *parser) members(member func()) {
	p.expect("{")
	level := p.open
	for !p.accept("}") {
		if p.tok.kind == endOfFile || p.atDefinition() {
			p.expected(`"}" to close ` + p.current)
		}
		if from := p.tok.pos; !p.attempt(member) {
			for !p.atMember(from, level) {
				p.advance()
			}
			if p.tok.kind == endOfFile || p.atDefinition() {
				panic(abandon{})
			}
			p.open = level
		}
	}
}

// atMember reports whether reading can resume, in a list whose faulty member began at from.
func (p *parser) atMember(from diag.Pos, level int) bool {
	switch {
	case p.tok.kind == endOfFile, p.atDefinition():
		return true
	case p.tok.pos == from:
		return false
	case p.open > level:
		return false
	}
	return p.tok.is("}") || p.tok.startsLine && p.tok.kind != symbol || p.tok.kind == number && p.ahead[0].is(":")
}
