package check

import (
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/syntax"
)

// value evaluates a constant expression as a type. It returns nil after a mistake in either.
func (s *scope) value(v *syntax.Value, t *model.Type) *model.Value { return s.convert(v, t, 0) }

var literalNames = [...]string{
	syntax.Int: "an integer", syntax.Double: "a fractional number", syntax.String: "a string",
	syntax.List: "a list in [...]", syntax.Map: "a map in {...}",
}

func (s *scope) convert(v *syntax.Value, t *model.Type, depth int) *model.Value {
	if t == nil {
		return nil
	}
	switch want := literalKind(t.Kind); {
	case depth > syntax.MaxNesting:
		s.errs.Errorf(v.Pos, "with its constants written out, this value is nested more than %d levels deep", syntax.MaxNesting)
		return nil
	case v.Kind == syntax.Reference:
		return s.reference(v, t, depth)
	case v.Kind == syntax.Int && want == syntax.Double:
		return &model.Value{Type: t, Double: float64(v.Int)}
	case v.Kind != want && (!isAggregate(v.Kind) || !isAggregate(want) || len(v.Elems) > 0): // [] and {} are alike
		s.errs.Errorf(v.Pos, "expected %s, found %s", t, literalNames[v.Kind])
		return nil
	}
	switch t.Kind {
	case model.Bool:
		return &model.Value{Type: t, Bool: v.Int != 0}
	case model.Double:
		return &model.Value{Type: t, Double: v.Double}
	case model.String, model.Binary, model.Stream:
		if t.Kind == model.String && !utf8.ValidString(v.Text) {
			s.errs.Errorf(v.Pos, "this string is not valid UTF-8; save the file as UTF-8")
		}
		return &model.Value{Type: t, Text: v.Text}
	case model.UUID:
		return s.uuid(v, t)
	case model.List, model.Set:
		return s.sequence(v, t, depth+1)
	case model.Map, model.Attributes:
		return s.mapping(v, t, depth+1)
	case model.StructRef:
		return s.structValue(v, t, depth+1)
	default:
		return s.integer(v, t)
	}
}

func isAggregate(kind syntax.ValueKind) bool { return kind == syntax.List || kind == syntax.Map }

var integerBits = map[model.Kind]int{model.I8: 8, model.I16: 16, model.I32: 32, model.EnumRef: 32, model.I64: 64}

func (s *scope) integer(v *syntax.Value, t *model.Type) *model.Value {
	bits := integerBits[t.Kind]
	value := &model.Value{Type: t, Int: v.Int << (64 - bits) >> (64 - bits)}
	if value.Int != v.Int {
		if !strings.HasPrefix(v.Text, "0x") || v.Int>>bits != 0 {
			s.errs.Errorf(v.Pos, "%d does not fit in %s", v.Int, t)
			return nil
		}
		s.errs.Warnf(v.Pos, "%s is signed, so %s is %d", t, v.Text, value.Int)
	}
	if t.Kind == model.EnumRef {
		if i, named := s.shapes[t.Enum].byNumber[value.Int]; named {
			value.Member = t.Enum.Members[i]
		} else {
			s.errs.Warnf(v.Pos, "%s has no member with the value %d", t, value.Int)
		}
	}
	return value
}

var uuidPattern = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func (s *scope) uuid(v *syntax.Value, t *model.Type) *model.Value {
	text := v.Text
	if strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		text = text[1 : len(text)-1]
	}
	raw, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || !uuidPattern.MatchString(text) {
		s.errs.Errorf(v.Pos, `expected a uuid, like "00112233-4455-6677-8899-aabbccddeeff"`)
		return nil
	}
	return &model.Value{Type: t, UUID: [16]byte(raw)}
}

func formatUUID(u [16]byte) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
}

func (s *scope) sequence(v *syntax.Value, t *model.Type, depth int) *model.Value {
	result := &model.Value{Type: t}
	seen := map[string]bool{}
	for _, written := range v.Elems {
		elem := s.convert(written, t.Elem, depth)
		if elem == nil {
			result = nil
		}
		if result == nil {
			continue
		}
		if t.Kind == model.Set {
			id := identity(elem)
			if seen[id] {
				continue
			}
			seen[id] = true
		}
		result.Elems = append(result.Elems, elem)
	}
	return result
}

func (s *scope) mapping(v *syntax.Value, t *model.Type, depth int) *model.Value {
	result := &model.Value{Type: t}
	places := map[string]int{}
	for pair := range slices.Chunk(v.Elems, 2) {
		entry := model.Entry{Key: s.convert(pair[0], t.Key, depth), Value: s.convert(pair[1], t.Elem, depth)}
		if entry.Key == nil || entry.Value == nil {
			result = nil
		}
		if result == nil {
			continue
		}
		id := identity(entry.Key)
		if place, repeated := places[id]; repeated {
			s.errs.Warnf(pair[0].Pos, "this key is repeated, and its last value wins")
			result.Entries[place] = entry
		} else {
			places[id] = len(result.Entries)
			result.Entries = append(result.Entries, entry)
		}
	}
	return result
}

func (s *scope) structValue(v *syntax.Value, t *model.Type, depth int) *model.Value {
	index := s.shapes[t.Struct]
	given := map[int]*model.Value{}
	sound := true
	for pair := range slices.Chunk(v.Elems, 2) {
		key := pair[0]
		i, known := index.byName[key.Text]
		switch {
		case key.Kind != syntax.String && key.Kind != syntax.Reference:
			s.errs.Errorf(key.Pos, "expected the name of a field of %s, in quotes", t)
		case known:
			given[i] = s.convert(pair[1], t.Struct.Fields[i].Type, depth)
		case !index.damaged:
			s.errs.Errorf(key.Pos, "%s has no field %q%s", t, key.Text, s.didYouMean(key.Text, maps.Keys(index.byName)))
		}
		sound = sound && known && given[i] != nil
	}
	if !sound {
		return nil
	}
	if t.Struct.Kind == model.Union && len(given) > 1 {
		s.errs.Errorf(v.Pos, "%s is a union, so it holds one field, not %d", t, len(given))
		return nil
	}
	result := &model.Value{Type: t}
	for _, i := range slices.Sorted(maps.Keys(given)) {
		result.Fields = append(result.Fields, model.FieldValue{Field: t.Struct.Fields[i], Value: given[i]})
	}
	return result
}

// identity returns a text that two values of one type share when they are equal.
func identity(v *model.Value) string {
	var parts []string
	for _, elem := range v.Elems {
		parts = append(parts, identity(elem))
	}
	for _, entry := range v.Entries {
		parts = append(parts, identity(entry.Key)+identity(entry.Value))
	}
	for _, field := range v.Fields {
		parts = append(parts, field.Field.Name+identity(field.Value))
	}
	if v.Type.Kind != model.List {
		slices.Sort(parts)
	}
	double := v.Double
	if double == 0 {
		double = 0 // negative zero is the same number
	}
	return fmt.Sprintf("(%t %d %v %q %x %s)", v.Bool, v.Int, double, v.Text, v.UUID, parts)
}

// Equal reports whether two values of like types hold the same data.
func Equal(a, b *model.Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	return identity(a) == identity(b)
}
