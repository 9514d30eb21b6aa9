package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/ffgen/ffgen/generator/model"
)

// apache implements thrift.TStruct on top of the struct's own codec.
func (p *printer) apache(s *model.Struct) {
	for _, name := range []string{"Read", "Write"} {
		p.declare(name+" implements [thrift.TStruct].",
			p.method(s, name).Params(jen.Id("ctx").Qual("context", "Context"), jen.Id("p").Qual(thriftPath, "TProtocol")).Error().Block(
				jen.Return(jen.Qual(apachePath, name).Call(jen.Id("ctx"), jen.Id("p"), jen.Id("v")))))
	}
	var cases []jen.Code
	for _, f := range s.Fields {
		cases = append(cases, jen.Case(number(f.ID)).Block(jen.Return(jen.Lit(f.Name), p.shape(f.Type))))
	}
	p.declare("ApacheField implements [apache.Struct].",
		p.method(s, "ApacheField").Params(jen.Id("id").Int16()).Params(jen.String(), jen.Op("*").Qual(apachePath, "Shape")).Block(
			jen.Switch(jen.Id("id")).Block(cases...),
			jen.Return(jen.Lit(""), jen.Nil())))
}

func (p *printer) shape(t *model.Type) *jen.Statement {
	var parts []jen.Code
	switch t.Kind {
	case model.Binary:
		parts = append(parts, jen.Id("Binary:").True())
	case model.StructRef:
		parts = append(parts, jen.Id("Struct:").Parens(p.plainType(t)).Call(jen.Nil()))
	}
	if t.Key != nil {
		parts = append(parts, jen.Id("Key:").Add(p.shape(t.Key)))
	}
	if t.Elem != nil {
		parts = append(parts, jen.Id("Elem:").Add(p.shape(t.Elem)))
	}
	if len(parts) == 0 {
		return jen.Nil()
	}
	return jen.Op("&").Qual(apachePath, "Shape").Values(parts...)
}
