package jsonpath

import (
	"math"
	"slices"
	"strings"
)

// A function ends a path, as in $.prices.sum(). It returns nil for an item that is not there.
type function func(s *search, subject *Value, args []operand) *Value

func functionNamed(name string) function {
	switch name {
	case "length", "size":
		return length
	case "keys":
		return keys
	case "concat":
		return concat
	case "append":
		return appendItems
	case "first", "last", "index":
		return pick(name)
	case "sum", "avg", "min", "max", "stddev":
		return aggregate(name)
	}
	return func(*search, *Value, []operand) *Value {
		mismatch("there is no function " + name)
		return nil
	}
}

func (s *search) argument(arg operand) *Value {
	if arg.path == nil {
		return arg.literal
	}
	found := s.read(arg.path, s.root, false)
	if found == nil {
		panic(failure{ErrNotFound})
	}
	return found
}

// flatten lists the arguments, with the items of an array in its place.
func (s *search) flatten(args []operand) (all []Value) {
	for _, arg := range args {
		if v := s.argument(arg); v.kind == Array {
			all = append(all, v.items...)
		} else {
			all = append(all, *v)
		}
	}
	s.spend(len(all))
	return all
}

func (v *Value) arrayItems() []Value {
	if v.kind != Array {
		return nil
	}
	return slices.Clip(v.items)
}

func length(s *search, subject *Value, args []operand) *Value {
	if len(args) > 0 && args[0].path != nil {
		// Jayway counts the children of all that the argument finds.
		children := Path{steps: markDefinite(append(slices.Clone(args[0].path.steps), step{kind: wildcardStep}))}
		subject = s.argument(operand{path: &children})
	}
	if subject.IsScalar() {
		return &Value{}
	}
	return new(Scalar(int64(len(subject.items))))
}

func keys(_ *search, subject *Value, _ []operand) *Value {
	if subject.kind != Object {
		return &Value{}
	}
	names := &Value{kind: keySet}
	for _, member := range subject.items {
		names.items = append(names.items, Scalar(member.key))
	}
	return names
}

func concat(s *search, subject *Value, args []operand) *Value {
	var out strings.Builder
	own := subject.arrayItems()
	for i, item := range append(own, s.flatten(args)...) {
		if item.kind == String || i >= len(own) && item.kind != Null {
			text := item.javaText()
			s.spend(len(text))
			out.WriteString(text)
		}
	}
	return new(Scalar(out.String()))
}

func appendItems(s *search, subject *Value, args []operand) *Value {
	if subject.kind != Array {
		return subject
	}
	longer := &Value{kind: Array, items: subject.arrayItems()}
	for _, arg := range args {
		longer.items = append(longer.items, *s.argument(arg))
	}
	return longer
}

func pick(name string) function {
	return func(s *search, subject *Value, args []operand) *Value {
		index := 0
		switch name {
		case "last":
			index = -1
		case "index":
			index = int(numbers(s.flatten(args))[0])
		}
		// Jayway cannot count back as far as the first item.
		if subject.kind != Array || index < 0 && -index >= len(subject.items) {
			mismatch(name + "() has no such item")
		}
		return subject.item(index)
	}
}

// numbers returns at least one.
func numbers(items []Value) (all []float64) {
	for _, item := range items {
		if item.isNumber() {
			all = append(all, item.number())
		}
	}
	if all == nil {
		mismatch("a function needs numbers")
	}
	return all
}

func aggregate(name string) function {
	return func(s *search, subject *Value, args []operand) *Value {
		all := numbers(append(subject.arrayItems(), s.flatten(args)...))
		var sum, squares float64
		for _, n := range all {
			sum, squares = sum+n, squares+float64(n*n)
		}
		result, count := sum, float64(len(all))
		switch name {
		case "avg":
			result = sum / count
		case "min":
			result = slices.Min(all)
		case "max": // Jayway starts from the least positive number.
			result = max(slices.Max(all), math.SmallestNonzeroFloat64)
		case "stddev":
			result = math.Sqrt(squares/count - sum*sum/count/count)
		}
		return new(Scalar(result))
	}
}
