package check

import (
	"iter"
	"maps"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/syntax"
)

// copyBudget bounds what references to constants may add to a run, in values plus kibibytes of text.
// Without it, twenty lines that each mention the last one twice would print a million values.
const copyBudget = 500_000

type constantEntry struct {
	written          *syntax.Constant
	value            *model.Value // nil if it has a mistake
	resolving, ready bool
}

// constant evaluates a constant on its first mention, which puts it in the file before those that mention it.
func (s *scope) constant(entry *constantEntry, mention syntax.Word) *model.Value {
	if entry.resolving {
		s.errs.Errorf(mention.Pos, "constant %s is defined in terms of itself", mention.Text)
	} else if !entry.ready {
		entry.resolving = true
		t := s.resolve(entry.written.Type)
		entry.value = s.value(entry.written.Value, t)
		entry.resolving, entry.ready = false, true
		s.file.Constants = append(s.file.Constants, &model.Constant{Decl: s.decl(entry.written.Decl), File: s.file, Type: t, Value: entry.value})
	}
	return entry.value
}

// reference evaluates the name of a constant or of an enum member.
func (s *scope) reference(v *syntax.Value, t *model.Type, depth int) *model.Value {
	name := syntax.Word{Text: v.Text, Pos: v.Pos}
	prefix, last := splitLast(v.Text)
	own := s.member(t, last)
	if entry := lookup(s, constantsOf, v.Text); entry != nil && (own == nil || !entry.resolving) {
		return s.copyAs(s.constant(entry, name), t, name, depth)
	}
	entry := lookup(s, typesOf, prefix)
	switch {
	case entry != nil && entry.resolved == nil:
		return nil
	case own != nil: // Apache's compiler reads only the last part
		if entry != nil && entry.resolved.Enum != t.Enum || entry == nil && prefix != "" && prefix != t.Enum.Name {
			s.errs.Warnf(v.Pos, "%s is read as %s.%s", v.Text, t, last)
		}
		return own
	case entry != nil && s.member(entry.resolved, last) != nil:
		return s.copyAs(s.member(entry.resolved, last), t, name, depth)
	}
	if t.Kind != model.EnumRef || !s.shapes[t.Enum].damaged {
		s.unknown("constant", name, concat(visible(s, constantsOf), s.memberNames(t, prefix)))
	}
	return nil
}

// member returns the named member, if t is an enum that has one.
func (s *scope) member(t *model.Type, name string) *model.Value {
	if t.Kind != model.EnumRef {
		return nil
	}
	i, found := s.shapes[t.Enum].byName[name]
	if !found {
		return nil
	}
	member := t.Enum.Members[i]
	return &model.Value{Type: t, Int: int64(member.Value), Member: member}
}

// memberNames yields the enum members that a reference with this prefix may have meant.
func (s *scope) memberNames(t *model.Type, prefix string) iter.Seq[string] {
	if entry := lookup(s, typesOf, prefix); entry != nil {
		t = entry.resolved
	}
	if prefix != "" {
		prefix += "."
	}
	return func(yield func(string) bool) {
		if t.Kind != model.EnumRef {
			return
		}
		for name := range maps.Keys(s.shapes[t.Enum].byName) {
			if !yield(prefix + name) {
				return
			}
		}
	}
}

// copyAs gives a named value the type of the place that mentions it.
func (s *scope) copyAs(from *model.Value, t *model.Type, name syntax.Word, depth int) *model.Value {
	if from == nil || s.copyBudget < 0 {
		return nil
	}
	if !assignable(from.Type, t) {
		s.errs.Errorf(name.Pos, "expected %s, but %s is %s", t, name.Text, from.Type)
		return nil
	}
	walk(from, func(v *model.Value) { s.copyBudget -= 1 + len(v.Text)/1024 })
	if s.copyBudget < 0 {
		s.errs.Errorf(name.Pos, "constants that mention other constants add up to more than %d values", copyBudget)
		return nil
	}
	if from.Type.Kind == model.EnumRef && t.Kind == model.EnumRef {
		return from
	}
	return s.convert(spell(from, name), t, depth)
}

func assignable(from, to *model.Type) bool {
	switch {
	case from.Kind == model.StructRef || to.Kind == model.StructRef:
		return from.Struct == to.Struct
	case from.Kind == model.EnumRef && to.Kind == model.EnumRef:
		return from.Enum == to.Enum
	case from.Kind.IsContainer() && to.Kind.IsContainer():
		return (from.Key == nil) == (to.Key == nil) && (from.Key == nil || assignable(from.Key, to.Key)) && assignable(from.Elem, to.Elem)
	}
	return literalKind(from.Kind) == literalKind(to.Kind) || literalKind(from.Kind) == syntax.Int && to.Kind == model.Double
}

// literalKind is the form in which values of a kind are written.
func literalKind(kind model.Kind) syntax.ValueKind {
	switch kind {
	case model.Double:
		return syntax.Double
	case model.String, model.Binary, model.UUID, model.Stream:
		return syntax.String
	case model.List, model.Set:
		return syntax.List
	case model.Map, model.Attributes, model.StructRef:
		return syntax.Map
	default:
		return syntax.Int
	}
}

// spell writes a value out as a literal in the place of its name, so that one set of rules converts both.
func spell(v *model.Value, name syntax.Word) *syntax.Value {
	literal := &syntax.Value{Kind: literalKind(v.Type.Kind), Pos: name.Pos, Text: v.Text, Int: v.Int, Double: v.Double}
	if v.Bool {
		literal.Int = 1
	}
	if v.Type.Kind == model.UUID {
		literal.Text = formatUUID(v.UUID)
	}
	for _, elem := range v.Elems {
		literal.Elems = append(literal.Elems, spell(elem, name))
	}
	for _, entry := range v.Entries {
		literal.Elems = append(literal.Elems, spell(entry.Key, name), spell(entry.Value, name))
	}
	for _, field := range v.Fields {
		key := &syntax.Value{Kind: syntax.String, Pos: name.Pos, Text: field.Field.Name}
		literal.Elems = append(literal.Elems, key, spell(field.Value, name))
	}
	return literal
}
