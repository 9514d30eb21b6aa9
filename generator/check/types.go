package check

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/syntax"
)

// A typeEntry is a named type. A nil *model.Type, here and throughout the package,
// stands for a type whose mistake has been reported.
type typeEntry struct {
	resolved  *model.Type
	typedef   *model.Typedef
	written   *syntax.Type // of a typedef, until it is resolved
	resolving bool
}

var baseTypes = map[string]model.Kind{
	"bool": model.Bool, "byte": model.I8, "i8": model.I8, "i16": model.I16, "i32": model.I32, "i64": model.I64,
	"double": model.Double, "string": model.String, "slist": model.String, "binary": model.Binary, "uuid": model.UUID,
}

var containers = map[string]model.Kind{"list": model.List, "set": model.Set, "map": model.Map}

// foreignTypes are what people bring along from other languages.
var foreignTypes = map[string]string{
	"int": "i32", "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64", "short": "i16", "long": "i64",
	"float": "double", "boolean": "bool", "bytes": "binary", "str": "string",
}

// isKeyword reports whether a type of this name could never be used. Files that are
// older than the uuid type define their own, so that name is free.
func isKeyword(name string) bool {
	_, base := baseTypes[name]
	_, container := containers[name]
	return base && name != "uuid" || container || slices.Contains([]string{"void", "required", "optional", "oneway"}, name)
}

// An extent is the size of a type once its typedefs are written out.
type extent struct{ depth, containers int }

// maxContainers keeps a chain of typedefs, each using the last one twice, from growing exponentially.
const maxContainers = 1000

func (s *scope) resolve(t *syntax.Type) *model.Type {
	s.annotations(t.Annotations)
	if kind, ok := containers[t.Name.Text]; ok {
		return s.container(kind, t)
	}
	if entry := lookup(s, typesOf, t.Name.Text); entry != nil && !isKeyword(t.Name.Text) {
		return s.use(s.typedef(entry, t.Name), t.Name)
	}
	if kind, ok := baseTypes[t.Name.Text]; ok {
		return &model.Type{Kind: kind}
	}
	switch name := t.Name.Text; {
	case name == "void":
		s.errs.Errorf(t.Name.Pos, "only the result of a function can be void")
	case lookup(s, servicesOf, name) != nil:
		s.errs.Errorf(t.Name.Pos, "%s is a service, not a type", name)
	case foreignTypes[name] != "":
		s.errs.Errorf(t.Name.Pos, "unknown type %q; did you mean %q?", name, foreignTypes[name])
	default:
		s.unknown("type", t.Name, concat(maps.Keys(baseTypes), visible(s, typesOf)))
	}
	return nil
}

func concat(sequences ...iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, sequence := range sequences {
			for name := range sequence {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// use notes a mention of a named type.
func (s *scope) use(t *model.Type, name syntax.Word) *model.Type {
	if t != nil && t.Kind == model.StructRef {
		s.deferred = append(s.deferred, func() {
			if t.Struct.Streamed() {
				s.errs.Errorf(name.Pos, "%s has streamed content, so it has no Thrift form and nothing can refer to it", t)
			}
		})
	}
	return t
}

func (s *scope) container(kind model.Kind, t *syntax.Type) *model.Type {
	args := make([]*model.Type, len(t.Args))
	size := extent{depth: 1, containers: 1}
	for i, arg := range t.Args {
		args[i] = s.resolve(arg)
		inner := s.extents[args[i]]
		size = extent{max(size.depth, inner.depth+1), size.containers + inner.containers}
	}
	switch {
	case slices.Contains(args, nil):
		return nil
	case size.depth > syntax.MaxNesting:
		s.errs.Errorf(t.Name.Pos, "with its typedefs written out, this type is nested more than %d levels deep", syntax.MaxNesting)
		return nil
	case size.containers > maxContainers:
		s.errs.Errorf(t.Name.Pos, "with its typedefs written out, this type has more than %d containers", maxContainers)
		return nil
	}
	result := &model.Type{Kind: kind, Elem: args[len(args)-1]}
	if kind == model.Map {
		result.Key = args[0]
	}
	s.extents[result] = size
	return result
}

// typedef returns the type that an entry stands for, resolving it on its first mention.
func (s *scope) typedef(entry *typeEntry, mention syntax.Word) *model.Type {
	if entry.resolving {
		s.errs.Errorf(mention.Pos, "typedef %s is defined in terms of itself", mention.Text)
	} else if entry.written != nil {
		entry.resolving = true
		entry.resolved = s.resolve(entry.written)
		entry.typedef.Type, entry.written, entry.resolving = entry.resolved, nil, false
	}
	return entry.resolved
}

func (s *scope) enum(t *syntax.Enum) *model.Enum {
	enum := &model.Enum{Decl: s.decl(t.Decl), File: s.file}
	index := &memberIndex{byName: map[string]int{}, byNumber: map[int64]int{}, damaged: s.tree.Damaged[enum.Name]}
	s.shapes[enum] = index
	names := s.newNames(enum.Name)
	next := int64(0)
	for i, m := range t.Members {
		at := m.Name.Pos
		if m.Value != nil {
			next, at = m.Value.Int, m.Value.Pos
		}
		if next < math.MinInt32 || next > math.MaxInt32 {
			s.errs.Errorf(at, "the value of %s, %d, does not fit in i32", m.Name.Text, next)
			next = 0
		}
		names.add(m.Name)
		index.byName[m.Name.Text] = i
		if _, shared := index.byNumber[next]; !shared {
			index.byNumber[next] = i
		}
		enum.Members = append(enum.Members, &model.EnumMember{Decl: s.decl(m.Decl), Value: int32(next)})
		next++
	}
	return enum
}
