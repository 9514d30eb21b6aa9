// Package decode shows Thrift data as plain JSON, with or without its IDL.
package decode

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/internal/printable"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// Parse reads the one struct in data, whatever its fields.
func Parse(data []byte, protocol wire.Protocol) (value wire.Value, err error) {
	reader := wire.Reader{Protocol: protocol}
	reader.Open(data)
	value.ReadThrift(&reader)
	return value, reader.Finish()
}

// JSON renders the one struct in data. Without a schema, fields are named by their ids,
// and so are the fields that a schema does not know.
func JSON(data []byte, protocol wire.Protocol, schema *model.Struct) ([]byte, error) {
	value, err := Parse(data, protocol)
	if err != nil {
		return nil, err
	}
	r := renderer{protocol: protocol}
	if err := r.structure(value, schema); err != nil {
		err.Path = strings.TrimPrefix(err.Path, ".")
		return nil, err
	}
	return r.out, nil
}

type renderer struct {
	protocol wire.Protocol
	out      []byte
}

var wireTypes = [...]wire.Type{
	model.Bool: wire.TypeBool, model.I8: wire.TypeI8, model.I16: wire.TypeI16, model.I32: wire.TypeI32, model.I64: wire.TypeI64,
	model.Double: wire.TypeDouble, model.String: wire.TypeString, model.Binary: wire.TypeString, model.Stream: wire.TypeString,
	model.UUID: wire.TypeUUID, model.EnumRef: wire.TypeI32, model.StructRef: wire.TypeStruct,
	model.List: wire.TypeList, model.Set: wire.TypeSet, model.Map: wire.TypeMap, model.Attributes: wire.TypeMap,
}

// unknown stands for the type of a value that the schema does not describe.
var unknown model.Type

// value renders v, whose type t may be nil.
func (r *renderer) value(v wire.Value, t *model.Type) *wire.Error {
	if t == nil {
		t = &unknown
	} else if wireTypes[t.Kind] != v.Type {
		return &wire.Error{Kind: wire.WrongType, Message: fmt.Sprintf("the value is of type %s, and the IDL has %s", v.Type, t)}
	}
	switch v.Type {
	case wire.TypeStruct:
		return r.structure(v, t.Struct)
	case wire.TypeMap:
		return r.mapping(v, t)
	case wire.TypeList, wire.TypeSet:
		return r.items("[]", len(v.Items), func(i int) *wire.Error { return r.value(v.Items[i], t.Elem) })
	case wire.TypeString:
		return r.bytes(v.Bytes, t)
	case wire.TypeUUID:
		r.text(wire.UUID(v.Bytes).String())
	case wire.TypeBool:
		r.out = strconv.AppendBool(r.out, v.Int != 0)
	case wire.TypeDouble:
		if math.IsNaN(v.Double) || math.IsInf(v.Double, 0) {
			r.text(wire.FormatDouble(v.Double))
		} else {
			r.out = wire.AppendDouble(r.out, v.Double)
		}
	default:
		r.integer(v.Int, t.Enum)
	}
	return nil
}

func (r *renderer) text(s string) { r.out = printable.AppendJSON(r.out, s) }
func (r *renderer) raw(s string)  { r.out = append(r.out, s...) }

func (r *renderer) integer(n int64, enum *model.Enum) {
	if enum != nil {
		if i := slices.IndexFunc(enum.Members, func(m *model.EnumMember) bool { return int64(m.Value) == n }); i >= 0 {
			r.text(enum.Members[i].Name)
			return
		}
	}
	r.out = strconv.AppendInt(r.out, n, 10)
}

func (r *renderer) bytes(b []byte, t *model.Type) *wire.Error {
	switch {
	case t != &unknown && t.Kind != model.String:
		if r.protocol == wire.JSON {
			var err error
			if b, err = wire.ParseBytes(string(b)); err != nil {
				return &wire.Error{Kind: wire.InvalidValue, Message: "the value is not base64"}
			}
		}
		r.text(base64.StdEncoding.EncodeToString(b))
	case utf8.Valid(b):
		r.text(string(b))
	case t == &unknown:
		r.raw(`{"base64":"` + base64.StdEncoding.EncodeToString(b) + `"}`)
	default:
		return &wire.Error{Kind: wire.InvalidText, Message: "the text is not valid UTF-8"}
	}
	return nil
}

// items renders the elements of a container between a pair of brackets.
func (r *renderer) items(brackets string, count int, item func(int) *wire.Error) *wire.Error {
	r.raw(brackets[:1])
	for i := range count {
		if i > 0 {
			r.raw(",")
		}
		if err := item(i); err != nil {
			err.Path = fmt.Sprintf("[%d]%s", i, err.Path)
			return err
		}
	}
	r.raw(brackets[1:])
	return nil
}

// mapping renders an object if the keys can be JSON's, and otherwise a list of keys and values.
func (r *renderer) mapping(v wire.Value, t *model.Type) *wire.Error {
	keyType := v.Key
	if t.Key != nil {
		keyType = wireTypes[t.Key.Kind]
	}
	plain := keyType < wire.TypeStruct || keyType == wire.TypeUUID
	for i := 0; i < len(v.Items) && t.Key == nil && keyType == wire.TypeString; i += 2 {
		plain = plain && utf8.Valid(v.Items[i].Bytes)
	}
	brackets, around := "[]", [3]string{`{"key":`, `,"value":`, "}"}
	if plain {
		brackets, around = "{}", [3]string{"", ":", ""}
	}
	return r.items(brackets, len(v.Items)/2, func(i int) *wire.Error {
		r.raw(around[0])
		start := len(r.out)
		if err := r.value(v.Items[2*i], t.Key); err != nil {
			return err
		}
		if plain && r.out[start] != '"' {
			r.out = append(slices.Insert(r.out, start, '"'), '"')
		}
		r.raw(around[1])
		defer r.raw(around[2])
		return r.value(v.Items[2*i+1], t.Elem)
	})
}

func (r *renderer) structure(v wire.Value, schema *model.Struct) *wire.Error {
	var fields []*model.Field
	if schema != nil {
		fields = schema.Fields
	}
	r.raw("{")
	for i, item := range v.Items {
		if i > 0 {
			r.raw(",")
		}
		field := &model.Field{Decl: model.Decl{Name: strconv.Itoa(int(item.ID))}}
		if known := slices.IndexFunc(fields, func(f *model.Field) bool { return f.ID == item.ID }); known >= 0 {
			field = fields[known]
		}
		r.text(field.Name)
		r.raw(":")
		if err := r.value(item, field.Type); err != nil {
			err.Path = "." + field.Name + err.Path
			return err
		}
	}
	r.raw("}")
	for _, field := range fields {
		if field.Requiredness == model.Required && !slices.ContainsFunc(v.Items, func(item wire.Value) bool { return item.ID == field.ID }) {
			return &wire.Error{Kind: wire.MissingField, Path: "." + field.Name, Message: "a required field is not set"}
		}
	}
	return nil
}
