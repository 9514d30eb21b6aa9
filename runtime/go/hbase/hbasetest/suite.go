package hbasetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/runtime/go/hbase"
)

// Run tests an HBase through a client. The table is empty, has the families f and g, and keeps three versions or more.
// On a real one it should be split at "scan/25", "scan/50" and "scan/75".
func Run(t *testing.T, client *hbase.Client, table string) {
	for name, test := range map[string]func(suite){
		"Cells": suite.cells, "Versions": suite.versions, "Deletes": suite.deletes, "Increments": suite.increments, "RowOrder": suite.rowOrder,
		"Refusals": suite.refusals, "Extremes": suite.extremes, "Scans": suite.scans, "State": suite.state, "Replays": suite.replays,
	} {
		t.Run(name, func(t *testing.T) { test(suite{t, t.Context(), client, table}) })
	}
}

type suite struct {
	*testing.T
	ctx    context.Context
	client *hbase.Client
	table  string
}

// call takes its columns as qualifier=value.
func (s suite) call(kind hbase.Kind, row, family string, columns ...string) hbase.Call {
	call := hbase.Call{Kind: kind, Table: s.table, Row: []byte(row), Family: family}
	for _, column := range columns {
		qualifier, value, _ := strings.Cut(column, "=")
		call.Columns = append(call.Columns, hbase.Column{Qualifier: []byte(qualifier), Value: []byte(value)})
	}
	return call
}

func (s suite) wide(kind hbase.Kind, row, family string) hbase.Call {
	call := s.call(kind, row, family)
	if call.Scope = hbase.WholeFamily; family == "" {
		call.Scope = hbase.WholeRow
	}
	return call
}

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) equal(want, got any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("(-want +got):\n%.2000s", diff)
	}
}

func (s suite) do(calls ...hbase.Call) []hbase.Result {
	s.Helper()
	var futures []*hbase.Future
	for _, call := range calls {
		futures = append(futures, s.client.Submit(s.ctx, call))
	}
	results, err := hbase.WaitAll(s.ctx, futures)
	s.must(err)
	return results
}

func show(cells []hbase.Cell) string {
	var shown []string
	for _, cell := range cells {
		shown = append(shown, fmt.Sprintf("%s:%s=%s", cell.Family, cell.Qualifier, cell.Value))
	}
	return strings.Join(shown, " ")
}

func (s suite) reads(want string, get hbase.Call) {
	s.Helper()
	s.equal(want, show(s.do(get)[0].Cells))
}

func (s suite) cells() {
	s.do(s.call(hbase.Put, "cells", "f", "b=2", "a=1", "=bare", "empty="), s.call(hbase.Put, "cells", "g", "a=3"))
	s.reads("f:=bare f:a=1 f:b=2 f:empty= g:a=3", s.wide(hbase.Get, "cells", ""))
	s.reads("g:a=3", s.wide(hbase.Get, "cells", "g"))
	s.reads("f:a=1 f:b=2", s.call(hbase.Get, "cells", "f", "b", "a", "absent"))
	s.reads("f:=bare", s.call(hbase.Get, "cells", "f", ""))
	s.reads("", s.wide(hbase.Get, "absent", ""))
	qualified := s.call(hbase.Get, "cells", "g", "a")
	qualified.Table = "default:" + s.table
	s.reads("g:a=3", qualified)
}

func (s suite) versions() {
	at := func(timestamp int64, call hbase.Call) hbase.Call {
		call.Timestamp = &timestamp
		return call
	}
	s.do(at(20, s.call(hbase.Put, "versions", "f", "a=new")), at(0, s.call(hbase.Put, "versions", "f", "a=first")), at(10, s.call(hbase.Put, "versions", "f", "a=old")))
	get := s.call(hbase.Get, "versions", "f", "a")
	s.equal(int64(20), s.do(get)[0].Cells[0].Timestamp)
	get.Versions = 3
	s.reads("f:a=new f:a=old f:a=first", get)
	s.do(at(10, s.call(hbase.Delete, "versions", "f", "a")))
	s.reads("f:a=new", get)
}

func (s suite) deletes() {
	whole := s.wide(hbase.Get, "deletes", "")
	s.do(s.call(hbase.Put, "deletes", "f", "=0", "a=1", "b=2", "c=3"), s.call(hbase.Put, "deletes", "g", "a=4"))
	for _, family := range []string{"f", ""} {
		if _, err := s.client.Do(s.ctx, s.call(hbase.Delete, "deletes", family)); !errors.Is(err, hbase.ErrInvalid) {
			s.Errorf("a delete of no columns: %v", err)
		}
	}
	s.do(s.call(hbase.Delete, "deletes", "f", ""))
	s.reads("f:a=1 f:b=2 f:c=3 g:a=4", whole)
	s.do(s.call(hbase.Delete, "deletes", "f", "a", "b"))
	s.reads("f:c=3 g:a=4", whole)
	s.do(s.wide(hbase.Delete, "deletes", "f"))
	s.reads("g:a=4", whole)
	s.do(s.wide(hbase.Delete, "deletes", ""))
	s.reads("", whole)
}

func (s suite) increments() {
	var calls []hbase.Call
	for i := range 200 {
		calls = append(calls, s.call(hbase.Increment, "count"+strconv.Itoa(i%10), "f", "n"))
		calls[i].Amount = -3
	}
	for i, result := range s.do(calls...) {
		s.equal(int64(-3*(i/10+1)), result.Count)
	}
}

func (s suite) rowOrder() {
	var calls []hbase.Call
	for i := range 100 {
		calls = append(calls, s.wide(hbase.Delete, "order", ""), s.call(hbase.Put, "order", "f", "a="+strconv.Itoa(i)), s.wide(hbase.Get, "order", ""))
	}
	for i, results := 0, s.do(calls...); i < 100; i++ {
		s.equal("f:a="+strconv.Itoa(i), show(results[3*i+2].Cells))
	}
}

func (s suite) refusals() {
	s.do(s.call(hbase.Put, "refused text", "f", "n=abc"))
	elsewhere := s.call(hbase.Get, "refused", "f", "a")
	elsewhere.Table = "no_such_table"
	bad := []hbase.Call{elsewhere, s.call(hbase.Put, "refused put", "x", "a=1"), s.call(hbase.Get, "refused get", "x", "a"), s.call(hbase.Increment, "refused text", "f", "n")}
	var good, refused []*hbase.Future
	for i := range 40 {
		good = append(good, s.client.Submit(s.ctx, s.call(hbase.Put, "refused "+strconv.Itoa(i), "f", "a=1")))
		refused = append(refused, s.client.Submit(s.ctx, bad[i%len(bad)]))
	}
	_, err := hbase.WaitAll(s.ctx, good)
	s.must(err)
	for _, future := range refused {
		if _, err := future.Wait(s.ctx); !errors.Is(err, hbase.ErrRefused) || errors.Is(err, hbase.ErrUnknown) {
			s.Errorf("want a refusal, got %v", err)
		}
	}
	for _, scan := range []hbase.Scan{{Table: "no_such_table"}, {Table: s.table, Family: "x"}} {
		if _, err := s.client.Page(s.ctx, scan); !errors.Is(err, hbase.ErrRefused) {
			s.Errorf("want a refusal, got %v", err)
		}
	}
}

func (s suite) extremes() {
	longest, large := strings.Repeat("x", hbase.MaxRowBytes), strings.Repeat("v", 9<<20)
	s.do(s.call(hbase.Put, longest, "f", "a=1"), s.call(hbase.Put, "x large", "f", "a="+large, "b=2"))
	s.reads("f:a=1", s.wide(hbase.Get, longest, ""))
	var sizes []int
	for found, err := range s.client.Scan(s.ctx, hbase.Scan{Table: s.table, Prefix: []byte("x")}) {
		s.must(err)
		sizes = append(sizes, len(found), len(found[0].Value))
	}
	s.equal([]int{2, len(large), 1, 1}, sizes)
	for _, call := range []hbase.Call{
		s.call(hbase.Put, longest+"x", "f", "a=1"), s.call(hbase.Put, "", "f", "a=1"),
		s.call(hbase.Put, "x", strings.Repeat("f", 128), "a=1"), s.call(hbase.Put, "x", "f", "a="+large+large),
	} {
		if _, err := s.client.Do(s.ctx, call); !errors.Is(err, hbase.ErrInvalid) {
			s.Errorf("want ErrInvalid, got %v", err)
		}
	}
}

func (s suite) keys(scan hbase.Scan) []string {
	s.Helper()
	scan.Table = s.table
	keys := []string{}
	for found, err := range s.client.Scan(s.ctx, scan) {
		s.must(err)
		if key := string(found.Key()); strings.HasPrefix(key, "scan") {
			keys = append(keys, key)
		}
	}
	return keys
}

func (s suite) scans() {
	all := []string{"scan/49\xff\xff", "scan/50\x00"}
	for i := range 100 {
		all = append(all, fmt.Sprintf("scan/%02d", i))
	}
	slices.Sort(all)
	for _, key := range all {
		s.do(s.call(hbase.Put, key, "g", "scanned=1", "other=2"))
	}
	bounds := [][]byte{nil, []byte("scan/25"), []byte("scan/40"), []byte("scan/50\x00"), []byte("scan/75")}
	for _, scan := range everyScan(bounds) {
		want := slices.DeleteFunc(slices.Clone(all), func(key string) bool {
			return key < string(scan.From) || scan.To != nil && key >= string(scan.To) || !strings.HasPrefix(key, string(scan.Prefix))
		})
		if scan.Reverse {
			slices.Reverse(want)
		}
		s.equal(want, s.keys(scan))
		if half := len(want) / 2; half > 0 {
			scan.After = []byte(want[half])
			s.equal(want[half+1:], s.keys(scan))
		}
	}
	rows, err := s.client.Page(s.ctx, hbase.Scan{Table: s.table, Family: "g", Qualifiers: [][]byte{[]byte("scanned")}})
	s.must(err)
	s.equal("g:scanned=1", show(rows[0]))
}

func everyScan(bounds [][]byte) (scans []hbase.Scan) {
	for _, from := range bounds {
		for _, to := range bounds {
			for variant := range 4 {
				scan := hbase.Scan{From: from, To: to, Reverse: variant&1 != 0, Family: "g", PageRows: 13}
				if variant&2 != 0 {
					scan.Prefix = []byte("scan/4")
				}
				if to == nil || bytes.Compare(from, to) <= 0 {
					scans = append(scans, scan)
				}
			}
		}
	}
	return scans
}

func (s suite) state() {
	get := hbase.Mapper{Kind: hbase.Get, Table: hbase.Const(s.table), Row: hbase.Field("user"), Family: hbase.Const("f"), Qualifier: hbase.Const("city")}
	put := get
	put.Kind, put.Value = hbase.Put, hbase.Field("city")
	state := hbase.State{Client: s.client, Puts: []*hbase.Mapper{&put}, Get: &get}
	for range 2 {
		s.must(state.Update(s.ctx, hbase.Fields{"user": "ann", "city": "Oslo"}, hbase.Fields{"user": "ann", "city": "Nîmes"}))
	}
	results, err := state.Query(s.ctx, hbase.Fields{"user": "ann"}, hbase.Fields{"user": "nobody"})
	s.must(err)
	s.equal([]string{"f:city=Nîmes", ""}, []string{show(results[0].Cells), show(results[1].Cells)})
}

// replays gives each attempt a new MapState, as after a crash.
func (s suite) replays() {
	for mode, want := range map[hbase.Mode]string{hbase.Opaque: "[3,30,20]", hbase.Transactional: "[3,30]", hbase.NonTransactional: "60"} {
		for _, txid := range []int64{1, 1, 2, 3, 3, 3} {
			state := hbase.NewMapState[int](s.client, hbase.MapOptions{Mode: mode, Table: s.table, Family: "f", Qualifier: mode.String()})
			state.Begin(txid)
			_, err := state.Update(s.ctx, []string{"replays"}, func(_ string, old int, _ bool) (int, error) { return old + 10, nil })
			s.must(errors.Join(err, state.Commit(s.ctx)))
		}
		s.reads("f:"+mode.String()+"="+want, s.call(hbase.Get, "replays", "f", mode.String()))
	}
}
