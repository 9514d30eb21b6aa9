package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type interval struct{ low, high rune }

// A set of characters is a list of intervals in order, none touching another.
type set []interval

func single(r rune) set { return set{{r, r}} }

// spans makes a set from pairs of characters, each the ends of an interval.
func spans(pairs string) (s set) {
	for ends := range slices.Chunk([]rune(pairs), 2) {
		s = append(s, interval{ends[0], ends[1]})
	}
	return s.or(nil)
}

func fromTables(tables ...*unicode.RangeTable) (s set) {
	add := func(low, high, stride rune) {
		for ; stride > 1 && low < high; low += stride {
			s = append(s, interval{low, low})
		}
		s = append(s, interval{low, high})
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return s.or(nil)
}

func (s set) has(r rune) bool {
	return slices.ContainsFunc(s, func(span interval) bool { return span.low <= r && r <= span.high })
}

// or also puts its operands in order.
func (s set) or(other set) (union set) {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.low, b.low) })
	for _, span := range all {
		if last := len(union) - 1; last >= 0 && span.low <= union[last].high+1 {
			union[last].high = max(union[last].high, span.high)
		} else {
			union = append(union, span)
		}
	}
	return union
}

func (s set) not() (rest set) {
	next := rune(0)
	for _, span := range s {
		if span.low > next {
			rest = append(rest, interval{next, span.low - 1})
		}
		next = span.high + 1
	}
	if next <= unicode.MaxRune {
		rest = append(rest, interval{next, unicode.MaxRune})
	}
	return rest
}

func (s set) and(other set) set { return s.not().or(other.not()).not() }

// String writes the set in the engine's syntax.
func (s set) String() string {
	opening := "["
	switch {
	case len(s) == 0:
		return "(?!)"
	case len(s) == 1 && s[0].low == s[0].high:
		return character(s[0].low)
	case s[len(s)-1].high == unicode.MaxRune && len(s.not()) > 0:
		opening, s = "[^", s.not()
	}
	var out strings.Builder
	for _, span := range s {
		if out.WriteString(character(span.low)); span.high > span.low {
			out.WriteString("-" + character(span.high))
		}
	}
	return opening + out.String() + "]"
}

func character(r rune) string {
	if unicode.IsLetter(r) {
		return string(r)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}
