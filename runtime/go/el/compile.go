package el

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

type evaluator func(scope) value

// A node is a compiled part of an expression.
type node struct {
	eval evaluator
	typ  Type
	// A constant node was evaluated at compile time, and gives the same value in any scope.
	constant bool
	// A literal node is quoted text or null. NiFi checks some patterns early when they are literal.
	literal bool
	// A mixed node is text in several parts.
	mixed bool
	// prefix is the fixed text that a mixed node starts with.
	prefix string
	// isLookup marks a bare ${name}. The attribute is that name, if it is fixed and can mean nothing else.
	isLookup  bool
	attribute string
	// asNumber, if set, gives the node's value as a Number without going through text.
	asNumber evaluator
	// caseChange is set for toUpper and toLower.
	caseChange *caseChange
	// source is the multi-value function at the head of a chain that is still being read.
	source *multiValue
	// A reduced node ends in join or count. A joined one is a whole chain of several values that ends in join.
	reduced, joined bool
	// written is the first token of an argument.
	written token
}

func constant(typ Type, v value) node {
	return node{eval: func(scope) value { return v }, typ: typ, constant: true}
}

func literalNode(v value) node {
	n := constant(String, v)
	n.literal = true
	return n
}

// value returns the value of a constant node.
func (n node) value() value { return n.eval(scope{}) }

// A compiler holds what the parts of one text share. It reports a mistake by unwinding to compile.
type compiler struct {
	*settings
	source       string
	depth, calls int
	foldedBytes  int
	referenced   []string
}

func compile(text string, s *settings) (e *Expression, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *CompileError:
			err = cause
		default:
			panic(cause)
		}
	}()
	c := &compiler{settings: s, source: text}
	for offset, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd") {
			c.reject(offset, "the text is not valid UTF-8")
		}
	}
	root := c.template(span{text, 0})
	slices.Sort(c.referenced)
	return &Expression{source: text, root: root, settings: s, parameters: slices.Compact(c.referenced)}, nil
}

func (c *compiler) reject(offset int, format string, args ...any) {
	panic(&CompileError{Source: c.source, Offset: min(offset, len(c.source)), Message: fmt.Sprintf(format, args...)})
}

// descend counts a level of nesting, and returns the way back.
func (c *compiler) descend(offset int) func() {
	if c.depth++; c.depth > c.Depth {
		c.reject(offset, "expressions nest more than %d deep", c.Depth)
	}
	return func() { c.depth-- }
}

// fold evaluates a node whose inputs are constant. A failure is left for the evaluations that reach it.
func (c *compiler) fold(n node, inputs ...node) (folded node) {
	if slices.ContainsFunc(inputs, func(input node) bool { return !input.constant }) || c.foldedBytes > c.ResultBytes {
		return n
	}
	defer func() {
		if recover() != nil {
			folded = n
		}
	}()
	v := n.eval(newScope(nil))
	c.foldedBytes += len(v.text)
	n.eval, n.constant = constant(n.typ, v).eval, true
	return n
}

func (c *compiler) parameter(name string, sensitive bool) node {
	c.referenced = append(c.referenced, name)
	text, ok := c.parameters[name]
	if !ok && sensitive {
		text, ok = c.sensitive[name]
	}
	return constant(String, textOrNull(text, ok))
}

// attribute looks up the name that a node gives.
func (c *compiler) attribute(name node, offset int) node {
	s := c.settings
	name = c.convert(name, String, offset, "a name")
	result := node{typ: String, isLookup: true, eval: func(in scope) value {
		if name := name.eval(in); !name.isNull() {
			return s.lookup(in, name.text)
		}
		return null
	}}
	if !name.constant || name.value().isNull() {
		return result
	}
	fixed, general := name.value().text, result.eval
	if s.isPlain(fixed) {
		result.attribute = fixed
		result.eval = func(in scope) value { return textOrNull(in.attributes.Get(fixed)) }
		result.asNumber = func(in scope) value {
			text, _ := in.attributes.Get(fixed)
			return parseNumber(text)
		}
		return result
	}
	result.asNumber = func(in scope) value {
		if n, ok := in.property(fixed); ok {
			return wholeValue(n)
		}
		return toNumber(general(in))
	}
	return result
}

// convert makes a node give the wanted type, or rejects it. The role names the node in that message.
func (c *compiler) convert(n node, to Type, offset int, role string) node {
	if n.joined && (to == String || to == Boolean) {
		c.reject(offset, "NiFi cannot use the result of join as %s; wrap it in ${literal(...)}", role)
	}
	if to == Any || n.typ == to || to == Number && (n.typ == Whole || n.typ == Decimal) {
		return n
	}
	if to == Number && n.asNumber != nil {
		return node{typ: Number, eval: n.asNumber}
	}
	convert, eval := c.converter(n.typ, to), n.eval
	if convert == nil {
		c.reject(offset, "%s must be a %v, and a %v cannot become one", role, to, n.typ)
	}
	return c.fold(node{typ: to, written: n.written, source: n.source, eval: func(in scope) value {
		if v := eval(in); !v.isNull() {
			return convert(v)
		}
		return null
	}}, n)
}

// A stretch of text is one part, and the constant that follows it, if there is one.
type stretch struct {
	// attribute, if set, is all that eval would look up.
	attribute string
	eval      evaluator
	after     string
}

// stretches regroups parts so that an evaluation has fewer steps. The prefix is the fixed text at the start.
func (s *settings) stretches(parts []node) (prefix string, rest []stretch) {
	var fixed strings.Builder
	for ; len(parts) > 0 && parts[0].constant && fixed.Len() <= s.ResultBytes; parts = parts[1:] {
		fixed.WriteString(s.print(parts[0].value()))
	}
	for i := 0; i < len(parts); i++ {
		next := stretch{attribute: parts[i].attribute, eval: parts[i].eval}
		if i+1 < len(parts) && parts[i+1].constant {
			i++
			next.after = s.print(parts[i].value())
		}
		rest = append(rest, next)
	}
	return fixed.String(), rest
}

// concatenate joins the parts of a text. A single part keeps its type.
func (c *compiler) concatenate(parts []node) node {
	if len(parts) == 1 {
		return parts[0]
	}
	s := c.settings
	prefix, stretches := s.stretches(parts)
	return c.fold(node{typ: String, mixed: true, prefix: prefix, eval: func(in scope) value {
		s.allow(len(prefix))
		out := append(make([]byte, 0, 128), prefix...)
		for i := range stretches {
			next, text := &stretches[i], ""
			if next.attribute != "" {
				text, _ = in.attributes.Get(next.attribute)
			} else {
				text = s.print(next.eval(in))
			}
			s.allow(len(out) + len(text) + len(next.after))
			out = append(append(out, text...), next.after...)
		}
		return textValue(string(out))
	}}, parts...)
}

func evaluatorsOf(nodes []node) []evaluator {
	evaluators := make([]evaluator, len(nodes))
	for i, n := range nodes {
		evaluators[i] = n.eval
	}
	return evaluators
}
