package flowyaml

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

type reader struct {
	name     string
	types    flow.Registry
	anchors  map[string]*value
	mistakes Mistakes
}

// fields says how to read each key of a mapping.
type fields map[string]func(*value)

func (r *reader) definition(root *value, d *flow.Definition) {
	r.fields(root, "a flow", fields{
		"processors": func(v *value) {
			for _, e := range r.entries(v, "processors") {
				r.node(e.value, d.Add(e.key.text, nil, flow.Properties{}))
			}
		},
		"connections": func(v *value) {
			if v.shape != list && v.shape != empty {
				r.add(v.Position, "connections must be a list, as in: - {from: a, relationships: [success], to: b}")
			}
			for _, item := range v.items {
				r.connection(item, d.Connect("", ""))
			}
		},
	})
}

func (r *reader) node(v *value, node *flow.Node) {
	r.fields(v, "a processor", fields{
		"type": into(r, &node.Type, r.processorType),
		"properties": func(v *value) {
			for _, e := range r.entries(v, "properties") {
				node.Properties[e.key.text] = r.text(e.value)
			}
		},
		"terminate": names(r, &node.Terminate),
		"schedule":  into(r, &node.Period, flow.ParseDuration),
		"cron":      into(r, &node.Cron, asIs),
		"tasks":     into(r, &node.Tasks, zeroIsNone(parseCount[int])),
		"penalty":   into(r, &node.Penalty, zeroIsNone(flow.ParseDuration)),
		"yield":     into(r, &node.Yield, parseYield),
		"stopped":   into(r, &node.Stopped, flow.ParseBool),
		"retry":     func(v *value) { r.retry(v, &node.Retry) },

		"parallelism": into(r, &node.Parallelism, zeroIsNone(parseCount[int])),
		"group_by":    into(r, &node.GroupBy, asIs),
	})
}

func (r *reader) retry(v *value, retry *flow.Retry) {
	r.fields(v, "retry", fields{
		"relationships": names(r, &retry.Relationships),
		"count":         into(r, &retry.Count, zeroIsNone(parseCount[int])),
		"backoff":       into(r, &retry.YieldProcessor, parseBackoff),
		"max_backoff":   into(r, &retry.MaxBackoff, zeroIsNone(flow.ParseDuration)),
	})
	if v.shape == mapping && len(retry.Relationships) == 0 {
		r.add(v.Position, "retry needs relationships, such as [failure]")
	}
}

func (r *reader) connection(v *value, c *flow.Connection) {
	r.fields(v, "a connection", fields{
		"name":          into(r, &c.Name, asIs),
		"from":          into(r, &c.From, asIs),
		"to":            into(r, &c.To, asIs),
		"relationships": names(r, &c.Relationships),
		"max_count":     into(r, &c.MaxCount, zeroIsNone(parseCount[int64])),
		"max_size":      into(r, &c.MaxBytes, zeroIsNone(flow.ParseSize)),
		"expiry":        into(r, &c.Expiry, flow.ParseDuration),
		"prioritizers":  names(r, &c.Prioritizers),
	})
}

func (r *reader) fields(v *value, what string, known fields) {
	for _, e := range r.entries(v, what) {
		if read := known[e.key.text]; read != nil {
			read(e.value)
		} else {
			r.add(e.key.Position, "%s has no key %q%s", what, e.key.text, flow.Hint(e.key.text, slices.Sorted(maps.Keys(known))))
		}
	}
}

func (r *reader) entries(v *value, what string) []entry {
	if v.shape != mapping && v.shape != empty {
		r.add(v.Position, "%s must be a mapping, as in {key: value}", what)
	}
	return v.entries
}

func (r *reader) text(v *value) string {
	if v.shape == list || v.shape == mapping {
		r.add(v.Position, "this must be one value; put text that starts with [ or { in quotes")
	}
	return v.text
}

func into[T any](r *reader, target *T, parse func(string) (T, error)) func(*value) {
	return func(v *value) {
		parsed, err := parse(r.text(v))
		if err == nil {
			*target = parsed
		} else if v.shape <= scalar {
			r.add(v.Position, "%v", err)
		}
	}
}

// names reads a list, or one name alone.
func names[S ~string](r *reader, target *[]S) func(*value) {
	return func(v *value) {
		items := v.items
		switch v.shape {
		case scalar:
			items = []*value{v}
		case mapping:
			r.add(v.Position, "this must be a list, as in [a, b]")
		}
		for _, item := range items {
			*target = append(*target, S(r.text(item)))
		}
	}
}

func (r *reader) processorType(name string) (*flow.Type, error) {
	// NiFi's exports and its API name a type by its Java class.
	if strings.HasPrefix(name, "org.apache.nifi.") {
		name = name[strings.LastIndex(name, ".")+1:]
	}
	if kind := r.types[name]; kind != nil {
		return kind, nil
	}
	return nil, fmt.Errorf("there is no processor type %q%s", name, flow.Hint(name, slices.Sorted(maps.Keys(r.types))))
}

func asIs(text string) (string, error) { return text, nil }

func parseCount[N int | int64](text string) (N, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a count such as 10", text)
	}
	return N(n), nil
}

// parseYield keeps a processor that has nothing to do from spinning.
func parseYield(text string) (time.Duration, error) {
	d, err := flow.ParseDuration(text)
	return max(d, time.Millisecond), err
}

func parseBackoff(text string) (yield bool, err error) {
	if choices := []string{"penalize", "yield"}; !slices.Contains(choices, text) {
		return false, fmt.Errorf("there is no backoff %q%s", text, flow.Hint(text, choices))
	}
	return text == "yield", nil
}

// zeroIsNone reads 0 as NiFi does, for a setting whose zero value in Go is its default.
func zeroIsNone[N ~int | ~int64](parse func(string) (N, error)) func(string) (N, error) {
	return func(text string) (N, error) {
		n, err := parse(text)
		if n == 0 {
			n = flow.None
		}
		return n, err
	}
}
