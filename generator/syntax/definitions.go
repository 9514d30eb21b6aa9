package syntax

import (
	"strings"

	"github.com/ffgen/ffgen/internal/suggest"
)

func (p *parser) definition() {
	p.open = 0
	decl := Decl{Doc: docBefore(p.tok)}
	switch keyword := p.tok; {
	case p.accept("include"):
		p.file.Includes = append(p.file.Includes, p.word(literal, "a file name in quotes"))
		p.separator()
	case p.accept("cpp_include"):
		p.word(literal, "a file name in quotes")
		p.separator()
	case p.accept("namespace"):
		p.namespace()
	case p.accept("const"):
		p.constant(&Constant{Decl: decl})
	case p.accept("typedef"):
		p.typedef(&Typedef{Decl: decl})
	case p.accept("senum"):
		p.stringEnum(&Typedef{Decl: decl, Type: &Type{Name: Word{"string", keyword.pos}}})
	case p.accept("enum"):
		p.enum(&Enum{Decl: decl})
	case p.accept("struct"), p.accept("union"), p.accept("exception"):
		p.structure(&Struct{Decl: decl, Keyword: keyword.text})
	case p.accept("service"):
		p.service(&Service{Decl: decl})
	default:
		if next := p.ahead[0]; next.kind == identifier {
			p.current = next.text // probably a misspelt keyword: spare the uses of what it defines
		}
		p.expected("a definition", topKeywords...)
	}
}

func (p *parser) namespace() {
	scope := p.tok.word()
	if !p.accept("*") {
		p.word(identifier, `a language or "*"`)
	}
	name := p.word(identifier, "a namespace (identifiers joined by dots)")
	p.file.Namespaces = append(p.file.Namespaces, Namespace{scope, name})
	p.annotations()
	p.separator()
}

func (p *parser) name(what string) Word {
	name := p.word(identifier, "the name of "+what)
	if strings.Contains(name.Text, ".") {
		p.errs.Errorf(name.Pos, "the name of %s cannot have a dot", what)
	}
	return name
}

func (p *parser) define(d *Decl, what string) {
	d.Name = p.name(what)
	p.current = d.Name.Text
}

// finish reads what may end any declaration. A comment after it documents it, if nothing above does.
func (p *parser) finish(d *Decl) {
	d.Annotations = p.annotations()
	p.separator()
	if trailing, _ := splitComments(p.tok); d.Doc == "" {
		d.Doc = commentText(trailing...)
	}
}

func (p *parser) constant(c *Constant) {
	c.Type = p.fieldType(0)
	p.define(&c.Decl, "a constant")
	p.expect("=")
	c.Value = p.value(0)
	p.finish(&c.Decl)
	p.file.Constants = append(p.file.Constants, c)
}

func (p *parser) typedef(t *Typedef) {
	t.Type = p.fieldType(0)
	p.define(&t.Decl, "a typedef")
	p.finish(&t.Decl)
	p.file.Typedefs = append(p.file.Typedefs, t)
}

// stringEnum reads a senum, which only ever meant string.
func (p *parser) stringEnum(t *Typedef) {
	p.errs.Warnf(t.Type.Name.Pos, "senum is obsolete, and is read as a typedef of string")
	p.define(&t.Decl, "a senum")
	p.members(func() {
		p.word(literal, "a string")
		p.separator()
	})
	p.finish(&t.Decl)
	p.file.Typedefs = append(p.file.Typedefs, t)
}

func (p *parser) enum(e *Enum) {
	p.define(&e.Decl, "an enum")
	p.file.Enums = append(p.file.Enums, e)
	p.members(func() {
		m := &EnumMember{Decl: Decl{Doc: docBefore(p.tok)}}
		m.Name = p.name("an enum member")
		if p.accept("=") {
			m.Value = p.integer()
		}
		p.finish(&m.Decl)
		e.Members = append(e.Members, m)
	})
	p.finish(&e.Decl)
}

func (p *parser) structure(s *Struct) {
	p.define(&s.Decl, "the "+s.Keyword)
	p.file.Structs = append(p.file.Structs, s)
	p.accept("xsd_all")
	p.members(func() { s.Fields = append(s.Fields, p.field(0)) })
	p.finish(&s.Decl)
}

func (p *parser) field(depth int) *Field {
	f := &Field{Decl: Decl{Doc: docBefore(p.tok)}}
	if p.tok.kind == number {
		f.ID = p.integer()
		p.expect(":")
	}
	if p.tok.is("required") || p.tok.is("optional") {
		f.Requiredness = p.advance().text
	} else if p.atMisspeltRequiredness() {
		p.expected("a type", requiredness...)
	}
	f.Type = p.fieldType(depth)
	p.accept("&")
	f.Name = p.name("a field")
	if p.accept("=") {
		f.Default = p.value(0)
	}
	p.accept("xsd_optional")
	p.accept("xsd_nillable")
	if p.accept("xsd_attrs") {
		p.fields("{", "}", depth+1)
	}
	p.finish(&f.Decl)
	return f
}

var requiredness = []string{"required", "optional"}

// atMisspeltRequiredness spots "requierd i32 id", which would otherwise read as a field named i32.
func (p *parser) atMisspeltRequiredness() bool {
	third := p.ahead[1]
	return p.ahead[0].kind == identifier && !third.startsLine && (third.kind == identifier || third.is("<")) &&
		p.tok.text == strings.ToLower(p.tok.text) && suggest.Nearest(p.tok.text, requiredness) != ""
}

func (p *parser) fields(open, end string, depth int) (fields []*Field) {
	p.expect(open)
	for !p.accept(end) {
		if p.tok.is("}") {
			p.open-- // the list was never closed, so this brace ends the definition
			p.expect(end)
		}
		fields = append(fields, p.field(depth))
	}
	return fields
}

func (p *parser) service(s *Service) {
	p.define(&s.Decl, "a service")
	p.file.Services = append(p.file.Services, s)
	if p.accept("extends") {
		s.Extends = new(p.word(identifier, "the name of a service"))
	}
	p.members(func() { s.Functions = append(s.Functions, p.function()) })
	p.finish(&s.Decl)
}

func (p *parser) function() *Function {
	f := &Function{Decl: Decl{Doc: docBefore(p.tok)}}
	f.Oneway = p.accept("oneway") || p.accept("async")
	if !p.accept("void") {
		f.Returns = p.fieldType(0)
	}
	f.Name = p.name("a function")
	f.Arguments = p.fields("(", ")", 0)
	if p.accept("throws") {
		f.Throws = p.fields("(", ")", 0)
	} else if p.tok.kind == identifier && p.ahead[0].is("(") && p.ahead[1].kind == number {
		p.expected("the next function", "throws")
	}
	p.finish(&f.Decl)
	return f
}
