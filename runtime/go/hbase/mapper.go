package hbase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// A Mapper makes one [Call] from each record.
type Mapper struct {
	Kind               Kind
	Scope              Scope
	Table, Row, Family Source
	// The columns are given in one of three ways: a Qualifier and a Value; Qualifiers and Values, which give
	// lists of the same length; or Cells, which gives a map. Only a put needs the values.
	Qualifier, Value   Source
	Qualifiers, Values Source
	Cells              Source
	// Amount is what an increment adds, by default 1. Timestamp is optional. Both give an integer or its text.
	Amount, Timestamp Source
	Types
	Versions            int
	SkipLog, Unbuffered bool
}

// Types holds the serializers of a cell's parts. The default for each is [Bytes].
type Types struct{ RowAs, FamilyAs, QualifierAs, ValueAs Serializer }

// Check returns what is wrong with a mapper whatever the record.
func (m *Mapper) Check() error {
	shapes := 0
	for _, source := range []Source{m.Qualifier, m.Qualifiers, m.Cells} {
		if source != nil {
			shapes++
		}
	}
	switch {
	case m.Table == nil || m.Row == nil:
		return errors.New("a table and a row are required")
	case m.Scope != NamedColumns && (m.Kind == Put || m.Kind == Increment):
		return errors.New("only a get or a delete has a scope")
	case (m.Family == nil) != (m.Scope == WholeRow):
		return errors.New("give either a family or the scope of the whole row")
	case m.Scope == NamedColumns && shapes != 1:
		return errors.New("give one of a qualifier, qualifiers and cells, or the scope of the whole family or row")
	case m.Scope != NamedColumns && shapes > 0:
		return errors.New("a scope of the whole family or row takes no qualifier")
	case (m.Value != nil) != (m.Kind == Put && m.Qualifier != nil), (m.Values != nil) != (m.Kind == Put && m.Qualifiers != nil):
		return errors.New("a put, and only a put, takes a value with a qualifier, or values with qualifiers")
	case m.Amount != nil && m.Kind != Increment:
		return errors.New("only an increment takes an amount")
	case m.Timestamp != nil && m.Kind != Put && m.Kind != Delete:
		return errors.New("only a put or a delete takes a timestamp")
	}
	return nil
}

// Map makes the call for a record. Its errors are [ErrInvalid].
func (m *Mapper) Map(record Record) (Call, error) {
	if err := m.Check(); err != nil {
		return Call{}, invalid("%w", err)
	}
	r := mapping{record: record}
	call := Call{
		Kind: m.Kind, Scope: m.Scope, Versions: m.Versions, SkipLog: m.SkipLog, Unbuffered: m.Unbuffered,
		Table: string(r.bytes("table", m.Table, nil)), Row: r.bytes("row", m.Row, m.RowAs), Family: string(r.bytes("family", m.Family, m.FamilyAs)),
		Columns: r.columns(m),
	}
	if m.Amount != nil {
		call.Amount = r.integer("amount", m.Amount)
	} else if m.Kind == Increment {
		call.Amount = 1
	}
	if m.Timestamp != nil {
		call.Timestamp = new(r.integer("timestamp", m.Timestamp))
	}
	return call, r.err
}

// A mapping reads the parts of one call, and remembers the first failure.
type mapping struct {
	record Record
	err    error
}

func (r *mapping) note(part string, err error) {
	if err != nil && r.err == nil {
		r.err = invalid("%s: %w", part, err)
	}
}

func (r *mapping) value(part string, source Source) any {
	value, err := source(r.record)
	r.note(part, err)
	return value
}

func (r *mapping) serialize(part string, value any, as Serializer) []byte {
	if r.err != nil {
		return nil
	}
	data, err := orBytes(as).Serialize(value)
	r.note(part, err)
	return data
}

func (r *mapping) bytes(part string, source Source, as Serializer) []byte {
	if source == nil {
		return nil
	}
	return r.serialize(part, r.value(part, source), as)
}

func (r *mapping) integer(part string, source Source) int64 {
	n, err := parseInteger(r.value(part, source), 64)
	r.note(part, err)
	return int64(n)
}

func (r *mapping) list(part string, source Source, as Serializer) (items [][]byte) {
	list := reflect.ValueOf(r.value(part, source))
	if list.Kind() != reflect.Slice {
		r.note(part, errors.New("this is not a list"))
		return nil
	}
	for _, item := range list.Seq2() {
		items = append(items, r.serialize(part, item.Interface(), as))
	}
	return items
}

func (r *mapping) columns(m *Mapper) (columns []Column) {
	switch {
	case m.Qualifier != nil:
		return []Column{{r.bytes("qualifier", m.Qualifier, m.QualifierAs), r.bytes("value", m.Value, m.ValueAs)}}
	case m.Qualifiers != nil:
		for _, qualifier := range r.list("qualifiers", m.Qualifiers, m.QualifierAs) {
			columns = append(columns, Column{Qualifier: qualifier})
		}
		if m.Values != nil {
			r.pair(columns, r.list("values", m.Values, m.ValueAs))
		}
	case m.Cells != nil:
		return r.cells(m)
	}
	return columns
}

func (r *mapping) pair(columns []Column, values [][]byte) {
	if len(values) != len(columns) {
		r.note("values", fmt.Errorf("there are %d for %d qualifiers", len(values), len(columns)))
		return
	}
	for i, value := range values {
		columns[i].Value = value
	}
}

func (r *mapping) cells(m *Mapper) (columns []Column) {
	cells := reflect.ValueOf(r.value("cells", m.Cells))
	if cells.Kind() != reflect.Map {
		r.note("cells", errors.New("this is not a map"))
		return nil
	}
	for qualifier, value := range cells.Seq2() {
		column := Column{Qualifier: r.serialize("qualifier", qualifier.Interface(), m.QualifierAs)}
		if m.Kind == Put {
			column.Value = r.serialize("value", value.Interface(), m.ValueAs)
		}
		columns = append(columns, column)
	}
	slices.SortFunc(columns, func(a, b Column) int { return bytes.Compare(a.Qualifier, b.Qualifier) })
	return columns
}

// SubmitMapped starts the call of each mapper for a record, and returns their futures in that order.
// If any of the calls is invalid, none is sent.
func (c *Client) SubmitMapped(ctx context.Context, record Record, mappers ...*Mapper) ([]*Future, error) {
	calls := make([]Call, len(mappers))
	for i, mapper := range mappers {
		var err error
		if calls[i], err = mapper.Map(record); err == nil {
			_, err = calls[i].measure(&c.options)
		}
		if err != nil {
			return nil, err
		}
	}
	futures := make([]*Future, len(calls))
	for i, call := range calls {
		futures[i] = c.Submit(ctx, call)
	}
	return futures, nil
}
