package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/plan"
)

// Constructors returns a function that prints how other code makes a new value of a struct that [Print] printed.
func Constructors(program *plan.Program, options backend.Options) func(*model.Struct) jen.Code {
	n := newNaming(program, options)
	return func(s *model.Struct) jen.Code {
		path := n.packages[s.File].path
		if name, found := n.ids[companion{s, constructor}]; found {
			return jen.Qual(path, name).Call()
		}
		return jen.New(jen.Qual(path, n.ids[s]))
	}
}
