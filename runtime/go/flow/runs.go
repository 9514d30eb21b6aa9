package flow

import (
	"container/heap"
	"slices"
)

// A run is neighbouring records of one block. It is all that a queue keeps in memory for them.
type run struct {
	block       uint64
	rank        string
	due, oldest int64
	from, to    uint16
}

// extend appends next, as part of the last run if it continues that.
func extend(runs []run, next run) []run {
	if n := len(runs); n > 0 {
		if last := &runs[n-1]; last.block == next.block && last.to == next.from && last.due == next.due {
			last.to, last.oldest = next.to, min(last.oldest, next.oldest)
			return runs
		}
	}
	return append(runs, next)
}

// A runHeap yields runs by due time, then rank, then age. Runs that are ready have no due time.
type runHeap []run

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)   { *h = append(*h, r.(run)) }

func (h runHeap) Less(i, j int) bool {
	switch a, b := &h[i], &h[j]; {
	case a.due != b.due:
		return a.due < b.due
	case a.rank != b.rank:
		return a.rank < b.rank
	case a.block != b.block:
		return a.block < b.block
	default:
		return a.from < b.from
	}
}

// Pop drops the last run, and gives back memory as the heap shrinks. Callers read the top before they pop.
func (h *runHeap) Pop() any {
	n := len(*h) - 1
	(*h)[n] = run{}
	if *h = (*h)[:n]; cap(*h) > 1024 && n < cap(*h)/4 {
		*h = slices.Clone(*h)
	}
	return nil
}

func (h *runHeap) push(r run) {
	*h = append(*h, r)
	heap.Fix(h, len(*h)-1)
}

// extract removes the runs that are chosen, and appends them to into.
func (h *runHeap) extract(into []run, chosen func(run) bool) []run {
	before := len(into)
	*h = slices.DeleteFunc(*h, func(r run) bool {
		if !chosen(r) {
			return false
		}
		into = append(into, r)
		return true
	})
	if len(into) > before {
		heap.Init(h)
	}
	return into
}
