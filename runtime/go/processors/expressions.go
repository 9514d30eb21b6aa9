package processors

import (
	"errors"
	"fmt"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/flow"
)

// A namedExpression is a dynamic property.
type namedExpression struct {
	name string
	*el.Expression
}

func dynamicExpressions(c *flow.Config) []namedExpression {
	var named []namedExpression
	for _, p := range c.Dynamic() {
		named = append(named, namedExpression{p.Name, c.Expression(p)})
	}
	return named
}

// appendTexts evaluates all before any result is used, so that none sees another's.
func appendTexts(texts []string, expressions []namedExpression, attributes el.Attributes) ([]string, error) {
	for _, e := range expressions {
		text, err := e.Text(attributes)
		if err != nil {
			return nil, fmt.Errorf("property %q: %w", e.name, err)
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// parsing returns a function that evaluates a property and parses the result. A constant is parsed
// once, and a wrong one fails the flow rather than each FlowFile.
func parsing[T any](c *flow.Config, p *flow.Property, parse func(string) (T, error)) func(el.Attributes) (T, error) {
	expression := c.Expression(p)
	evaluate := func(attributes el.Attributes) (value T, err error) {
		text := ""
		if expression != nil {
			text, err = expression.Text(attributes)
		}
		if err != nil {
			return value, err
		}
		return parse(text)
	}
	if expression == nil || expression.IsConstant() {
		value, err := evaluate(nil)
		c.Reject(p, err)
		return func(el.Attributes) (T, error) { return value, nil }
	}
	return func(attributes el.Attributes) (T, error) {
		value, err := evaluate(attributes)
		if err != nil {
			err = fmt.Errorf("%s: %w", p.Name, err)
		}
		return value, err
	}
}

func nonEmpty(text string) (string, error) {
	if text == "" {
		return "", errEmpty
	}
	return text, nil
}

var errEmpty = errors.New("the value is empty")
