package lint

import (
	"slices"

	"github.com/ffgen/ffgen/generator/check"
	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/model"
)

// Compare reports as errors the changes that stop programs built from the two versions from
// understanding each other, and as warnings those that may. Names do not go on the wire, so
// types are matched by where they are used as well as by name.
func Compare(old, current *model.Program, findings *diag.List) {
	c := &comparison{List: findings, compared: map[[2]any]bool{}, matched: map[any]bool{}}
	pairUp(old, current, func(f *model.File) []*model.Service { return f.Services }, c.services, func(gone *model.Service, _ []*model.Service) {
		c.Errorf(gone.Pos, "service %s was removed", gone.Name)
	})
	pairUp(old, current, func(f *model.File) []*model.Struct { return f.Structs }, c.structs, func(gone *model.Struct, added []*model.Struct) {
		removedType(c, gone, added, c.structs, func(s *model.Struct) bool {
			return slices.EqualFunc(gone.Fields, s.Fields, func(a, b *model.Field) bool { return a.ID == b.ID && a.Name == b.Name })
		})
	})
	pairUp(old, current, func(f *model.File) []*model.Enum { return f.Enums }, c.enums, func(gone *model.Enum, added []*model.Enum) {
		removedType(c, gone, added, c.enums, func(e *model.Enum) bool {
			return slices.EqualFunc(gone.Members, e.Members, func(a, b *model.EnumMember) bool { return a.Name == b.Name })
		})
	})
	pairUp(old, current, func(f *model.File) []*model.Constant { return f.Constants }, func(was, is *model.Constant) {
		if !check.Equal(was.Value, is.Value) {
			c.Warnf(is.Pos, "constant %s has another value now", is.Name)
		}
	}, func(gone *model.Constant, _ []*model.Constant) {
		c.Warnf(gone.Pos, "constant %s was removed", gone.Name)
	})
}

type comparison struct {
	*diag.List
	compared map[[2]any]bool // pairs of old and new types
	matched  map[any]bool    // old types that have a successor
}

// first reports whether a pair of types has yet to be compared.
func (c *comparison) first(was, is any) bool {
	done := c.compared[[2]any{was, is}]
	c.compared[[2]any{was, is}], c.matched[was] = true, true
	return !done
}

type definition interface {
	comparable
	Declaration() *model.Decl
}

// pairUp matches one kind of definition by name: in a file of the same name, else in a named file,
// else in an included one. Then it passes on those that are gone, with those that are new.
func pairUp[T definition](old, current *model.Program, of func(*model.File) []T, compare func(was, is T), removed func(gone T, added []T)) {
	type place struct{ file, name string }
	index := map[place]T{}
	for _, file := range slices.Concat(current.Files, roots(current)) {
		for _, d := range of(file) {
			index[place{file.Name, d.Declaration().Name}], index[place{name: d.Declaration().Name}] = d, d
		}
	}
	var gone, added []T
	paired := map[T]bool{}
	for _, file := range roots(old) {
		for _, was := range of(file) {
			is, found := index[place{file.Name, was.Declaration().Name}]
			if !found {
				is, found = index[place{name: was.Declaration().Name}]
			}
			if found {
				paired[is] = true
				compare(was, is)
			} else {
				gone = append(gone, was)
			}
		}
	}
	for _, file := range roots(current) {
		added = append(added, slices.DeleteFunc(slices.Clone(of(file)), func(d T) bool { return paired[d] })...)
	}
	for _, was := range gone {
		removed(was, added)
	}
}

func removedType[T definition](c *comparison, gone T, added []T, compare func(was, is T), alike func(T) bool) {
	if c.matched[gone] {
		return
	}
	if i := slices.IndexFunc(added, alike); i >= 0 {
		compare(gone, added[i])
	} else {
		c.Errorf(gone.Declaration().Pos, "%s was removed, so data of that type can no longer be read", gone.Declaration().Name)
	}
}

func (c *comparison) renamed(was, is *model.Decl) {
	if was.Name != is.Name {
		c.Warnf(is.Pos, "%s takes the place of %s, which is safe only if it means the same", is.Name, was.Name)
	}
}

func (c *comparison) enums(was, is *model.Enum) {
	if !c.first(was, is) {
		return
	}
	c.renamed(&was.Decl, &is.Decl)
	byName := indexBy(is.Members, func(m *model.EnumMember) string { return m.Name })
	byValue := indexBy(is.Members, func(m *model.EnumMember) int32 { return m.Value })
	oldNames := indexBy(was.Members, func(m *model.EnumMember) string { return m.Name })
	for _, m := range was.Members {
		switch named, numbered := byName[m.Name], byValue[m.Value]; {
		case named != nil && named.Value != m.Value:
			c.Errorf(named.Pos, "%s.%s changed from %d to %d", is.Name, m.Name, m.Value, named.Value)
		case named != nil:
		case numbered != nil && (oldNames[numbered.Name] == nil || oldNames[numbered.Name].Value == m.Value):
			c.renamed(&m.Decl, &numbered.Decl)
		default:
			c.Errorf(is.Pos, "%s.%s (%d) was removed, but old writers still send it", is.Name, m.Name, m.Value)
		}
	}
}

// indexBy maps each key to the first item that has it.
func indexBy[K comparable, T any](items []T, key func(T) K) map[K]T {
	index := make(map[K]T, len(items))
	for _, item := range slices.Backward(items) {
		index[key(item)] = item
	}
	return index
}

func (c *comparison) services(was, is *model.Service) {
	functions := indexBy(allFunctions(is), func(f *model.Function) string { return f.Name })
	for _, old := range allFunctions(was) {
		f := functions[old.Name]
		if f == nil {
			c.Errorf(is.Pos, "function %s was removed from %s, but old clients still call it", old.Name, is.Name)
			continue
		}
		c.fields(old.Arguments.Fields, f.Arguments.Fields, &f.Decl)
		switch {
		case old.Oneway != f.Oneway:
			c.Errorf(f.Pos, "function %s is oneway in only one version, so client and server disagree about its reply", f.Name)
		case (old.Returns == nil) != (f.Returns == nil):
			c.Errorf(f.Pos, "function %s is void in only one version", f.Name)
		case f.Returns != nil:
			c.types(old.Returns, f.Returns, f.Pos, "the result of "+f.Name)
		}
		c.fields(old.Throws, f.Throws, &f.Decl)
		known := indexBy(old.Throws, fieldID)
		for _, thrown := range f.Throws {
			if known[thrown.ID] == nil {
				c.Warnf(thrown.Pos, "old clients of %s do not know exception %s, and take it for a missing or void result", f.Name, thrown.Name)
			}
		}
	}
}

func allFunctions(s *model.Service) (functions []*model.Function) {
	for ; s != nil; s = s.Extends {
		functions = append(functions, s.Functions...)
	}
	return functions
}
