package syntax

import (
	"strconv"
	"strings"
)

func (p *parser) limitNesting(depth int) {
	if depth > MaxNesting {
		p.errs.Errorf(p.tok.pos, "this is nested more than %d levels deep", MaxNesting)
		panic(abandon{})
	}
}

var typeArguments = map[string]int{"list": 1, "set": 1, "map": 2}

func (p *parser) fieldType(depth int) *Type {
	p.limitNesting(depth)
	if p.ahead[0].is("<") && typeArguments[p.tok.text] == 0 {
		p.expected("list, set or map", "list", "set", "map")
	}
	t := &Type{Name: p.word(identifier, "a type")}
	if count := typeArguments[t.Name.Text]; count > 0 {
		p.cppType()
		p.expect("<")
		for i := range count {
			if i > 0 {
				p.expect(",")
			}
			t.Args = append(t.Args, p.fieldType(depth+1))
		}
		p.expect(">")
		p.cppType()
	}
	t.Annotations = p.annotations()
	return t
}

func (p *parser) cppType() {
	if p.ahead[0].kind == literal && p.accept("cpp_type") {
		p.advance()
	}
}

func (p *parser) annotations() (list []Annotation) {
	if !p.accept("(") {
		return nil
	}
	for !p.accept(")") {
		a := Annotation{Key: p.word(identifier, `an annotation or ")"`)}
		if p.accept("=") {
			a.Value = new(p.word(literal, "a value in quotes"))
		}
		p.separator()
		list = append(list, a)
	}
	return list
}

func (p *parser) value(depth int) *Value {
	p.limitNesting(depth)
	v := &Value{Pos: p.tok.pos, Text: p.tok.text}
	switch {
	case p.atInteger():
		return p.integer()
	case p.tok.kind == number:
		var err error
		v.Kind = Double
		if v.Double, err = strconv.ParseFloat(p.advance().text, 64); err != nil {
			p.errs.Errorf(v.Pos, "this number is too large for a double")
		}
	case p.tok.kind == literal:
		v.Kind = String
		p.advance()
	case p.tok.kind == identifier && !p.atDefinition():
		v.Kind = Reference
		p.advance()
	case p.accept("["):
		for v.Kind = List; !p.accept("]"); p.separator() {
			v.Elems = append(v.Elems, p.value(depth+1))
		}
	case p.accept("{"):
		for v.Kind = Map; !p.accept("}"); p.separator() {
			key := p.value(depth + 1)
			p.expect(":")
			v.Elems = append(v.Elems, key, p.value(depth+1))
		}
	default:
		p.expected("a value")
	}
	return v
}

func (p *parser) atInteger() bool {
	return p.tok.is("true") || p.tok.is("false") ||
		p.tok.kind == number && (hasRadix(p.tok.text) || !strings.ContainsAny(p.tok.text, ".eE"))
}

func hasRadix(number string) bool { return strings.ContainsAny(number, "xb") }

func (p *parser) integer() *Value {
	if !p.atInteger() {
		p.expected("an integer")
	}
	t := p.advance()
	v := &Value{Kind: Int, Pos: t.pos, Text: t.text}
	if t.is("true") {
		v.Int = 1
	} else if t.kind == number {
		base := 10 // even after a leading zero
		if hasRadix(t.text) {
			base = 0
		}
		if n, err := strconv.ParseInt(t.text, base, 64); err == nil {
			v.Int = n
		} else {
			p.errs.Errorf(t.pos, "the integer %s does not fit in 64 bits", t)
		}
	}
	return v
}
