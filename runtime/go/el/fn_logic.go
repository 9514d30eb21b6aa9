package el

import (
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
)

func isEmpty(v value) bool   { return javatext.IsBlank(v.text) }
func isNotNull(v value) bool { return !v.isNull() }

func predicate(test func(value) bool) func(*call) evaluator {
	return func(c *call) evaluator {
		subject := c.subject.eval
		return func(in scope) value { return boolValue(test(subject(in))) }
	}
}

// relation builds a test of the subject against one argument, which is false if either is null.
func relation(c *call, test func(a, b value) bool) evaluator {
	subject, other := c.subject.eval, c.args[0].eval
	return func(in scope) value {
		a := subject(in)
		if a.isNull() {
			return boolValue(false)
		}
		b := other(in)
		return boolValue(!b.isNull() && test(a, b))
	}
}

// A textTest is not a func value, so that the text it is given need not be on the heap.
type textTest uint8

const (
	isSame textTest = iota
	isSameInAnyCase
	hasPrefix
	hasSuffix
	hasPart
)

func (t textTest) holds(subject, other string) bool {
	switch t {
	case isSame:
		return subject == other
	case hasPrefix:
		return strings.HasPrefix(subject, other)
	case hasSuffix:
		return strings.HasSuffix(subject, other)
	case hasPart:
		return strings.Contains(subject, other)
	}
	return javatext.EqualFold(subject, other)
}

func (t textTest) build(c *call) evaluator {
	arg := c.args[0]
	if !arg.constant || arg.value().isNull() {
		return relation(c, func(a, b value) bool { return t.holds(a.text, b.text) })
	}
	subject, other := c.subject.eval, arg.value().text
	if change := c.subject.caseChange; change != nil {
		return t.afterCaseChange(change, other)
	}
	if name := c.subject.attribute; name != "" {
		return func(in scope) value {
			text, ok := in.attributes.Get(name)
			return boolValue(ok && t.holds(text, other))
		}
	}
	return func(in scope) value {
		v := subject(in)
		return boolValue(!v.isNull() && t.holds(v.text, other))
	}
}

// afterCaseChange builds toLower():endsWith('.csv') and the like, which seldom need the changed text itself.
func (t textTest) afterCaseChange(change *caseChange, other string) evaluator {
	return func(in scope) value {
		v := change.original(in)
		if v.isNull() {
			return boolValue(false)
		}
		// ASCII changes letter by letter whatever stands beside it, so only the part that is compared matters.
		text := v.text
		switch extra := len(text) - len(other); {
		case t == hasPrefix && extra > 0:
			text = text[:len(other)]
		case t == hasSuffix && extra > 0:
			text = text[extra:]
		}
		if t == isSame || t == hasPrefix || t == hasSuffix {
			if same, ascii := change.givesASCII(text, other); ascii {
				return boolValue(same)
			}
		}
		return boolValue(t.holdsChanged(change, v.text, other))
	}
}

// holdsChanged changes the case of short text on the stack.
func (t textTest) holdsChanged(change *caseChange, subject, other string) bool {
	var room [32]byte
	if len(subject) <= len(room) {
		if out, ascii := change.appendASCII(room[:0], subject); ascii {
			return t.holds(string(out), other)
		}
	}
	return t.holds(change.apply(subject), other)
}

// equals compares values of different types as text, and dates as epoch milliseconds.
func equals(c *call) evaluator {
	s := c.settings
	normalize := func(v value) value {
		if v.kind == Date {
			v.kind = Whole
		}
		return v
	}
	if arg := c.args[0]; c.subject.typ == String && arg.constant && !arg.value().isNull() {
		c.args[0] = constant(String, textValue(s.print(normalize(arg.value()))))
	}
	if c.subject.typ == String && c.args[0].typ == String {
		return isSame.build(c)
	}
	return relation(c, func(a, b value) bool {
		if a, b = normalize(a), normalize(b); b.kind == String {
			a, b = b, a
		}
		switch {
		case a.kind == b.kind:
			return a == b || a.kind == Decimal && a.decimal() != a.decimal() && b.decimal() != b.decimal()
		case a.kind == String && b.kind == Whole:
			return a.text == string(strconv.AppendInt(make([]byte, 0, 20), b.bits, 10))
		}
		return s.print(a) == s.print(b)
	})
}

func isIn(c *call) evaluator {
	candidates := evaluatorsOf(c.args)
	return c.onSubject(boolValue(false), func(in scope, subject value) value {
		for _, candidate := range candidates {
			if candidate(in) == subject {
				return boolValue(true)
			}
		}
		return boolValue(false)
	})
}

// shortCircuit builds and and or. Any subject but the deciding one, null included, gives the argument.
func shortCircuit(deciding bool) func(*call) evaluator {
	return func(c *call) evaluator {
		subject, other := c.subject.eval, c.args[0].eval
		return func(in scope) value {
			if v := subject(in); !v.isNull() && v.isTrue() == deciding {
				return v
			}
			return other(in)
		}
	}
}

func not(c *call) evaluator {
	subject := c.subject.eval
	return func(in scope) value {
		v := subject(in)
		if v.isNull() {
			fail("not: the subject is null")
		}
		return boolValue(!v.isTrue())
	}
}

func ifElse(c *call) evaluator {
	subject, yes, no := c.subject.eval, c.args[0].eval, c.args[1].eval
	return func(in scope) value {
		if subject(in).isTrue() {
			return yes(in)
		}
		return no(in)
	}
}

func replaceWhen(test func(value) bool) func(*call) evaluator {
	return func(c *call) evaluator {
		subject, replacement := c.subject.eval, c.args[0].eval
		return func(in scope) value {
			if v := subject(in); !test(v) {
				return v
			}
			return replacement(in)
		}
	}
}

func indexBy(search func(text, part string) int) func(*call) evaluator {
	return func(c *call) evaluator {
		part := c.required(0)
		return c.onSubject(wholeValue(-1), func(in scope, subject value) value {
			at := search(subject.text, part(in).text)
			if at > 0 {
				at = javatext.Length(subject.text[:at])
			}
			return wholeValue(int64(at))
		})
	}
}
