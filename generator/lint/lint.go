// Package lint finds what is legal in an IDL but probably not meant, and changes that break its users.
package lint

import (
	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/model"
)

// Check warns about the files that were named, and not about those that they include.
func Check(program *model.Program, findings *diag.List) {
	endless := endlessStructs{findings: findings, open: map[*model.Struct]bool{}}
	for _, file := range roots(program) {
		for _, enum := range file.Enums {
			sharedValues(enum, findings)
		}
		for _, s := range file.Structs {
			endless.visit(s)
			if s.Kind == model.Union && len(s.Fields) == 0 {
				findings.Warnf(s.Pos, "union %s has no fields, so no value of it can be written", s.Name)
			}
			for _, field := range s.Fields {
				if t := field.Type; t.Kind == model.Set && t.Elem.Kind == model.Double || t.Kind == model.Map && t.Key.Kind == model.Double {
					findings.Warnf(field.Pos, "%s is keyed by double, and languages disagree about when two doubles are equal", field.Name)
				}
			}
		}
	}
}

func roots(program *model.Program) (files []*model.File) {
	for _, file := range program.Files {
		if file.Root {
			files = append(files, file)
		}
	}
	return files
}

func sharedValues(enum *model.Enum, findings *diag.List) {
	first := map[int32]string{}
	for _, m := range enum.Members {
		if other, shared := first[m.Value]; shared {
			findings.Warnf(m.Pos, "%s has the same value as %s, and is read back as that", m.Name, other)
		} else {
			first[m.Value] = m.Name
		}
	}
}

// endlessStructs finds cycles of required fields.
type endlessStructs struct {
	findings *diag.List
	open     map[*model.Struct]bool // false once a struct is done
}

func (e endlessStructs) visit(s *model.Struct) {
	if _, seen := e.open[s]; seen {
		return
	}
	e.open[s] = true
	for _, field := range s.Fields {
		switch inner := field.Type.Struct; {
		case inner == nil || field.Requiredness != model.Required || inner.File != s.File:
		case e.open[inner]:
			e.findings.Warnf(field.Pos, "required field %s makes every %s hold another, so none can be written", field.Name, inner.Name)
		default:
			e.visit(inner)
		}
	}
	e.open[s] = false
}
