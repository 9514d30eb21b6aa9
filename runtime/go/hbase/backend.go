package hbase

import (
	"context"
	"sync/atomic"
	"time"
)

// A Backend carries checked calls to HBase, or to a double of it. It is safe for concurrent use.
type Backend interface {
	// Execute sets the Result or Err of each op and passes it to done, in as many groups as it likes, from any goroutine.
	// No two ops have the same row. It gives up at the last of their deadlines.
	Execute(ops []*Op, done func([]*Op))
	// Page returns the first whole rows of a range, and none only if the range has none.
	Page(context.Context, Range) ([]Row, error)
	Close()
}

// An Op is a call on its way through a [Backend].
type Op struct {
	Call
	Deadline time.Time
	Result   Result
	Err      error

	stage  atomic.Int32
	future *Future
}

const (
	unsent = iota
	sent
	abandoned
)

// Claim must come before each sending of an op. It returns false once the caller has been told of a failure.
func (op *Op) Claim() bool { return op.stage.CompareAndSwap(unsent, sent) || op.stage.Load() == sent }

// A Range is the rows from Low up to but not including High. An empty bound is open.
type Range struct {
	Table     string
	Low, High []byte
	// Family and Qualifiers narrow the columns, if set.
	Family     string
	Qualifiers [][]byte
	Reverse    bool
	// Versions is the most of each column, and Limit the most rows.
	Versions, Limit int
}

// A Row is the cells of one row, of which there is at least one.
type Row []Cell

// Key returns the row key.
func (r Row) Key() []byte { return r[0].Row }
