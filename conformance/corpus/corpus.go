// Package corpus holds the conformance cases and the IDL on which they are written.
package corpus

import (
	"embed"
	"slices"

	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/plan"
)

// Files holds idl/*.thrift and cases/*.txtar.
//
//go:embed idl cases
var Files embed.FS

// A Corpus is the checked IDL.
type Corpus struct {
	SDK, IDL *model.Program
}

// Load checks the built-in IDL and the corpus's own.
func Load() (*Corpus, error) {
	sdk, err := generator.LoadSDK()
	if err != nil {
		return nil, err
	}
	idl, _, err := generator.LoadFS(Files, []string{"idl/features.thrift", "idl/awkward.thrift"}, nil)
	return &Corpus{SDK: sdk, IDL: idl}, err
}

// Input returns what an adapter is built from: the corpus's IDL, and any further files.
func (c *Corpus) Input(more ...*model.File) adapters.Input {
	idl := &model.Program{Files: slices.Concat(c.IDL.Files, more)}
	return adapters.Input{SDK: plan.Build(c.SDK), IDL: plan.Build(idl), Model: idl, Types: Types(idl.Files)}
}

// Name returns the NAME of a struct in the adapter protocol.
func Name(s *model.Struct) string { return s.File.Name + "." + s.Name }

// Structs returns the files' structs that have a Thrift codec.
func Structs(files []*model.File) []*model.Struct {
	var structs []*model.Struct
	for _, file := range files {
		structs = append(structs, file.Structs...)
	}
	return slices.DeleteFunc(structs, (*model.Struct).Streamed)
}

// Types returns [Structs] by their names.
func Types(files []*model.File) map[string]*model.Struct {
	types := map[string]*model.Struct{}
	for _, s := range Structs(files) {
		types[Name(s)] = s
	}
	return types
}
