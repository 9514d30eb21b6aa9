// Package storm runs a flow on Apache Storm, with no Java written.
//
// [Job.Topology] writes a Flux topology whose spouts and bolts are one program, which calls [Serve]. Each of them
// runs its part of the flow on the ordinary engine, and FlowFiles pass between them in batches.
package storm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

// A stage is the processors of one spout or bolt. Only its first ones take input from other stages.
type stage struct {
	id          string
	nodes       []*flow.Node
	spout       bool
	parallelism int
	groupBy     string
}

// A link is a connection between two stages, and so a stream.
type link struct {
	*flow.Connection
	stream, queue string
	from, to      *stage
}

type plan struct {
	*flow.Definition
	stages  []*stage
	links   []*link
	stageOf map[string]*stage
	ids     map[string]bool
}

// newPlan gives each source a spout, and fuses the other processors into as few bolts as their settings allow.
func newPlan(d *flow.Definition) *plan {
	p := &plan{Definition: d, stageOf: map[string]*stage{}, ids: map[string]bool{}}
	for _, unit := range p.units() {
		p.place(unit)
	}
	for i, queue := range d.QueueNames() {
		c := d.Connections[i]
		if from, to := p.stageOf[c.From], p.stageOf[c.To]; from != to {
			p.links = append(p.links, &link{c, p.newID(c.From + "." + strings.Join(c.Relationships, "-") + "." + c.To), queue, from, to})
		}
	}
	return p
}

// units returns each loop, and each processor outside one, after all that lead to it. This is Kosaraju's algorithm.
func (p *plan) units() (units [][]*flow.Node) {
	next, previous := map[string][]string{}, map[string][]string{}
	for _, c := range p.Connections {
		next[c.From], previous[c.To] = append(next[c.From], c.To), append(previous[c.To], c.From)
	}
	seen := map[string]bool{}
	var walk func(name string, edges map[string][]string, left []*flow.Node) []*flow.Node
	walk = func(name string, edges map[string][]string, left []*flow.Node) []*flow.Node {
		if seen[name] {
			return left
		}
		seen[name] = true
		for _, other := range edges[name] {
			left = walk(other, edges, left)
		}
		return append(left, p.Node(name))
	}
	var order []*flow.Node
	for _, node := range slices.Backward(p.Nodes) {
		order = walk(node.Name, next, order)
	}
	clear(seen)
	for _, node := range slices.Backward(order) {
		if unit := walk(node.Name, previous, nil); unit != nil {
			slices.SortFunc(unit, func(a, b *flow.Node) int { return slices.Index(p.Nodes, a) - slices.Index(p.Nodes, b) })
			units = append(units, unit)
		}
	}
	return units
}

func (p *plan) place(unit []*flow.Node) {
	wanted := &stage{}
	var feeders []*stage
	for _, node := range unit {
		wanted.parallelism, wanted.groupBy = max(wanted.parallelism, node.Parallelism), cmp.Or(wanted.groupBy, node.GroupBy)
		if node.Type.Serial {
			wanted.parallelism = max(wanted.parallelism, 1)
		}
		for _, c := range p.Connections {
			if feeder := p.stageOf[c.From]; c.To == node.Name && feeder != nil && !slices.Contains(feeders, feeder) {
				feeders = append(feeders, feeder)
			}
		}
	}
	if len(feeders) == 1 && feeders[0].absorbs(wanted) {
		wanted = feeders[0]
	} else {
		wanted.id, wanted.spout, wanted.parallelism = p.newID(unit[0].Name), len(feeders) == 0, max(wanted.parallelism, 1)
		p.stages = append(p.stages, wanted)
	}
	wanted.nodes = append(wanted.nodes, unit...)
	for _, node := range unit {
		p.stageOf[node.Name] = wanted
	}
}

// absorbs is false for a grouping even by the same attribute, since a processor in between may have changed it.
func (s *stage) absorbs(next *stage) bool {
	return !s.spout && (next.parallelism == s.parallelism || next.parallelism == 0) && (next.groupBy == "" || next.parallelism == 1)
}

var unsafeInID = regexp.MustCompile(`^[^A-Za-z0-9]|[^A-Za-z0-9._-]`)

// newID makes a name that is safe in Storm and as a directory.
func (p *plan) newID(name string) string {
	base := unsafeInID.ReplaceAllString(name, "x")
	id := base
	for n := 2; p.ids[id]; n++ {
		id = fmt.Sprint(base, "-", n)
	}
	p.ids[id] = true
	return id
}
