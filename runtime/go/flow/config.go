package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ffgen/ffgen/internal/suggest"
	"github.com/ffgen/ffgen/runtime/go/el"
)

// A Property declares one setting of a processor.
type Property struct {
	Name string
	// Aliases are its names in other versions of NiFi.
	Aliases []string
	Doc     string
	Kind    Kind
	Default string
	// Required refuses a flow that gives it no value.
	Required bool
	// Values, if any, are all that it may be. Letter case does not matter.
	Values []string
	// StoredValues maps what NiFi stores to the one of Values that it shows, where the two differ.
	StoredValues map[string]string
	// Min and Max bound an Int, if Max is not 0.
	Min, Max int
}

// A Kind is the syntax of a property's value.
type Kind string

// The kinds. The zero value is plain text.
const (
	Text       Kind = ""
	Bool       Kind = "true or false"
	Int        Kind = "integer"
	Duration   Kind = "time"
	Size       Kind = "size"
	Expression Kind = "expression"
	// Condition is an expression that is true or false.
	Condition Kind = "condition"
	// Pattern is text in another language, such as a regular expression or a JSON path, that the processor checks.
	Pattern Kind = "pattern"
)

// A Config holds one processor's properties, already checked against their declarations.
// A property that is unset or wrong reads as zero, and a wrong one fails the flow.
type Config struct {
	node     *Node
	values   map[*Property]setting
	dynamic  []*Property
	rejected map[string]bool
	problems Problems
}

type setting struct {
	key    string // as the user spelt it
	text   string
	parsed any
}

func newConfig(node *Node) *Config {
	c := &Config{node: node, values: map[*Property]setting{}, rejected: map[string]bool{}}
	for _, key := range slices.Sorted(maps.Keys(node.Properties)) {
		p := c.declared(key)
		if earlier, twice := c.values[p]; twice {
			c.rejectKey(key, "%q and %q are the same property; keep one", earlier.key, key)
		} else if p != nil {
			c.set(p, key, node.Properties[key])
		}
	}
	for _, p := range node.Type.Properties {
		if given, ok := c.values[p]; !ok && p.Default != "" {
			c.set(p, p.Name, p.Default)
		} else if p.Required && strings.TrimSpace(given.text) == "" {
			c.Reject(p, errors.New("a value is required"))
		}
	}
	return c
}

// declared finds the declaration for a key, or makes one for a dynamic property, or rejects the key.
func (c *Config) declared(key string) *Property {
	kind := c.node.Type
	var names []string
	for _, p := range kind.Properties {
		if p.Name == key || slices.Contains(p.Aliases, key) {
			return p
		}
		names = append(names, p.Name)
	}
	switch {
	case slices.ContainsFunc(kind.Lacks, func(name string) bool { return strings.EqualFold(name, key) }):
		c.rejectKey(key, "%s does not support NiFi's property %q", kind.Name, key)
	case kind.Dynamic == nil, strings.Contains(key, " ") && suggest.DidYouMean(key, names) != "":
		// Names of attributes and routes seldom have spaces, so a near miss with one is a misspelling.
		c.rejectKey(key, "%s has no property %q%s", kind.Name, key, Hint(key, names))
	case strings.TrimSpace(key) == "":
		c.rejectKey(key, "a property needs a name")
	default:
		p := *kind.Dynamic
		p.Name = key
		c.dynamic = append(c.dynamic, &p)
		return &p
	}
	return nil
}

func (c *Config) set(p *Property, key, text string) {
	text = cmp.Or(p.StoredValues[text], text)
	value := setting{key: key, text: text}
	var err error
	if len(p.Values) == 0 {
		value.parsed, err = p.parse(text)
	} else if i := slices.IndexFunc(p.Values, func(allowed string) bool { return strings.EqualFold(allowed, text) }); i >= 0 {
		value.text = p.Values[i]
	} else {
		err = fmt.Errorf("%q is not allowed%s", text, Hint(text, p.Values))
	}
	if c.values[p] = value; err != nil {
		c.Reject(p, err)
	}
}

func (p *Property) parse(text string) (any, error) {
	if text == "" && p.Default == "" && !p.Required && slices.Contains([]Kind{Bool, Int, Duration, Size}, p.Kind) {
		return nil, nil // left blank, as NiFi shows what is unset
	}
	switch p.Kind {
	case Bool:
		return ParseBool(text)
	case Int:
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("%q is not an integer", text)
		} else if p.Max != 0 && (n < p.Min || n > p.Max) {
			return nil, fmt.Errorf("%d is not from %d to %d", n, p.Min, p.Max)
		}
		return n, nil
	case Duration:
		return ParseDuration(text)
	case Size:
		return ParseSize(text)
	case Expression:
		return checked(el.Compile(text, el.Options{}))
	case Condition:
		return checked(el.CompileCondition(text, el.Options{}))
	case Text:
		if strings.Contains(text, "${") {
			return nil, errors.New("it takes no expression; write the value itself")
		}
	}
	return nil, nil
}

// unclosed finds what NiFi would take for plain text, and is a slip all but always.
var unclosed = regexp.MustCompile(`(^|[^$])\$\{[^}]*$`)

func checked(e *el.Expression, err error) (*el.Expression, error) {
	if mistake, ok := errors.AsType[*el.CompileError](err); ok {
		_, column := mistake.Position()
		return nil, fmt.Errorf("at character %d: %s", column, mistake.Message)
	} else if err == nil && unclosed.MatchString(e.String()) {
		return nil, errors.New("a ${ has no closing }")
	} else if err == nil && len(e.Parameters()) > 0 {
		return nil, fmt.Errorf("flows have no parameters; write the value of #{%s} itself", e.Parameters()[0])
	}
	return e, err
}

// Reject fails the flow because of a property, or of the processor as a whole if p is nil. A nil error does nothing.
func (c *Config) Reject(p *Property, err error) {
	path := []string{"processors", c.node.Name}
	switch {
	case err == nil:
	case p == nil:
		c.problems = append(c.problems, Problem{path, true, fmt.Sprintf("%s: %v", c.node.Name, err)})
	case !c.rejected[p.Name]:
		c.rejected[p.Name] = true
		key := p.Name
		if value, ok := c.values[p]; ok {
			key = value.key
		}
		c.problems = append(c.problems, Problem{Path: append(path, "properties", key), Message: fmt.Sprintf("%s: property %q: %v", c.node.Name, key, err)})
	}
}

func (c *Config) rejectKey(key, format string, args ...any) {
	path := []string{"processors", c.node.Name, "properties", key}
	c.problems = append(c.problems, Problem{path, true, c.node.Name + ": " + fmt.Sprintf(format, args...)})
}

// Name returns the processor's name in the flow.
func (c *Config) Name() string { return c.node.Name }

// Dynamic returns the properties that the user named, in the order of their names.
func (c *Config) Dynamic() []*Property { return c.dynamic }

// Has reports whether a property has a value that is not empty, given or by default.
func (c *Config) Has(p *Property) bool { return c.values[p].text != "" }

// Text returns a property's value as written, or as its Values spell it.
func (c *Config) Text(p *Property) string { return c.values[p].text }

// Bool returns a property of kind [Bool].
func (c *Config) Bool(p *Property) bool { return parsed[bool](c, p) }

// Int returns a property of kind [Int].
func (c *Config) Int(p *Property) int { return parsed[int](c, p) }

// Duration returns a property of kind [Duration].
func (c *Config) Duration(p *Property) time.Duration { return parsed[time.Duration](c, p) }

// Size returns a property of kind [Size].
func (c *Config) Size(p *Property) int64 { return parsed[int64](c, p) }

// Expression returns a property of kind [Expression] or [Condition]. Evaluate it against a [*FlowFile].
func (c *Config) Expression(p *Property) *el.Expression { return parsed[*el.Expression](c, p) }

func parsed[T any](c *Config, p *Property) T {
	value, _ := c.values[p].parsed.(T)
	return value
}
