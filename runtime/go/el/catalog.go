package el

import (
	"slices"
	"strings"
	"sync"

	"github.com/ffgen/ffgen/internal/suggest"
)

// A Parameter is one argument that a function takes.
type Parameter struct {
	Name string
	Type Type
}

type params []Parameter

// A function is one row of the table that the checker, the evaluator and the reference page all read.
type function struct {
	name string
	// on is the type of the subject. Null means that the function starts a chain.
	on    Type
	takes params
	// The last optional arguments may be left out. The last argument of a variadic function may be repeated.
	optional int
	variadic bool
	gives    Type
	// varies marks a result that depends on more than the subject and the arguments.
	varies       bool
	build        func(*call) evaluator
	doc, example string
}

type group struct {
	title     string
	functions []function
}

func (f *function) signature() string {
	var names []string
	for i, p := range f.takes {
		if i >= len(f.takes)-f.optional {
			p.Name = "[" + p.Name + "]"
		}
		names = append(names, p.Name)
	}
	if f.variadic {
		names = append(names, "...")
	}
	return f.name + "(" + strings.Join(names, ", ") + ")"
}

// A Function describes one of the language's functions, for manuals and editors.
type Function struct {
	Group, Name, Signature string
	// Subject is Null for a function that starts a chain.
	Subject, Result Type
	// All but the first Required parameters may be left out.
	Parameters []Parameter
	Required   int
	// Varies marks a result that depends on more than the subject and the arguments.
	Varies       bool
	Doc, Example string
}

// Functions lists the functions by topic. math appears twice: with a subject and without.
func Functions() []Function {
	var list []Function
	for _, g := range table() {
		for _, f := range g.functions {
			list = append(list, Function{
				Group: g.title, Name: f.name, Signature: f.signature(), Subject: f.on, Result: f.gives,
				Parameters: slices.Clone(f.takes), Required: len(f.takes) - f.optional, Varies: f.varies, Doc: f.doc, Example: f.example,
			})
		}
	}
	return list
}

type functionKey struct {
	name       string
	hasSubject bool
}

// The index is filled on first use: evaluateELString makes the table depend on the compiler that reads it.
var (
	indexOnce sync.Once
	index     map[functionKey]*function
)

func functionIndex() map[functionKey]*function {
	indexOnce.Do(func() {
		index = map[functionKey]*function{}
		for _, g := range table() {
			for i, f := range g.functions {
				index[functionKey{f.name, f.on != Null}] = &g.functions[i]
			}
		}
	})
	return index
}

func isReserved(name string) bool {
	known := functionIndex()
	return name == "true" || name == "false" || name == "null" || known[functionKey{name, true}] != nil || known[functionKey{name, false}] != nil
}

func (c *compiler) resolve(name token, hasSubject bool) *function {
	known := functionIndex()
	f := known[functionKey{name.text, hasSubject}]
	switch misplaced := known[functionKey{name.text, !hasSubject}] != nil; {
	case f != nil:
	case misplaced && hasSubject:
		c.reject(name.offset, "%s takes no subject: it starts an expression, as in ${%[1]s(...)}", name.text)
	case misplaced:
		c.reject(name.offset, "%s needs a subject, as in ${filename:%[1]s(...)}", name.text)
	default:
		c.reject(name.offset, "there is no function %v%s", name, didYouMean(name.text))
	}
	return f
}

// didYouMean suggests a near miss or else, for a name such as toUpperCase, the longest function that it starts with.
func didYouMean(typed string) string {
	var names []string
	start := ""
	for _, f := range Functions() {
		if names = append(names, f.Name); strings.HasPrefix(typed, f.Name) && len(f.Name) > max(3, len(start)) {
			start = f.Name
		}
	}
	if suggestion := suggest.DidYouMean(shorten(typed, 40), names); suggestion != "" || start == "" {
		return suggestion
	}
	return "; did you mean " + quote(start) + "?"
}
