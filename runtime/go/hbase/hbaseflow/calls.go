package hbaseflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/hbase"
)

func expression(name, doc string) *flow.Property {
	return &flow.Property{Name: name, Kind: flow.Expression, Doc: doc}
}

var (
	operation  = &flow.Property{Name: "Operation", Values: []string{"put", "get", "increment", "delete"}, Default: "put", Doc: "What the call does"}
	table      = &flow.Property{Name: "Table", Kind: flow.Expression, Required: true, Doc: "The table"}
	row        = &flow.Property{Name: "Row", Kind: flow.Expression, Required: true, Doc: "The row key"}
	family     = expression("Family", "The column family")
	qualifier  = expression("Qualifier", "One column")
	value      = expression("Value", "What a put writes to that column. The default is the content.")
	qualifiers = expression("Qualifiers", "Several columns, as a JSON array")
	values     = expression("Values", "What a put writes to them, as a JSON array")
	cells      = expression("Cells", "Several columns with their values, as a JSON object")
	attributes = &flow.Property{Name: "Attributes", Doc: "Several columns that have the names and values of these attributes, separated by commas"}
	scope      = &flow.Property{Name: "Scope", Values: scopes, Default: "columns", Doc: "How much a get or a delete covers"}
	amount     = expression("Amount", "What an increment adds. The default is 1.")
	timestamp  = expression("Timestamp", "In ms. The default is the server's time.")
	versions   = &flow.Property{Name: "Versions", Kind: flow.Int, Min: 1, Max: 1 << 30, Default: "1", Doc: "The most that are read of each column"}
	durable    = &flow.Property{Name: "Durable", Kind: flow.Bool, Default: "true", Doc: "Uses the write-ahead log"}
	types      = &flow.Property{
		Name: "Types",
		Doc:  "As in `row=int, value=long`. The parts are row, family, qualifier and value, and the types string (the default), boolean, short, int, long, float and double.",
	}

	scopes      = []string{hbase.NamedColumns: "columns", hbase.WholeFamily: "family", hbase.WholeRow: "row"}
	serializers = map[string]hbase.Serializer{
		"string": hbase.Bytes, "boolean": hbase.Boolean, "short": hbase.Short, "int": hbase.Int, "long": hbase.Long, "float": hbase.Float, "double": hbase.Double,
	}

	furtherCalls = &flow.Property{
		Name: "NAME.Property", Kind: flow.Expression,
		Doc: "A property of a further call, as in `index.Row`. It takes Table, Row and Family from the first call unless it has its own.",
	}
)

// A namedCall is one call of a processor. The first has no name.
type namedCall struct {
	name   string
	mapper *hbase.Mapper
}

// A callConfig finds the properties of one call.
type callConfig struct {
	*flow.Config
	// given maps the declaration of each property that is set to the one that holds it.
	given map[*flow.Property]*flow.Property
}

// readCalls builds a processor's calls, which have the given properties and are of kind unless they say otherwise.
func readCalls(c *flow.Config, kind hbase.Kind, declared []*flow.Property) (calls []namedCall) {
	configs := map[string]callConfig{"": {c, map[*flow.Property]*flow.Property{}}}
	var known []string
	for _, p := range declared {
		if known = append(known, p.Name); c.Has(p) {
			configs[""].given[p] = p
		}
	}
	for _, p := range c.Dynamic() {
		name, key, _ := strings.Cut(p.Name, ".")
		i := slices.Index(known, key)
		if i < 0 || name == "" {
			c.Reject(p, fmt.Errorf("this is neither a property nor NAME.Property%s", flow.Hint(p.Name[strings.Index(p.Name, ".")+1:], known)))
			continue
		}
		if _, ok := configs[name]; !ok {
			configs[name] = callConfig{c, map[*flow.Property]*flow.Property{}}
		}
		configs[name].given[declared[i]] = p
	}
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		m := configs[name].mapper(kind)
		if name != "" {
			inherit(m, calls[0].mapper)
		}
		if err := m.Check(); err != nil && c.Has(table) && c.Has(row) {
			c.Reject(nil, fmt.Errorf("%s: %w", strings.TrimSpace(m.Kind.String()+" "+name), err))
		}
		calls = append(calls, namedCall{name, m})
	}
	return calls
}

func inherit(m, first *hbase.Mapper) {
	if m.Table == nil {
		m.Table = first.Table
	}
	if m.Row == nil {
		m.Row, m.RowAs = first.Row, first.RowAs
	}
	if m.Family == nil && m.Scope != hbase.WholeRow {
		m.Family, m.FamilyAs = first.Family, first.FamilyAs
	}
}

func (c callConfig) mapper(kind hbase.Kind) *hbase.Mapper {
	m := &hbase.Mapper{
		Kind: kind, Table: c.source(table), Row: c.source(row), Family: c.source(family), Qualifier: c.source(qualifier), Value: c.source(value),
		Qualifiers: fromJSON(c.source(qualifiers)), Values: fromJSON(c.source(values)), Cells: fromJSON(c.source(cells)),
		Amount: c.source(amount), Timestamp: c.source(timestamp),
	}
	c.parse(operation, func(text string) (err error) {
		m.Kind, err = choose(text, hbase.Put, hbase.Get, hbase.Increment, hbase.Delete)
		return err
	})
	c.parse(scope, func(text string) error {
		name, err := choose(text, scopes...)
		m.Scope = hbase.Scope(max(slices.Index(scopes, name), 0))
		return err
	})
	c.parse(versions, func(text string) (err error) {
		m.Versions, err = strconv.Atoi(strings.TrimSpace(text))
		return err
	})
	c.parse(durable, func(text string) error {
		logged, err := flow.ParseBool(text)
		m.SkipLog = !logged
		return err
	})
	c.parse(types, func(text string) (err error) {
		m.Types, err = parseTypes(text)
		return err
	})
	c.parse(attributes, func(text string) error { return columnsOfAttributes(m, commaList(text)) })
	if m.Kind == hbase.Put && m.Qualifier != nil && m.Value == nil {
		m.Value = func(r hbase.Record) (any, error) { return r.(record).content() }
	}
	return m
}

func (c callConfig) source(declared *flow.Property) hbase.Source {
	if p := c.given[declared]; p != nil {
		return hbase.Expression(c.Expression(p))
	}
	return nil
}

func (c callConfig) parse(declared *flow.Property, read func(string) error) {
	if p := c.given[declared]; p != nil {
		c.Reject(p, read(c.Text(p)))
	}
}

func columnsOfAttributes(m *hbase.Mapper, names []string) error {
	if m.Qualifiers != nil || m.Values != nil {
		return errors.New("it replaces Qualifiers and Values")
	}
	var fields []hbase.Source
	for _, name := range names {
		fields = append(fields, hbase.Field(name))
	}
	if m.Qualifiers = hbase.Const(names); m.Kind == hbase.Put {
		m.Values = hbase.List(fields...)
	}
	return nil
}

func parseTypes(text string) (t hbase.Types, err error) {
	parts := map[string]*hbase.Serializer{"row": &t.RowAs, "family": &t.FamilyAs, "qualifier": &t.QualifierAs, "value": &t.ValueAs}
	for _, item := range commaList(text) {
		part, name, _ := strings.Cut(strings.ReplaceAll(item, " ", ""), "=")
		part, partErr := choose(part, slices.Sorted(maps.Keys(parts))...)
		name, err := choose(name, slices.Sorted(maps.Keys(serializers))...)
		if err = errors.Join(partErr, err); err != nil {
			return t, err
		}
		*parts[part] = serializers[name]
	}
	return t, nil
}

// fromJSON reads the text of a source as an array or object of scalars, whose texts it gives.
func fromJSON(source hbase.Source) hbase.Source {
	if source == nil {
		return nil
	}
	return func(r hbase.Record) (any, error) {
		text, err := source(r)
		if err != nil {
			return nil, err
		}
		data := []byte(strings.TrimSpace(text.(string)))
		if len(data) > 0 && data[0] == '{' {
			var object map[string]scalar
			err = json.Unmarshal(data, &object)
			texts := make(map[string]string, len(object))
			for key, item := range object {
				texts[key] = string(item)
			}
			return texts, err
		}
		var array []scalar
		err = json.Unmarshal(data, &array)
		texts := make([]string, len(array))
		for i, item := range array {
			texts[i] = string(item)
		}
		return texts, err
	}
}

// A scalar is a JSON string, or else the JSON as it was written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if *s = scalar(data); *s == "null" {
		return errors.New("a cell cannot hold null")
	} else if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	return nil
}

// A record is a FlowFile as mappers see it.
type record struct {
	*flow.FlowFile
	session *flow.Session
}

func (r record) Field(name string) (any, bool) { return r.Get(name) }

func (r record) content() ([]byte, error) {
	if r.Size() > runBytes {
		return nil, fmt.Errorf("the content has %d bytes, which is too much for a cell", r.Size())
	}
	return r.session.Bytes(r.FlowFile)
}
