package hbase

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
)

// A Scan selects rows. It holds nothing on the server between pages, so it has no lease to lose.
type Scan struct {
	Table string
	// From and To select the keys from From up to but not including To, in either direction. Prefix narrows them.
	From, To, Prefix []byte
	Reverse          bool
	// After resumes a scan: it is the key of the last row that was delivered.
	After []byte
	// Family and Qualifiers narrow the columns, if set.
	Family     string
	Qualifiers [][]byte
	// Versions is the most of each column, by default 1. PageRows is the most rows in one request, by default 1,000.
	Versions, PageRows int
}

// Scan yields each row once, in order. An error ends it, and it can be resumed with [Scan.After].
func (c *Client) Scan(ctx context.Context, scan Scan) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for scan := scan; ; {
			rows, err := c.Page(ctx, scan)
			if err != nil {
				yield(nil, err)
			}
			if len(rows) == 0 {
				return
			}
			scan.After = bytes.Clone(rows[len(rows)-1].Key())
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// Page returns the next rows of a scan, and none only at its end.
func (c *Client) Page(ctx context.Context, scan Scan) ([]Row, error) {
	if err := scan.check(); err != nil {
		return nil, err
	}
	remaining, ok := scan.remaining()
	if !ok {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout, ErrTimeout)
	defer cancel()
	rows, err := c.backend.Page(ctx, remaining)
	if err != nil {
		return nil, fmt.Errorf("scan of %q: %w", scan.Table, cmp.Or(context.Cause(ctx), err))
	}
	return rows, nil
}

func (s *Scan) check() error {
	switch {
	case max(len(s.From), len(s.To), len(s.Prefix), len(s.After)) > MaxRowBytes:
		return invalid("a bound of the scan is longer than %d bytes", MaxRowBytes)
	case len(s.To) > 0 && bytes.Compare(s.From, s.To) > 0:
		return invalid("the scan starts after its end; a reverse scan too is given its lower key first")
	case len(s.Qualifiers) > 0 && s.Family == "":
		return invalid("the scan has qualifiers but no family")
	}
	return checkTable(s.Table)
}

func (s *Scan) remaining() (r Range, nonEmpty bool) {
	r = Range{plainTable(s.Table), s.From, s.To, s.Family, s.Qualifiers, s.Reverse, max(s.Versions, 1), cmp.Or(max(s.PageRows, 0), 1000)}
	r.narrow(s.Prefix, pastPrefix(s.Prefix))
	switch {
	case len(s.After) == 0:
	case s.Reverse:
		r.narrow(nil, s.After)
	case len(s.After) < MaxRowBytes:
		r.narrow(append(bytes.Clone(s.After), 0), nil)
	case pastPrefix(s.After) == nil:
		return r, false
	default:
		r.narrow(pastPrefix(s.After), nil)
	}
	return r, !r.empty()
}

func (r *Range) narrow(low, high []byte) {
	if bytes.Compare(low, r.Low) > 0 {
		r.Low = low
	}
	if len(high) > 0 && (len(r.High) == 0 || bytes.Compare(high, r.High) < 0) {
		r.High = high
	}
}

func (r *Range) empty() bool { return len(r.High) > 0 && bytes.Compare(r.Low, r.High) >= 0 }

// pastPrefix returns the first key after all that start with prefix, or nil if there is none.
func pastPrefix(prefix []byte) []byte {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] != 0xff {
			return append(bytes.Clone(prefix[:i]), prefix[i]+1)
		}
	}
	return nil
}
