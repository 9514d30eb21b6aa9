package check

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/syntax"
)

// A scope is one file under check, and the names that it can see.
type scope struct {
	*checker
	file      *model.File
	tree      *syntax.File
	includes  map[string][]*scope // by prefix, which two files may share; nil stands for one that is missing
	types     map[string]*typeEntry
	constants map[string]*constantEntry
	services  map[string]*model.Service
	deferred  []func() // checks that need every struct to be complete
}

func newScope(run *checker, file *model.File, tree *syntax.File) *scope {
	return &scope{
		checker: run, file: file, tree: tree,
		includes:  map[string][]*scope{},
		types:     map[string]*typeEntry{},
		constants: map[string]*constantEntry{},
		services:  map[string]*model.Service{},
	}
}

func (s *scope) include(prefix string, included *scope) {
	if slices.Contains(s.includes[prefix], included) {
		return
	}
	s.includes[prefix] = append(s.includes[prefix], included)
	if included != nil {
		s.file.Includes = append(s.file.Includes, included.file)
	}
}

// A table picks one kind of name from a scope.
type table[T any] func(*scope) map[string]*T

func typesOf(s *scope) map[string]*typeEntry         { return s.types }
func constantsOf(s *scope) map[string]*constantEntry { return s.constants }
func servicesOf(s *scope) map[string]*model.Service  { return s.services }

// splitLast cuts a name at its last dot. The prefix is empty if there is none.
func splitLast(name string) (prefix, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// lookup finds a plain or qualified name. As in Apache's compiler, the later of two includes wins.
func lookup[T any](s *scope, of table[T], name string) *T {
	prefix, last := splitLast(name)
	if prefix == "" {
		return of(s)[name]
	}
	for _, included := range slices.Backward(s.includes[prefix]) {
		if included != nil && of(included)[last] != nil {
			return of(included)[last]
		}
	}
	return nil
}

// visible yields every name that lookup would find.
func visible[T any](s *scope, of table[T]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range of(s) {
			if !yield(name) {
				return
			}
		}
		for prefix, scopes := range s.includes {
			for _, included := range scopes {
				if included == nil {
					continue
				}
				for name := range of(included) {
					if !yield(prefix + "." + name) {
						return
					}
				}
			}
		}
	}
}

// excused reports whether an earlier error may be why the name is not found.
func (s *scope) excused(name string) bool {
	first, rest, _ := strings.Cut(name, ".")
	second, _, _ := strings.Cut(rest, ".")
	return s.tree.Damaged[first] || slices.ContainsFunc(s.includes[first], func(included *scope) bool {
		return included == nil || included.tree.Damaged[second]
	})
}

// unknown reports a name that was not found. A forgotten or misspelt prefix is the likeliest cause.
func (s *scope) unknown(what string, name syntax.Word, candidates iter.Seq[string]) {
	if s.excused(name.Text) {
		return
	}
	hint := s.didYouMean(name.Text, candidates)
	if _, last := splitLast(name.Text); s.helps() {
		for _, candidate := range slices.Sorted(candidates) {
			if _, other := splitLast(candidate); other == last {
				hint = `; did you mean "` + candidate + `"?`
				break
			}
		}
	}
	s.errs.Errorf(name.Pos, "unknown %s %q%s", what, name.Text, hint)
}

// A nameSet reports names that are defined twice.
type nameSet struct {
	errs  *diag.List
	where string
	seen  map[string]diag.Pos
}

// newNames starts a set for the members of owner, or for the file's definitions if that is empty.
func (c *checker) newNames(owner string) nameSet {
	return nameSet{c.errs, cmp.Or(owner, "this file"), map[string]diag.Pos{}}
}

func (n nameSet) add(name syntax.Word) bool {
	first, repeated := n.seen[name.Text]
	if !repeated {
		n.seen[name.Text] = name.Pos
		return true
	}
	second := name.Pos
	if second.Line < first.Line {
		first, second = second, first
	}
	n.errs.Errorf(second, "%q is already defined in %s, on line %d", name.Text, n.where, first.Line)
	return false
}

// A memberIndex holds the positions of the members of an enum, struct or service.
type memberIndex struct {
	byName   map[string]int
	byNumber map[int64]int // the first member with each value; enums only
	damaged  bool          // a syntax error may have hidden some
}
