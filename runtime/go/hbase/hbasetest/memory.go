// Package hbasetest has an HBase in memory, and the suite of tests that it and the real one both pass.
package hbasetest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ffgen/ffgen/runtime/go/hbase"
)

// Memory is an [hbase.Backend] that keeps every version of its cells. Its zero value has no tables.
// Unlike HBase it leaves no marker of a delete, which there also hides later puts with older timestamps.
type Memory struct {
	mu     sync.Mutex
	tables map[string]*table
	hook   Hook
	clock  int64
}

// A Hook stands between a call and the store. It may wait, call apply or not, and return any error.
type Hook func(call *hbase.Call, apply func() error) error

type table struct {
	families []string
	rows     map[string][]hbase.Cell // in HBase's order
}

// CreateTable adds an empty table.
func (m *Memory) CreateTable(name string, families ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tables == nil {
		m.tables = map[string]*table{}
	}
	m.tables[name] = &table{families, map[string][]hbase.Cell{}}
}

// Intercept sets the hook for later calls, or removes it with nil.
func (m *Memory) Intercept(hook Hook) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hook = hook
}

// Close implements [hbase.Backend]. The data stays for the next client.
func (*Memory) Close() {}

// Execute implements [hbase.Backend]. It goes from last to first, since a batch promises no order.
func (m *Memory) Execute(ops []*hbase.Op, done func([]*hbase.Op)) {
	m.mu.Lock()
	hook := m.hook
	m.mu.Unlock()
	for _, op := range slices.Backward(ops) {
		switch {
		case !op.Claim():
		case hook == nil:
			op.Err = m.apply(op)
		default:
			op.Err = hook(&op.Call, func() error { return m.apply(op) })
		}
	}
	done(ops)
}

func (m *Memory) find(name, family string) (*table, error) {
	t := m.tables[name]
	if t == nil {
		return nil, fmt.Errorf("%w: there is no such table", hbase.ErrRefused)
	} else if family != "" && !slices.Contains(t.families, family) {
		return nil, fmt.Errorf("%w: column family %s does not exist", hbase.ErrRefused, family)
	}
	return t, nil
}

func (m *Memory) apply(op *hbase.Op) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	t, err := m.find(op.Table, op.Family)
	if err != nil {
		return err
	}
	m.clock = max(m.clock, time.Now().UnixMilli())
	timestamp := *cmp.Or(op.Timestamp, &m.clock)
	var qualifiers [][]byte
	for _, column := range op.Columns {
		qualifiers = append(qualifiers, column.Qualifier)
	}
	row, chosen := t.rows[string(op.Row)], selector(op.Family, qualifiers)
	switch op.Kind {
	case hbase.Get:
		op.Result.Cells = read(row, chosen, max(op.Versions, 1))
		return nil
	case hbase.Delete:
		row = slices.DeleteFunc(row, func(cell hbase.Cell) bool { return chosen(cell) && cell.Timestamp <= timestamp })
	case hbase.Put:
		for _, column := range op.Columns {
			row = insert(row, op, column, timestamp)
		}
	case hbase.Increment:
		op.Result.Count = op.Amount
		for _, old := range read(row, chosen, 1) {
			if len(old.Value) != 8 {
				return fmt.Errorf("%w: the cell is not a long", hbase.ErrRefused)
			}
			op.Result.Count, timestamp = op.Amount+int64(binary.BigEndian.Uint64(old.Value)), max(timestamp, old.Timestamp)
		}
		row = insert(row, op, hbase.Column{Qualifier: qualifiers[0], Value: binary.BigEndian.AppendUint64(nil, uint64(op.Result.Count))}, timestamp)
	}
	t.rows[string(op.Row)] = row
	return nil
}

func selector(family string, qualifiers [][]byte) func(hbase.Cell) bool {
	return func(cell hbase.Cell) bool {
		named := len(qualifiers) == 0 || slices.ContainsFunc(qualifiers, func(q []byte) bool { return bytes.Equal(q, cell.Qualifier) })
		return family == "" || family == string(cell.Family) && named
	}
}

func compareColumns(a, b hbase.Cell) int {
	return cmp.Or(bytes.Compare(a.Family, b.Family), bytes.Compare(a.Qualifier, b.Qualifier))
}

func copyOf(c hbase.Cell) hbase.Cell {
	c.Row, c.Family, c.Qualifier, c.Value = bytes.Clone(c.Row), bytes.Clone(c.Family), append([]byte{}, c.Qualifier...), append([]byte{}, c.Value...)
	return c
}

func insert(row []hbase.Cell, op *hbase.Op, column hbase.Column, timestamp int64) []hbase.Cell {
	cell := copyOf(hbase.Cell{Row: op.Row, Family: []byte(op.Family), Qualifier: column.Qualifier, Value: column.Value, Timestamp: timestamp})
	i, found := slices.BinarySearchFunc(row, cell, func(a, b hbase.Cell) int {
		return cmp.Or(compareColumns(a, b), cmp.Compare(b.Timestamp, a.Timestamp))
	})
	if found {
		row[i] = cell
		return row
	}
	return slices.Insert(row, i, cell)
}

func read(row []hbase.Cell, chosen func(hbase.Cell) bool, versions int) (cells []hbase.Cell) {
	for i, cell := range row {
		if chosen(cell) && (i < versions || compareColumns(row[i-versions], cell) != 0) {
			cells = append(cells, copyOf(cell))
		}
	}
	return cells
}

// Page implements [hbase.Backend].
func (m *Memory) Page(_ context.Context, r hbase.Range) (rows []hbase.Row, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t, err := m.find(r.Table, r.Family)
	if err != nil {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(t.rows))
	if r.Reverse {
		slices.Reverse(keys)
	}
	for _, key := range keys {
		if len(rows) < r.Limit && key >= string(r.Low) && (len(r.High) == 0 || key < string(r.High)) {
			if cells := read(t.rows[key], selector(r.Family, r.Qualifiers), r.Versions); len(cells) > 0 {
				rows = append(rows, cells)
			}
		}
	}
	return rows, nil
}
