package hbase_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/hbase"
)

func newCounts(client *hbase.Client, mode hbase.Mode, cache int) *hbase.MapState[int] {
	return hbase.NewMapState[int](client, hbase.MapOptions{Mode: mode, Table: "t", Family: "f", Qualifier: "n", CacheSize: cache})
}

func add(t *testing.T, state *hbase.MapState[int], words map[string]int) error {
	_, err := state.Update(t.Context(), slices.Collect(maps.Keys(words)), func(word string, old int, _ bool) (int, error) { return old + words[word], nil })
	return err
}

func expectCounts(t *testing.T, state *hbase.MapState[int], want map[string]int, others ...string) {
	t.Helper()
	if got, err := state.Get(t.Context(), append(others, slices.Collect(maps.Keys(want))...)...); err != nil || !maps.Equal(got, want) {
		t.Errorf("want %v, got %v, %v", want, got, err)
	}
}

func TestCountsStayExactThroughFaults(t *testing.T) {
	for _, mode := range []hbase.Mode{hbase.Opaque, hbase.Transactional} {
		for _, cache := range []int{-1, 3, 0} {
			client, memory := open(t, hbase.Options{})
			random, faults := rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewPCG(3, 4))
			var mu sync.Mutex
			memory.Intercept(func(_ *hbase.Call, apply func() error) error {
				mu.Lock()
				defer mu.Unlock()
				switch faults.IntN(20) {
				case 0:
					return hbase.ErrTimeout
				case 1:
					return errors.Join(apply(), hbase.ErrUnknown)
				}
				return apply()
			})
			state, want := newCounts(client, mode, cache), map[string]int{}
			for txid := range int64(200) {
				words := map[string]int{}
				for range 5 {
					word := strconv.Itoa(random.IntN(8))
					words[word]++
					want[word]++
				}
				for done := false; !done; {
					if random.IntN(5) == 0 {
						state = newCounts(client, mode, cache)
					}
					state.Begin(txid + 1)
					done = add(t, state, words) == nil && state.Commit(t.Context()) == nil && random.IntN(4) > 0
				}
			}
			memory.Intercept(nil)
			expectCounts(t, newCounts(client, mode, cache), want)
		}
	}
}

func TestOpaqueReplayMayHoldOtherRecords(t *testing.T) {
	client, _ := open(t, hbase.Options{})
	state := newCounts(client, hbase.Opaque, 0)
	state.Begin(1)
	err := errors.Join(add(t, state, map[string]int{"a": 1, "b": 1}), state.Commit(t.Context()))
	state.Begin(2)
	err = errors.Join(err, add(t, state, map[string]int{"a": 10, "b": 10, "c": 10}))
	state.Begin(2)
	expectCounts(t, state, map[string]int{"a": 1, "b": 1}, "c")
	if err = errors.Join(err, add(t, state, map[string]int{"a": 2}), add(t, state, map[string]int{"a": 3}), state.Commit(t.Context())); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, newCounts(client, hbase.Opaque, 0), map[string]int{"a": 6, "b": 1}, "c")
}

func TestEarlierBatchIsRefused(t *testing.T) {
	for _, mode := range []hbase.Mode{hbase.Opaque, hbase.Transactional} {
		client, _ := open(t, hbase.Options{})
		for txid := int64(5); txid >= 4; txid-- {
			state := newCounts(client, mode, 0)
			state.Begin(txid)
			if err := state.Put(t.Context(), map[string]int{"a": 1}); (err == nil) != (txid == 5) {
				t.Errorf("%s batch %d: %v", mode, txid, err)
			}
		}
	}
}

func TestCacheSparesReadsButHidesNoFailure(t *testing.T) {
	client, memory := open(t, hbase.Options{})
	state := newCounts(client, hbase.NonTransactional, 2)
	if err := add(t, state, map[string]int{"a": 1}); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, state, map[string]int{"a": 1}, "absent")
	memory.Intercept(func(*hbase.Call, func() error) error { return hbase.ErrTimeout })
	expectCounts(t, state, map[string]int{"a": 1}, "absent")
	if _, err := state.Get(t.Context(), "unread"); !errors.Is(err, hbase.ErrTimeout) {
		t.Fatal(err)
	}
}

func TestKeys(t *testing.T) {
	if got := hbase.TridentKey("a", nil, 1.0, 2); got != "anull1.02" {
		t.Error(got)
	}
	if hbase.DelimitedKey(`a\`, "b") == hbase.DelimitedKey("a|b") || hbase.DelimitedKey("ab", "c") == hbase.DelimitedKey("a", "bc") {
		t.Error("two groups share a row")
	}
}

func FuzzStoredLayout(f *testing.F) {
	for _, cell := range []string{`42`, `[7,42]`, `[7,"a\/b",null]`, `[null,1]`} {
		f.Add([]byte(cell))
	}
	f.Fuzz(func(t *testing.T, cell []byte) {
		for mode := range hbase.NonTransactional + 1 {
			if stored, err := mode.Decode(cell); err == nil {
				if again, err := mode.Decode(mode.Encode(stored)); err != nil || string(mode.Encode(again)) != string(mode.Encode(stored)) {
					t.Errorf("%s: %q became %q, %v", mode, cell, mode.Encode(again), err)
				}
			}
		}
	})
}
