package plan

import "github.com/ffgen/ffgen/generator/model"

// markRecursion finds the structs that can contain themselves: those on a cycle of the graph of
// types. It is Tarjan's search for strongly connected components, so it takes linear time.
func (p *Program) markRecursion() {
	s := cycleSearch{program: p, nodes: map[any]*typeNode{}}
	for _, f := range p.Files {
		for _, st := range f.Structs {
			s.visit(&model.Type{Kind: model.StructRef, Struct: st.Struct})
		}
	}
}

type cycleSearch struct {
	program *Program
	nodes   map[any]*typeNode // by *model.Struct, or by *model.Type for a container
	stack   []*typeNode
}

type typeNode struct {
	plan          *Struct // nil for a container
	index, lowest int
	open          bool
}

func (s *cycleSearch) visit(t *model.Type) *typeNode {
	var identity any = t
	if t.Kind == model.StructRef {
		identity = t.Struct
	}
	if n, ok := s.nodes[identity]; ok {
		return n
	}
	n := &typeNode{plan: s.program.structs[t.Struct], index: len(s.nodes), lowest: len(s.nodes), open: true}
	s.nodes[identity] = n
	base := len(s.stack)
	s.stack = append(s.stack, n)
	cyclic := false
	for _, part := range parts(t) {
		if next := s.visit(part); next.open {
			n.lowest, cyclic = min(n.lowest, next.lowest), true
		}
	}
	if n.lowest == n.index {
		for _, member := range s.stack[base:] {
			member.open = false
			if member.plan != nil {
				member.plan.Recursive = cyclic
			}
		}
		s.stack = s.stack[:base]
	}
	return n
}

// parts returns the types that a value of type t holds directly.
func parts(t *model.Type) []*model.Type {
	var all []*model.Type
	if t.Kind == model.StructRef {
		for _, f := range t.Struct.Fields {
			all = append(all, f.Type)
		}
	}
	for _, part := range []*model.Type{t.Key, t.Elem} {
		if part != nil {
			all = append(all, part)
		}
	}
	return all
}
