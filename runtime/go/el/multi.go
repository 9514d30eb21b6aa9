package el

import (
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
	"github.com/ffgen/ffgen/runtime/go/el/javaregex"
)

type quantifier bool

const anyOf, allOf quantifier = false, true

// A multiValue heads a chain that runs once for each of several values, and once for null if there are none.
type multiValue struct {
	quantifier quantifier
	values     func(scope) []value
}

// run evaluates a chain for each value, until visit returns false.
func (m *multiValue) run(in scope, chain evaluator, visit func(index int, result value) bool) {
	values := m.values(in)
	if len(values) == 0 {
		values = []value{null}
	}
	for i := range values {
		if in.item = &values[i]; !visit(i, chain(in)) {
			return
		}
	}
}

func multi(q quantifier, values func(*call) func(scope) []value) func(*call) evaluator {
	return func(c *call) evaluator {
		for _, arg := range c.args {
			if arg.written.kind != stringToken && !arg.written.is("$") {
				c.reject(arg.written.offset, "the arguments of %s must be quoted", c.function.name)
			}
		}
		c.result.source = &multiValue{q, values(c)}
		return func(in scope) value { return *in.item }
	}
}

// fixedText returns an argument that NiFi reads once, before there are any attributes.
func (c *call) fixedText(arg node) string {
	if !arg.constant || arg.written.kind != stringToken || arg.value().isNull() {
		c.reject(arg.written.offset, "the arguments of %s must be fixed text", c.function.name)
	}
	return arg.value().text
}

func namedAttributes(c *call) func(scope) []value {
	s := c.settings
	var names []string
	for _, arg := range c.args {
		name := c.fixedText(arg)
		if javatext.Trim(name) == "" {
			c.reject(arg.written.offset, "the name of an attribute cannot be blank")
		}
		names = append(names, name)
	}
	return func(in scope) []value {
		values := make([]value, len(names))
		for i, name := range names {
			values[i] = s.lookup(in, name)
		}
		return values
	}
}

func matchingAttributes(c *call) func(scope) []value {
	s, function := c.settings, c.function.name
	var patterns []*javaregex.Regexp
	for _, arg := range c.args {
		pattern, err := s.compileRegex(c.fixedText(arg))
		if err != nil {
			c.reject(arg.written.offset, "%v", err)
		}
		patterns = append(patterns, pattern)
	}
	return func(in scope) (values []value) {
		lister, ok := in.attributes.(Lister)
		if !ok {
			fail("%s: the attributes cannot be listed", function)
		}
		properties := slices.DeleteFunc(slices.Clone(propertyNames), func(name string) bool {
			_, known := in.property(name)
			return !known
		})
		for _, pattern := range patterns {
			for name, text := range lister.All() {
				if !slices.Contains(properties, name) && must(pattern.Matches(name)) {
					values = append(values, textValue(text))
				}
			}
			for _, name := range properties {
				if must(pattern.Matches(name)) {
					values = append(values, s.lookup(in, name))
				}
			}
		}
		return values
	}
}

func delineatedValues(c *call) func(scope) []value {
	list, delimiter := c.args[0].eval, prepared(c, 1, c.compileRegex)
	return func(in scope) (values []value) {
		text := list(in)
		if text.isNull() {
			return nil
		}
		if pattern, ok := delimiter(in); ok {
			for _, piece := range must(pattern.Split(text.text)) {
				values = append(values, textValue(piece))
			}
		}
		return values
	}
}

// reduce marks the call as the end of its chain, and returns the values that it runs over.
func (c *call) reduce() *multiValue {
	c.result.reduced = true
	if c.subject.source != nil {
		return c.subject.source
	}
	return &multiValue{values: func(scope) []value { return nil }}
}

func join(c *call) evaluator {
	s, source, chain, delimiter := c.settings, c.reduce(), c.subject.eval, c.args[0].eval
	return func(in scope) value {
		var out strings.Builder
		between := orTheWordNull(delimiter(in)).text
		source.run(in, chain, func(index int, item value) bool {
			if index > 0 {
				out.WriteString(between)
			}
			out.WriteString(item.text)
			s.allow(out.Len())
			return true
		})
		return textValue(out.String())
	}
}

func count(c *call) evaluator {
	source, chain := c.reduce(), c.subject.eval
	return func(in scope) value {
		var n int64
		source.run(in, chain, func(_ int, item value) bool {
			if !item.isNull() && item != boolValue(false) {
				n++
			}
			return true
		})
		return wholeValue(n)
	}
}

// closeChain checks how a chain ends that began with a multi-value function, and runs a condition over its values.
func (c *compiler) closeChain(chain node, offset int) node {
	source, condition := chain.source, chain.eval
	switch {
	case source == nil:
		return chain
	case chain.reduced && source.quantifier == allOf:
		return node{typ: chain.typ, eval: chain.eval, joined: chain.typ == String}
	case chain.typ != Boolean && source.quantifier == anyOf:
		c.reject(offset, "an expression that starts with any... must end in a condition")
	case chain.typ != Boolean:
		c.reject(offset, "an expression that starts with all... must end in a condition, join or count")
	}
	undecided := boolValue(source.quantifier == allOf)
	return node{typ: Boolean, eval: func(in scope) value {
		answer := undecided
		source.run(in, condition, func(index int, result value) bool {
			// NiFi answers false if the first result is null, and passes over later ones.
			if result.isNull() && index > 0 || result == undecided {
				return true
			}
			answer = boolValue(result.isTrue())
			return false
		})
		return answer
	}}
}
