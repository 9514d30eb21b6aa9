package hbase

import (
	"fmt"

	"github.com/ffgen/ffgen/runtime/go/el"
)

// A Record is what calls are made from.
type Record interface {
	Field(name string) (value any, ok bool)
}

// Fields is a [Record] in a map.
type Fields map[string]any

// Field implements [Record].
func (f Fields) Field(name string) (any, bool) {
	value, ok := f[name]
	return value, ok
}

// A Source gives one part of a call.
type Source func(Record) (any, error)

// Const is the same value for every record.
func Const(value any) Source { return func(Record) (any, error) { return value, nil } }

// Field is a field of the record, which must be there.
func Field(name string) Source {
	return func(record Record) (any, error) {
		if value, ok := record.Field(name); ok && value != nil {
			return value, nil
		}
		return nil, fmt.Errorf("the record has no %q", name)
	}
}

// Expression is the text of an expression over the record's fields. One that is null, such as a missing field, is an error.
func Expression(e *el.Expression) Source {
	return func(record Record) (any, error) {
		attributes, ok := record.(el.Attributes)
		if !ok {
			attributes = fieldTexts{record}
		}
		value, err := e.Eval(attributes)
		if err != nil {
			return nil, err
		} else if value.IsNull() {
			return nil, fmt.Errorf("%s has no value", e)
		}
		return value.String(), nil
	}
}

type fieldTexts struct{ Record }

func (f fieldTexts) Get(name string) (string, bool) {
	if value, ok := f.Field(name); ok && value != nil {
		return Text(value), true
	}
	return "", false
}

// List is the list of what each of the sources gives.
func List(sources ...Source) Source {
	return func(record Record) (_ any, err error) {
		values := make([]any, len(sources))
		for i := 0; i < len(sources) && err == nil; i++ {
			values[i], err = sources[i](record)
		}
		return values, err
	}
}
