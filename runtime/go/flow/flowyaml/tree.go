package flowyaml

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// A value is YAML with its anchors resolved. Scalars keep the text that was typed, so 0644 and 1.10 stay as they are.
type value struct {
	Position
	shape   shape
	text    string
	items   []*value
	entries []entry
}

type entry struct{ key, value *value }

type shape int

const (
	empty shape = iota
	scalar
	list
	mapping
)

func (v *value) find(key string) (entry, bool) {
	for _, e := range v.entries {
		if e.key.text == key {
			return e, true
		}
	}
	return entry{}, false
}

func positionOf(t *token.Token) Position {
	if t == nil || t.Position == nil {
		return Position{1, 1}
	}
	return Position{max(t.Position.Line, 1), max(t.Position.Column, 1)}
}

// parse returns nil after a mistake of syntax.
func (r *reader) parse(text string) (root *value) {
	// The parser is a library that meets whatever people type.
	defer func() {
		if cause := recover(); cause != nil {
			root = nil
			r.add(Position{1, 1}, "this is not YAML: %v", cause)
		}
	}()
	file, err := parser.ParseBytes([]byte(text), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		r.syntax(text, err)
		return nil
	}
	root = &value{Position: Position{1, 1}}
	for _, document := range file.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); document.Body == nil || isDirective {
			continue
		}
		if next := r.convert(document.Body); root.shape == empty {
			root = next
		} else if next.shape != empty {
			r.add(next.Position, "a flow file holds one document; remove the --- before this")
		}
	}
	return root
}

func (r *reader) syntax(text string, err error) {
	at, message := Position{1, 1}, err.Error()
	if mistake, ok := errors.AsType[yaml.Error](err); ok {
		at, message = positionOf(mistake.GetToken()), mistake.GetMessage()
	}
	if lines := strings.Split(text, "\n"); at.Line <= len(lines) && strings.Contains(lines[at.Line-1], "${") {
		message += "; put an expression in quotes"
	}
	if before, _, found := strings.Cut(text, "\u00a0"); found {
		message += fmt.Sprintf("; line %d has a no-break space, which YAML does not take for a space", after(before).Line)
	}
	r.add(at, "%s", message)
}

func (r *reader) convert(node ast.Node) *value {
	v := &value{Position: positionOf(node.GetToken())}
	switch node := node.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		v = r.convert(node.Value)
		r.anchors[node.Name.GetToken().Value] = v
	case *ast.AliasNode:
		name := node.Value.GetToken().Value
		if anchored, ok := r.anchors[name]; ok {
			return anchored
		}
		r.add(v.Position, "there is no anchor &%s; put text that starts with * in quotes", name)
	case *ast.TagNode:
		if node.Start.Value != "!!str" {
			r.add(v.Position, "the tag %s means nothing here; put text that starts with ! in quotes", node.Start.Value)
		}
		return r.convert(node.Value)
	case *ast.MappingKeyNode:
		return r.convert(node.Value)
	case *ast.SequenceNode:
		v.shape = list
		for _, item := range node.Values {
			v.items = append(v.items, r.convert(item))
		}
	case *ast.MappingNode:
		r.convertEntries(v, node.Values...)
	case *ast.MappingValueNode:
		r.convertEntries(v, node)
	case *ast.LiteralNode:
		v.shape, v.text = scalar, node.Value.Value
	case *ast.StringNode:
		v.shape, v.text = scalar, node.Value
	default:
		v.shape, v.text = scalar, node.GetToken().Value
	}
	return v
}

func (r *reader) convertEntries(v *value, pairs ...*ast.MappingValueNode) {
	v.shape = mapping
	var merged []entry
	seen := map[string]Position{}
	for i, pair := range pairs {
		e := entry{r.convert(pair.Key), r.convert(pair.Value)}
		if i == 0 {
			v.Position = e.key.Position
		}
		if e.value.shape == empty {
			e.value = &value{Position: e.key.Position}
		}
		if first, twice := seen[e.key.text]; twice {
			r.add(e.key.Position, "%q is already on line %d; remove or rename one", e.key.text, first.Line)
		} else if pair.Key.IsMergeKey() {
			for _, source := range append([]*value{e.value}, e.value.items...) {
				merged = append(merged, source.entries...)
			}
		} else {
			seen[e.key.text], v.entries = e.key.Position, append(v.entries, e)
		}
	}
	for _, e := range merged {
		if _, overridden := seen[e.key.text]; !overridden {
			seen[e.key.text], v.entries = e.key.Position, append(v.entries, e)
		}
	}
}

func (r *reader) add(at Position, format string, args ...any) {
	r.mistakes = append(r.mistakes, Mistake{File: r.name, Position: at, Message: fmt.Sprintf(format, args...)})
}
