package jsonpath

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
)

type stepKind uint8

const (
	memberStep stepKind = iota
	indexStep
	sliceStep
	wildcardStep
	scanStep
	filterStep
	functionStep
)

type step struct {
	kind     stepKind
	names    []string
	indexes  []int
	from, to *int
	filter   condition
	function function
	args     []operand
	// definite says that the path leads to one value as far as this step, and afterDefinite as far as the one before.
	definite, afterDefinite bool
}

// maxNesting bounds filters and arguments inside one another, and maxSteps the length of a path.
const (
	maxNesting = 64
	maxSteps   = 1000
)

// A scanner consumes the text of a path.
type scanner struct {
	rest    string
	options Options
	depth   int
}

func (s *scanner) peek() byte {
	if s.rest == "" {
		return 0
	}
	return s.rest[0]
}

func (s *scanner) take(size int) string {
	taken := s.rest[:size]
	s.rest = s.rest[size:]
	return taken
}

func (s *scanner) takeWhile(set string) string {
	return s.take(len(s.rest) - len(strings.TrimLeft(s.rest, set)))
}

func (s *scanner) takeUntil(set string) string {
	if size := strings.IndexAny(s.rest, set); size >= 0 {
		return s.take(size)
	}
	return s.take(len(s.rest))
}

// next skips spaces and peeks.
func (s *scanner) next() byte {
	s.takeWhile(" ")
	return s.peek()
}

func (s *scanner) accept(text string) (found bool) {
	s.next()
	s.rest, found = strings.CutPrefix(s.rest, text)
	return found
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.expected(text)
	}
}

func (s *scanner) expected(what string) {
	if s.rest == "" {
		fail("expected %s at the end", what)
	}
	fail("expected %s at %.20q", what, s.rest)
}

func (s *scanner) descend() func() {
	if s.depth++; s.depth > maxNesting {
		fail("it nests more than %d deep", maxNesting)
	}
	return func() { s.depth-- }
}

func compilePath(source string, options Options, depth int) *Path {
	text := strings.Trim(source, " ")
	if !strings.HasPrefix(text, "$") && !strings.HasPrefix(text, "@") {
		text = "$." + strings.TrimRight(source, " ")
	}
	s := &scanner{rest: text[1:], options: options, depth: depth}
	s.descend()
	if s.rest != "" && s.peek() != '.' && s.peek() != '[' {
		s.expected(". or [")
	}
	var steps []step
	// Jayway overlooks one character after a bracket or a star at the very end.
	for len(s.rest) > 1 || s.rest != "" && (len(steps) == 0 || s.rest == ".") {
		if steps = s.step(steps); len(steps) > maxSteps {
			fail("it has more than %d steps", maxSteps)
		}
	}
	p := &Path{source: source, relative: text[0] == '@', maxBytes: options.MaxBytes}
	// After $.. a function is given all that was found, and not each in turn.
	if first := slices.IndexFunc(steps, step.isFunction); first > 0 && steps[0].kind == scanStep && steps[len(steps)-1].isFunction() {
		steps[first].args = []operand{{path: &Path{steps: markDefinite(steps[:first])}}}
		steps = steps[first:]
	}
	p.steps = markDefinite(steps)
	return p
}

func (s step) isFunction() bool { return s.kind == functionStep }

func markDefinite(steps []step) []step {
	definite := true
	for i := range steps {
		s := &steps[i]
		s.afterDefinite = definite
		definite = definite && (s.isFunction() || len(s.indexes) == 1 || len(s.names) == 1 || s.kind == memberStep && i == len(steps)-1)
		s.definite = definite
	}
	return steps
}

func (s *scanner) step(steps []step) []step {
	if strings.HasPrefix(s.rest, "..") {
		steps = append(steps, step{kind: scanStep})
		s.take(2)
	} else if s.peek() == '.' {
		s.take(1)
	}
	switch s.peek() {
	case '*':
		s.take(1)
		return append(steps, step{kind: wildcardStep})
	case '[':
		s.take(1)
		inside := s.bracket()
		s.expect("]")
		return append(steps, inside)
	}
	name := s.takeUntil(".[( ")
	if s.peek() == ' ' {
		fail("a name with spaces must be written ['like this']")
	}
	if s.peek() == '(' {
		return append(steps, step{kind: functionStep, function: functionNamed(name), args: s.arguments()})
	}
	if name == "" {
		s.expected("a name")
	}
	return append(steps, step{names: []string{name}})
}

func (s *scanner) arguments() (args []operand) {
	s.expect("(")
	for !s.accept(")") {
		if args != nil {
			s.expect(",")
		}
		args = append(args, s.operand(",)"))
	}
	return args
}

func (s *scanner) bracket() step {
	switch c := s.next(); {
	case c == '\'' || c == '"':
		names := []string{s.quoted()}
		for s.accept(",") {
			if s.next() != c {
				s.expected("a quoted name")
			}
			names = append(names, s.quoted())
		}
		return step{names: names}
	case s.accept("*"):
		return step{kind: wildcardStep}
	case s.accept("?"):
		s.expect("(")
		filter := s.anyOf()
		s.expect(")")
		return step{kind: filterStep, filter: filter}
	}
	inside := strings.TrimRight(s.takeWhile("0123456789-,: "), " ")
	if bounds := strings.Split(inside, ":"); len(bounds) > 1 && !strings.ContainsAny(inside, ", ") && bounds[0]+bounds[1] != "" {
		slice := step{kind: sliceStep}
		if bounds[0] != "" {
			slice.from = new(s.index(bounds[0]))
		}
		if bounds[1] != "" {
			slice.to = new(s.index(bounds[1]))
		}
		return slice
	}
	list := step{kind: indexStep}
	for index := range strings.SplitSeq(inside, ",") {
		list.indexes = append(list.indexes, s.index(strings.Trim(index, " ")))
	}
	return list
}

func (s *scanner) index(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		s.expected("an index, a slice, a quoted name, * or ?(filter)")
	}
	return int(n)
}

// delimited consumes text from its opening character to the next that is the same and not escaped.
func (s *scanner) delimited() string {
	for i := 1; i < len(s.rest); i++ {
		switch s.rest[i] {
		case '\\':
			i++
		case s.rest[0]:
			return s.take(i + 1)[1:i]
		}
	}
	fail("a %c is never closed", s.rest[0])
	return ""
}

func (s *scanner) quoted() string {
	text, ok := javatext.Unescape(s.delimited(), false)
	if !ok {
		fail(`\u needs four hexadecimal digits`)
	}
	return text
}
