package java

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/names"
)

// A class file limits the size of a method and the number of constants, so large values are built
// by classes of their own. A value's weight is the number of values in its expression.
const (
	mostInExpression = 40
	mostInClass      = 1000
)

// A valuePrinter prints the constant values of one class.
type valuePrinter struct {
	*Naming
	Holders []holder
	spent   int
}

// A holder is a nested class that builds a value, or fills a part of one if it has no Start.
type holder struct {
	Name, Type, Start string
	Statements        []string
}

// An item is one element, entry or field of a value.
type item struct {
	key, value string
	setter     string
}

func (p *valuePrinter) print(v *model.Value) string {
	text, weight := p.expression(v, mostInClass-p.spent)
	p.spent += weight
	return text
}

func (p *valuePrinter) expression(v *model.Value, room int) (text string, weight int) {
	if !isMutable(v.Type) {
		return p.scalar(v), 1
	}
	var items []item
	var weights []int
	inner := func(v *model.Value) string {
		text, w := p.expression(v, mostInExpression)
		weight += w
		return text
	}
	add := func(it item) { items, weights = append(items, it), append(weights, weight) }
	for _, element := range v.Elems {
		add(item{value: inner(element), setter: "add"})
	}
	for _, entry := range v.Entries {
		add(item{key: inner(entry.Key), value: inner(entry.Value), setter: "put"})
	}
	for _, f := range v.Fields {
		add(item{value: inner(f.Value), setter: "set" + p.fields[f.Field].Stem})
	}
	if len(items) > 0 && weight >= min(room, mostInExpression) {
		return p.hoist(v.Type, items, weights), 1
	}
	return p.inline(v.Type, items), weight + 1
}

func (p *valuePrinter) inline(t *model.Type, items []item) string {
	var keys, values []string
	var setters string
	for _, it := range items {
		keys, values = append(keys, it.key), append(values, it.value)
		setters += "." + it.setter + "(" + it.value + ")"
	}
	list := func(t *model.Type, elements []string) string {
		return "«List».<" + p.boxedName(t) + ">of(" + strings.Join(elements, ", ") + ")"
	}
	switch {
	case len(items) == 0 || t.Kind == model.StructRef:
		return p.empty(t) + setters
	case t.Kind == model.List || t.Kind == model.Set:
		return "«Values»." + t.Kind.String() + "(" + list(t.Elem, values) + ")"
	case t.Kind == model.Map:
		return "«Values».map(" + list(t.Key, keys) + ", " + list(t.Elem, values) + ")"
	default:
		for i := range keys {
			keys[i] += ", " + values[i]
		}
		return "«Attributes».of(" + strings.Join(keys, ", ") + ")"
	}
}

// hoist returns a call that builds a value. totals has the weight of the items up to each.
func (p *valuePrinter) hoist(t *model.Type, items []item, totals []int) string {
	var parts, statements []string
	held := 0
	for i, it := range items {
		statements = append(statements, "value."+it.setter+"("+strings.TrimPrefix(it.key+", ", ", ")+it.value+");")
		if totals[i]-held >= mostInClass {
			parts = append(parts, p.hold(holder{Type: p.boxedName(t), Statements: statements})+".fill(value);")
			statements, held = nil, totals[i]
		}
	}
	return p.hold(holder{Type: p.boxedName(t), Start: p.empty(t), Statements: append(parts, statements...)}) + ".build()"
}

func (p *valuePrinter) hold(h holder) string {
	// No other class has a 0 after an underscore, so this name hides none.
	h.Name = "Value_0" + strconv.Itoa(len(p.Holders))
	p.Holders = append(p.Holders, h)
	return h.Name
}

// empty returns a new container or struct.
func (p *valuePrinter) empty(t *model.Type) string {
	switch t.Kind {
	case model.List:
		return "new «ArrayList»<>()"
	case model.Set:
		return "new «LinkedHashSet»<>()"
	case model.Map:
		return "new «LinkedHashMap»<>()"
	default:
		return "new " + p.boxedName(t) + "()"
	}
}

func (p *valuePrinter) scalar(v *model.Value) string {
	number := strconv.FormatInt(v.Int, 10)
	switch v.Type.Kind {
	case model.Bool:
		return strconv.FormatBool(v.Bool)
	case model.I8, model.I16:
		return "(" + p.typeName(v.Type) + ") " + number
	case model.I64:
		return number + "L"
	case model.Double:
		return doubleLiteral(v.Double)
	case model.String:
		return stringLiteral(v.Text)
	case model.Binary:
		if v.Text == "" {
			return "«Bytes».EMPTY"
		}
		return "«Bytes».fromHex(" + stringLiteral(hex.EncodeToString([]byte(v.Text))) + ")"
	case model.UUID:
		return fmt.Sprintf("new «UUID»(0x%xL, 0x%xL)", v.UUID[:8], v.UUID[8:])
	case model.Stream:
		return "«Content».of(«Bytes».EMPTY)"
	case model.EnumRef:
		if v.Member != nil {
			return p.boxedName(v.Type) + "." + p.members[v.Member]
		}
		return p.boxedName(v.Type) + ".of(" + number + ")"
	default:
		return number
	}
}

func doubleLiteral(value float64) string {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return fmt.Sprintf("«Double».longBitsToDouble(0x%xL)", math.Float64bits(value))
	}
	text := strconv.FormatFloat(value, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

type constantsView struct {
	Name, Source string
	Constants    []constantView
	Values       *valuePrinter
}

type constantView struct {
	*model.Constant
	Name, Value string
}

func (p *printer) constantsView(f *model.File) constantsView {
	view := constantsView{Name: p.constants[f].name, Source: sourceName(f), Values: &valuePrinter{Naming: p.Naming}}
	var scope names.Scope
	for _, c := range f.Constants {
		value := view.Values.print(c.Value)
		if kind := c.Type.Kind; kind == model.List || kind == model.Set || kind == model.Map {
			value = "«Collections».unmodifiable" + libraryTypes[kind] + "(" + value + ")"
		}
		view.Constants = append(view.Constants, constantView{c, scope.Claim(names.UpperSnake(c.CodeName())), value})
	}
	return view
}

func (v constantsView) shadows() []string {
	var all []string
	for _, c := range v.Constants {
		all = append(all, c.Name)
	}
	return all
}

type enumView struct {
	*model.Enum
	Class string
	Names map[*model.EnumMember]string
}

func (p *printer) enumView(e *model.Enum) enumView { return enumView{e, p.classes[e].name, p.members} }
