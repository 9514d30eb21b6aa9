package golang

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/ffgen/ffgen/generator/model"
)

// definitions prints all that a file defines, but for its codecs and services.
func (p *printer) definitions() {
	if p.file.Doc != "" {
		p.declare(p.file.Doc, jen.Null())
		p.out.Line()
	}
	if len(p.file.File.Structs) > 0 {
		p.declare("This fails to compile if the support library does not suit the generated code.",
			jen.Const().Id("_").Op("=").Add(wire("GeneratedCodeV1")))
	}
	for _, c := range p.file.Constants {
		p.constant(c)
	}
	for _, t := range p.file.Typedefs {
		p.declare(p.doc(t, &t.Decl, "typedef"), jen.Type().Add(p.id(t)).Op("=").Add(p.goType(t.Type)))
	}
	for _, e := range p.file.Enums {
		p.enum(e)
	}
	for _, s := range p.file.Structs {
		if !isInternal(s.Struct) {
			p.structure(s.Struct)
		}
	}
}

// doc opens with the declared name, as Go's comments do, and goes on with the IDL's comment.
func (p *printer) doc(id any, d *model.Decl, kind string) string {
	opening := fmt.Sprintf("%s is the Thrift %s %s.", p.ids[id], kind, d.Name)
	return withParagraph(opening, d.Doc)
}

func withParagraph(text, paragraph string) string {
	if paragraph == "" {
		return text
	}
	return text + "\n\n" + paragraph
}

func (p *printer) constant(c *model.Constant) {
	declaration := jen.Var().Add(p.id(c))
	if isConstant(c.Value) {
		declaration = jen.Const().Add(p.id(c))
		if c.Type.Kind != model.String && c.Type.Kind != model.Bool {
			declaration.Add(p.goType(c.Type))
		}
	}
	p.declare(c.Doc, declaration.Op("=").Add(p.value(c.Value)))
}

func (p *printer) enum(e *model.Enum) {
	name := p.ids[e]
	var members, toText, fromText []jen.Code
	named := map[int32]bool{}
	for _, m := range e.Members {
		members = append(members, documented(m.Doc, p.id(m).Id(name).Op("=").Add(number(m.Value))))
		fromText = append(fromText, jen.Case(jen.Lit(m.Name)).Block(jen.Return(p.id(m), jen.Nil())))
		if !named[m.Value] {
			toText = append(toText, jen.Case(p.id(m)).Block(jen.Return(jen.Lit(m.Name))))
		}
		named[m.Value] = true
	}
	p.declare(p.doc(e, &e.Decl, "enum"), jen.Type().Id(name).Int32())
	if len(members) > 0 {
		p.declare("The named values of "+name+".", jen.Const().Defs(members...))
	}
	p.declare("String returns the value's name in the IDL, or else its number.",
		jen.Func().Params(jen.Id("v").Id(name)).Id("String").Params().String().Block(
			jen.Switch(jen.Id("v")).Block(toText...),
			jen.Return(wire("FormatInt").Call(jen.Id("v")))))
	parse := p.ids[companion{e, parser}]
	p.declare(parse+" reads a name from the IDL, or a number.",
		jen.Func().Id(parse).Params(jen.Id("text").String()).Params(jen.Id(name), jen.Error()).Block(
			jen.Switch(jen.Id("text")).Block(fromText...),
			jen.Return(wire("ParseEnumNumber").Types(jen.Id(name)).Call(jen.Id("text"), jen.Lit(e.Name)))))
}
