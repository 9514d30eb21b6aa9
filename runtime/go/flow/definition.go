package flow

import (
	"slices"
	"time"
)

// None turns off a limit or a delay whose zero value stands for its default.
const None = -1

// A Definition is a flow as plain data.
type Definition struct {
	Nodes       []*Node
	Connections []*Connection
}

// Properties holds the values of a processor's properties, by name.
type Properties map[string]string

// A Node is one processor in a flow.
type Node struct {
	Name       string
	Type       *Type
	Properties Properties
	// Terminate lists the relationships whose FlowFiles are dropped.
	Terminate []string

	// Period is the pause after each run. With neither it nor Cron, the processor runs whenever it has work.
	Period time.Duration
	// Cron has six fields, from seconds to day of the week.
	Cron string
	// Tasks is how many goroutines run the processor. The default is 1.
	Tasks int
	// Penalty is how long a penalized FlowFile waits. The default is 30 s.
	Penalty time.Duration
	// Yield is how long the processor pauses when it can do nothing. The default is 1 s.
	Yield time.Duration
	Retry Retry
	// Stopped keeps [Flow.Start] from starting the processor.
	Stopped bool

	// Parallelism is how many copies run on a cluster, and GroupBy the attribute whose value picks the copy. One engine ignores both.
	Parallelism int
	GroupBy     string
}

// Retry gives a FlowFile further attempts before it goes to one of the Relationships.
// The delay starts at the node's Penalty and doubles each time.
type Retry struct {
	Relationships []string
	// Count is the number of further attempts. The default is 10.
	Count int
	// YieldProcessor pauses the whole processor, starting at its Yield, and so keeps the order of its queue.
	YieldProcessor bool
	// MaxBackoff bounds the delay. The default is 10 min.
	MaxBackoff time.Duration
}

// A Connection is a queue between two processors.
type Connection struct {
	// Name identifies the queued data from one run to the next. See [Definition.QueueNames] for the default.
	Name          string
	From, To      string
	Relationships []string
	// MaxCount and MaxBytes are where back pressure stops From. The defaults are 10,000 and 1 GiB.
	MaxCount, MaxBytes int64
	// Expiry drops a FlowFile this long after it entered the flow. The default is never.
	Expiry time.Duration
	// Prioritizers order the queue. Ties, and the default, are first in, first out.
	Prioritizers []Prioritizer
}

// Add appends a processor, and returns it for further settings.
func (d *Definition) Add(name string, kind *Type, properties Properties, terminate ...string) *Node {
	node := &Node{Name: name, Type: kind, Properties: properties, Terminate: terminate}
	d.Nodes = append(d.Nodes, node)
	return node
}

// Connect appends a connection, and returns it for further settings.
func (d *Definition) Connect(from, to string, relationships ...string) *Connection {
	connection := &Connection{From: from, To: to, Relationships: relationships}
	d.Connections = append(d.Connections, connection)
	return connection
}

// Node returns the processor of that name, or nil.
func (d *Definition) Node(name string) *Node {
	if i := slices.IndexFunc(d.Nodes, func(node *Node) bool { return node.Name == name }); i >= 0 {
		return d.Nodes[i]
	}
	return nil
}

// QueueNames returns the name of each connection. The default is "from->to", with one more "+" at its end
// for each earlier connection between the same two.
func (d *Definition) QueueNames() []string {
	names, used := make([]string, len(d.Connections)), map[string]bool{}
	for i, connection := range d.Connections {
		if names[i] = connection.Name; names[i] != "" {
			continue
		}
		for names[i] = connection.From + "->" + connection.To; used[names[i]]; {
			names[i] += "+"
		}
		used[names[i]] = true
	}
	return names
}

// orDefault resolves a setting whose zero value is its default and whose negative values are [None].
func orDefault[N ~int | ~int64](value, fallback N) N {
	if value == 0 {
		return fallback
	}
	return max(value, 0)
}
