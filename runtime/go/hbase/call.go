// Package hbase writes to and reads from Apache HBase asynchronously, and keeps exact aggregates there.
//
// A [Client] takes a [Call] and returns a [Future]. A [Mapper] makes calls from records, and [State] and [MapState]
// are Trident's states of those names. Package hbasetest has an HBase in memory, and hbaseflow has the processors.
package hbase

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

var (
	// ErrInvalid refuses a call before it is sent.
	ErrInvalid = errors.New("invalid HBase call")
	// ErrRefused means that HBase turned the call down, and would do so again.
	ErrRefused = errors.New("HBase refused the call")
	// ErrUnknown means that a write was sent, and may or may not have been applied.
	ErrUnknown = errors.New("the outcome in HBase is unknown")
	// ErrTimeout means that the call's deadline passed. A write that had been sent is also [ErrUnknown].
	ErrTimeout = errors.New("HBase did not answer in time")
	// ErrKerberos means that the cluster cannot be used.
	ErrKerberos = errors.New("HBase demands Kerberos, and this client has simple authentication only")
	// ErrClosed is returned by a client that has been closed.
	ErrClosed = errors.New("the HBase client is closed")
)

// The longest keys that HBase stores.
const (
	MaxRowBytes    = math.MaxInt16
	MaxFamilyBytes = math.MaxInt8
)

// A Kind is what a call does.
type Kind uint8

// The kinds.
const (
	Put Kind = iota
	Get
	Increment
	Delete
)

func (k Kind) String() string { return [...]string{"put", "get", "increment", "delete"}[k] }

// A Scope is how much of a row a get or a delete covers. It is never inferred from what is empty.
type Scope uint8

// The scopes.
const (
	NamedColumns Scope = iota
	WholeFamily
	WholeRow
)

// A Column is a qualifier, with the value for a put.
type Column struct{ Qualifier, Value []byte }

// A Call is one operation on one row. Its bytes must not be changed once it is submitted.
type Call struct {
	Kind    Kind
	Scope   Scope
	Table   string
	Row     []byte
	Family  string
	Columns []Column
	// Amount is what an increment adds to its one column.
	Amount int64
	// Timestamp is the version that a put writes, or the newest that a delete removes. The default is the server's time in ms.
	Timestamp *int64
	// Versions is the most that a get returns of each column. The default is 1.
	Versions int
	// SkipLog leaves out the write-ahead log, so that the write is lost if the server dies.
	SkipLog bool
	// Unbuffered sends the call at once, even while others are under way.
	Unbuffered bool
}

// A Cell is one version of one column. In JSON its bytes are base64.
type Cell struct {
	Row       []byte `json:"row"`
	Family    []byte `json:"family"`
	Qualifier []byte `json:"qualifier"`
	Value     []byte `json:"value"`
	Timestamp int64  `json:"timestamp"`
}

// A Result holds the cells of a get, of which there are none if nothing is stored, or an increment's new count.
type Result struct {
	Cells []Cell
	Count int64
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrInvalid, fmt.Errorf(format, args...))
}

// cellOverhead is what HBase counts for a cell besides its keys and value.
const cellOverhead = 24

// measure checks a call, and returns its size.
func (c *Call) measure(limits *Options) (int, error) {
	if err := errors.Join(checkTable(c.Table), c.checkShape()); err != nil {
		return 0, err
	}
	keys := cellOverhead + len(c.Row) + len(c.Family)
	size := keys
	for _, column := range c.Columns {
		cell := keys + len(column.Qualifier) + len(column.Value)
		if cell > limits.MaxCellBytes {
			return 0, invalid("a cell has %d bytes, and the limit is %d", cell, limits.MaxCellBytes)
		}
		size += cell
	}
	if size > limits.MaxBytes {
		return 0, invalid("the call has %d bytes, and the limit is %d", size, limits.MaxBytes)
	}
	return size, nil
}

func (c *Call) checkShape() error {
	switch {
	case c.Kind > Delete || c.Scope > WholeRow:
		return invalid("there is no such kind or scope")
	case len(c.Row) == 0 || len(c.Row) > MaxRowBytes:
		return invalid("the row key has %d bytes, and must have 1 to %d", len(c.Row), MaxRowBytes)
	case c.Scope != NamedColumns && (c.Kind == Put || c.Kind == Increment):
		return invalid("only a get or a delete covers a whole row or family")
	case c.Scope == WholeRow && c.Family != "", c.Scope != NamedColumns && len(c.Columns) > 0:
		return invalid("the %s names a family or columns, but its scope is wider", c.Kind)
	case c.Scope != WholeRow && (c.Family == "" || len(c.Family) > MaxFamilyBytes):
		return invalid("the family has %d bytes, and must have 1 to %d", len(c.Family), MaxFamilyBytes)
	case c.Scope == NamedColumns && len(c.Columns) == 0:
		return invalid("the %s names no column", c.Kind)
	case c.Kind == Increment && len(c.Columns) != 1:
		return invalid("an increment takes one column")
	case c.Timestamp != nil && (*c.Timestamp < 0 || c.Kind == Get || c.Kind == Increment):
		return invalid("only a put or a delete takes a timestamp, and it cannot be negative")
	}
	return nil
}

func checkTable(name string) error {
	if name == "" || len(name) > 255 || strings.ContainsFunc(name, func(r rune) bool { return r == ',' || r <= ' ' }) {
		return invalid("%.300q is not the name of a table", name)
	}
	return nil
}
