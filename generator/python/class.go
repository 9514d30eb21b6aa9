package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/plan"
)

// A class is the view of a struct.
type class struct {
	*plan.Struct
	Name, Doc, Table   string
	Fields             []*field
	Dispatch           []dispatch
	Private, Exception bool
	HoldsDouble        bool
	Acyclic            bool
	Binding            *binding

	byModel map[*model.Field]*field
}

// A field is the view of one attribute of a class.
type field struct {
	Name     string
	Slot     string // the attribute that holds it, or None while it is unset
	Type     string
	Initial  string // "" if the field starts unset
	Property bool
	// Default is what the constructor takes by default. If it is None and the field never
	// starts unset, Initial is evaluated in its place, so that instances share no mutable value.
	Default  string
	Lazy     bool
	Required bool
}

// Parameter returns the type that the constructor takes.
func (f *field) Parameter() string { return f.Type + choose(f.Default == "None", " | None", "") }

// Local names the variable that holds the field while a struct is read.
func (f *field) Local() string { return "f_" + f.Name }

// A dispatch ties a protocol to its functions.
type dispatch struct{ Protocol, Write, Read string }

func (m *module) class(s *plan.Struct) *class {
	c := &class{
		Struct: s, Name: m.idents[s.Struct], Table: "_" + strings.ToUpper(m.stems[s.Struct]) + "_FIELDS",
		Private: isPrivate(s.Struct), Exception: s.Kind == model.Exception, byModel: map[*model.Field]*field{},
	}
	c.Acyclic = m.isAcyclic(&model.Type{Kind: model.StructRef, Struct: s.Struct})
	var entries, docs []string
	for _, f := range s.Fields {
		view := m.field(f)
		c.byModel[f], c.Fields = view, append(c.Fields, view)
		c.HoldsDouble = c.HoldsDouble || holdsDouble(f.Type)
		entries = append(entries, fmt.Sprintf("%d: (%s, %s)", f.ID, quote(f.Name), quote(view.Name)))
		if f.Type.Kind == model.Stream {
			size := streamSize(view.Name)
			c.Fields = append(c.Fields, &field{Name: size, Slot: size, Type: "int", Default: "0"})
			entries = append(entries, fmt.Sprintf("%d: (%s, %s)", beyondFieldIDs, quote(f.Name), quote(size)))
		}
		if f.Doc != "" {
			docs = append(docs, describe(view.Name, f.Doc))
		}
	}
	if !c.Private {
		c.Doc = withSection(s.Doc, "The Thrift type "+s.Name+".", "Attributes", docs)
	}
	m.table(c.Table, "_wire.Fields({"+strings.Join(entries, ", ")+"})")
	for _, codec := range s.Codecs {
		nested := plan.Nested{Protocol: codec.Protocol, Struct: s}
		c.Dispatch = append(c.Dispatch, dispatch{protocolConstant(string(codec.Protocol)), m.function("write", nested, false), m.function("read", nested, false)})
	}
	if s.Binding != nil {
		c.Binding = m.binding(c)
	}
	return c
}

// beyondFieldIDs is the id under which the size of a stream is shown.
const beyondFieldIDs = 1 << 15

func protocolConstant(protocol string) string { return "_wire." + strings.ToUpper(protocol) }

func (m *module) field(f *model.Field) *field {
	view := &field{
		Name: m.idents[f], Slot: m.idents[f], Type: m.annotation(f.Type, false), Initial: m.initial(f),
		Property: isProperty(f), Default: "None", Required: f.Requiredness == model.Required,
	}
	immutable := !f.Type.Kind.IsContainer() && !strings.HasSuffix(view.Initial, ")")
	switch {
	case view.Property:
		view.Slot = backing(view.Name)
	case view.Initial != "" && immutable:
		view.Default = view.Initial
	default:
		view.Lazy = view.Initial != ""
	}
	return view
}

func describe(name, doc string) string {
	return "    " + name + ": " + strings.ReplaceAll(doc, "\n", "\n        ")
}

// withSection adds a list of names and their meanings to a docstring.
func withSection(doc, otherwise, title string, entries []string) string {
	if len(entries) == 0 {
		return doc
	}
	return cmp.Or(doc, otherwise) + "\n\n" + title + ":\n" + strings.Join(entries, "\n")
}

// isAcyclic reports whether nothing that a value holds can refer back to it, so that compiled code may hide it
// from the garbage collector. An exception holds its traceback, and a stream may hold anything.
func (n *naming) isAcyclic(t *model.Type) bool {
	switch {
	case t == nil:
		return true
	case t.Kind != model.StructRef:
		return t.Kind != model.Stream && n.isAcyclic(t.Key) && n.isAcyclic(t.Elem)
	}
	s := t.Struct
	if _, seen := n.acyclic[s]; !seen {
		n.acyclic[s] = false // for a search that comes back to it
		n.acyclic[s] = s.Kind != model.Exception && !slices.ContainsFunc(s.Fields, func(f *model.Field) bool { return !n.isAcyclic(f.Type) })
	}
	return n.acyclic[s]
}

// Slots returns the value of __slots__.
func (c *class) Slots() string {
	slots := c.each(func(f *field) string { return quote(f.Slot) })
	slices.Sort(slots)
	return tuple(slots)
}

// Values returns a tuple of all that the instance holds.
func (c *class) Values() string {
	return tuple(c.each(func(f *field) string { return "self." + f.Slot }))
}

// Locals returns the arguments that make an instance of what was read.
func (c *class) Locals() []string { return c.each((*field).Local) }

func (c *class) each(text func(*field) string) []string {
	texts := make([]string, len(c.Fields))
	for i, f := range c.Fields {
		texts[i] = text(f)
	}
	return texts
}

func tuple(items []string) string {
	return "(" + strings.Join(items, ", ") + choose(len(items) == 1, ",)", ")")
}
