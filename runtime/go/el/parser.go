package el

import (
	"fmt"
	"strconv"
)

// A parser reads one ${...} and has the compiler build a node for each part as it goes.
type parser struct {
	lexer
	ahead token
}

// expression compiles text that is exactly one ${...}.
func (c *compiler) expression(text span) node {
	p := parser{lexer: lexer{c, text}}
	p.advance()
	result := p.chain(true)
	if p.ahead.kind != endToken {
		p.expected("the end of the expression")
	}
	return result
}

func (p *parser) advance() token {
	t := p.ahead
	p.ahead = p.next()
	return t
}

func (p *parser) accept(mark string) bool {
	found := p.ahead.is(mark)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(mark, wanted string) {
	if !p.accept(mark) {
		p.expected(wanted)
	}
}

func (p *parser) expected(wanted string) {
	p.reject(p.ahead.offset, "expected %s, found %v", wanted, p.ahead)
}

// chain reads ${subject:function():function()}.
func (p *parser) chain(outermost bool) node {
	start := p.ahead.offset
	defer p.descend(start)()
	p.expect("$", "${")
	p.expect("{", "{")
	result := p.subject()
	for p.accept(":") {
		name := p.ahead
		if name.kind != nameToken {
			p.expected("the name of a function")
		}
		p.advance()
		if result.reduced && result.typ == Whole && name.text == "toNumber" {
			// This changes nothing, so NiFi lets it follow count.
			p.expect("(", `"("`)
			p.expect(")", `")"`)
			continue
		}
		if result.reduced && (outermost || result.source != nil) {
			p.reject(name.offset, "nothing can follow join or count; wrap what comes before in ${literal(...)}")
		}
		result = p.call(p.resolve(name, true), name.offset, &result, p.arguments())
	}
	p.expect("}", `":" or "}"`)
	return p.closeChain(result, start)
}

func (p *parser) subject() node {
	first := p.ahead
	switch {
	case first.is("$"):
		return p.attribute(p.chain(false), first.offset)
	case first.kind == wholeToken, first.kind == decimalToken:
		p.reject(first.offset, "a name that starts with a digit needs quotes, and a number needs literal(...)")
	case first.kind == markToken, first.kind == endToken:
		p.expected("the name of an attribute")
	}
	p.advance()
	switch {
	case first.kind == parameterToken:
		return p.parameter(first.text, false)
	case first.kind == stringToken:
		return p.attribute(p.literal(span{first.text, first.offset + 1}), first.offset)
	case p.ahead.is("("):
		return p.call(p.resolve(first, false), first.offset, nil, p.arguments())
	case isReserved(first.text):
		p.reject(first.offset, "%s is a reserved word; write '%[1]s' for an attribute of that name", first.text)
	}
	return p.attribute(p.literal(span{first.text, first.offset}), first.offset)
}

func (p *parser) arguments() (list []node) {
	p.expect("(", `"("`)
	for !p.accept(")") {
		if list != nil {
			p.expect(",", `"," or ")"`)
		}
		first := p.ahead
		argument := p.argument()
		argument.written = first
		list = append(list, argument)
	}
	return list
}

func (p *parser) argument() node {
	t := p.ahead
	if t.is("$") {
		return p.chain(false)
	}
	if t.kind == markToken || t.kind == endToken {
		p.expected("an argument")
	}
	p.advance()
	switch t.kind {
	case stringToken:
		return p.literal(span{t.text, t.offset + 1})
	case parameterToken:
		return p.parameter(t.text, false)
	case wholeToken:
		n, err := strconv.ParseInt(t.text, 10, 64)
		if err != nil {
			p.reject(t.offset, "%s does not fit in 64 bits", t.text)
		}
		return constant(Whole, wholeValue(n))
	case decimalToken:
		f, _ := strconv.ParseFloat(t.text, 64) // Out of range is infinity, in Java too.
		return constant(Decimal, decimalValue(f))
	}
	switch t.text {
	case "true", "false":
		return constant(Boolean, boolValue(t.text == "true"))
	case "null":
		return literalNode(null)
	}
	advice := fmt.Sprintf("write '%s' for text or ${%[1]s} for an attribute", t.text)
	if p.ahead.is("(") {
		advice = "a function goes inside ${...}"
	}
	p.reject(t.offset, "%v is not an argument; %s", t, advice)
	return node{}
}
