package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// blockWeight ends a block early, so that one FlowFile in a queue keeps little else alive.
const blockWeight = 1 << 20

// scratch holds what a commit works with, and is reused by the next.
type scratch struct {
	commit  store.Commit
	changes []change
	targets []*queue // the queue of each added block
	events  eventScratch
}

// A change is what one commit does to one queue.
type change struct {
	queue    *queue
	arrivals []arrival
	taken    tally
	lastSpan int // counted from 1
}

type arrival struct {
	record *store.Record
	delay  time.Duration
	rank   string
}

// Commit makes the session's changes visible, and returns once the store has them safe: only then may a
// source acknowledge or delete what it read. If it fails, the session is rolled back.
func (s *Session) Commit() error {
	err := s.commit()
	if _, refused := errors.AsType[storeError](err); refused {
		s.Rollback(false)
	} else if err != nil {
		s.Rollback(true)
	}
	return err
}

// A storeError is no fault of the FlowFiles, so it earns them no penalty.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

func (s *Session) commit() error {
	if s.streams > 0 {
		return errors.New("commit while content is being read or written")
	}
	if s.postponed || s.host.retries {
		s.unwind()
	}
	if err := s.unfinished(s.files); err != nil {
		return err
	}
	if len(s.files) == 0 && len(s.state) == 0 {
		s.end()
		return nil
	}
	at, commit := now(), &s.scratch.commit
	s.distribute()
	s.formBlocks(at)
	commit.Provenance = s.appendEvents(commit.Provenance[:0], at)
	commit.Processor, commit.State, commit.Spool = s.host.node.Name, s.state, s.spool
	if len(commit.Added) > 0 || len(commit.Taken) > 0 || len(commit.State) > 0 || len(commit.Provenance) > 0 {
		if err := s.host.flow.store.Commit(commit); err != nil {
			if errors.Is(err, store.ErrFailed) {
				s.host.flow.abort(err)
			}
			return storeError{err}
		}
	}
	s.publish(at)
	s.end()
	return nil
}

func (s *Session) unfinished(files []*FlowFile) error {
	for _, f := range files {
		if f.fate == undecided && s.err == nil && !s.descendsFromPostponed(f) {
			return fmt.Errorf("FlowFile %s was neither transferred nor removed", f.UUID())
		}
	}
	return s.err
}

func (s *Session) descendsFromPostponed(f *FlowFile) bool {
	return f.fate == returned || slices.ContainsFunc(s.parents(f), s.descendsFromPostponed)
}

// distribute works out what leaves and joins each queue. Each further connection of a relationship gets a clone.
func (s *Session) distribute() {
	for _, f := range s.files {
		if f.fate == undone || f.fate == returned {
			continue
		}
		if f.origin != nil {
			s.markTaken(f)
		}
		switch f.fate {
		case requeued:
			s.enqueue(f.queue, f)
		case transferred:
			for i, q := range f.route.queues {
				if i == 0 {
					s.enqueue(q, f)
					continue
				}
				clone := s.Clone(f)
				clone.fate, clone.route, clone.delay = transferred, f.route, f.delay
				clone.record.Entered = f.record.Entered
				s.enqueue(q, clone)
			}
		}
	}
}

func (s *Session) change(q *queue) *change {
	changes := s.scratch.changes
	for i := range changes {
		if changes[i].queue == q {
			return &changes[i]
		}
	}
	s.scratch.changes = append(changes, change{queue: q})
	return &s.scratch.changes[len(changes)]
}

func (s *Session) markTaken(f *FlowFile) {
	change, spans := s.change(f.queue), &s.scratch.commit.Taken
	index, size := int(f.index), f.origin.Size()
	change.taken.count++
	change.taken.bytes += size
	if change.lastSpan > 0 {
		if last := &(*spans)[change.lastSpan-1]; last.Block == f.block && last.To == index {
			last.To++
			last.Bytes += size
			return
		}
	}
	*spans = append(*spans, store.Span{Block: f.block, From: index, To: index + 1, Bytes: size})
	change.lastSpan = len(*spans)
}

func (s *Session) enqueue(q *queue, f *FlowFile) {
	change := s.change(q)
	change.arrivals = append(change.arrivals, arrival{f.record, f.delay, rank(q.prioritizers, f.record)})
}

func (s *Session) formBlocks(at int64) {
	turn := func(a, b arrival) int {
		if a.delay != b.delay {
			return cmp.Compare(a.delay, b.delay)
		}
		return cmp.Compare(a.rank, b.rank)
	}
	for _, change := range s.scratch.changes {
		arrivals, q := change.arrivals, change.queue
		if !slices.IsSortedFunc(arrivals, turn) {
			slices.SortStableFunc(arrivals, turn)
		}
		for len(arrivals) > 0 {
			first, n := arrivals[0], 1
			for weight := weigh(first.record); n < min(len(arrivals), store.MaxBlockRecords) && weight < blockWeight && turn(first, arrivals[n]) == 0; n++ {
				weight += weigh(arrivals[n].record)
			}
			block := store.Block{
				Header:  store.Header{Queue: q.name, Rank: first.rank, Order: q.order, Due: dueAfter(at, first.delay)},
				Records: make([]*store.Record, 0, n),
			}
			for _, arrival := range arrivals[:n] {
				block.Add(arrival.record)
			}
			s.scratch.commit.Added = append(s.scratch.commit.Added, block)
			s.scratch.targets = append(s.scratch.targets, q)
			arrivals = arrivals[n:]
		}
	}
}

func weigh(record *store.Record) int64 {
	weight := 0
	for key, value := range record.Attributes.All() {
		weight += len(key) + len(value)
	}
	return int64(weight) + record.Size()
}

func dueAfter(at int64, delay time.Duration) int64 {
	if delay <= 0 {
		return 0
	}
	return at + min(int64(delay), never-at)
}

// publish adds to queues before it takes from any, so that a flow with work left never looks empty.
func (s *Session) publish(at int64) {
	host, commit := s.host, &s.scratch.commit
	if len(s.state) > 0 {
		host.stateMu.Lock()
		host.state = store.MergeState(host.state, s.state)
		host.stateMu.Unlock()
	}
	var in, out int64
	for _, f := range s.files {
		if f.fate == transferred {
			out++
		}
		if f.origin != nil && (f.fate == transferred || f.fate == removed) {
			in++
		}
	}
	host.counts.in.Add(in)
	host.counts.out.Add(out)
	for i, q := range s.scratch.targets {
		q.add(&commit.Added[i].Header, s.hold)
	}
	for _, change := range s.scratch.changes {
		if len(change.arrivals) > 0 {
			change.queue.announce()
		}
	}
	host.flow.commits.Add(1)
	host.counts.commits.Add(1)
	if s.postponed {
		s.putBack(at, func(f *FlowFile) bool { return f.fate == returned })
	}
	for _, change := range s.scratch.changes {
		if change.taken.count > 0 {
			change.queue.release(change.taken)
		}
	}
}

// Rollback returns the inputs to their queues as they arrived, and discards all else that the session did.
func (s *Session) Rollback(penalize bool) {
	isInput := func(f *FlowFile) bool { return f.origin != nil && f.fate != undone }
	for _, f := range s.files {
		if f.fate != returned {
			f.delay = 0
			if penalize {
				f.delay = s.host.node.Penalty
			}
		}
	}
	s.putBack(now(), isInput)
	s.end()
}

func (s *Session) putBack(at int64, chosen func(*FlowFile) bool) {
	runs := map[*queue][]run{}
	for _, f := range s.files {
		if chosen(f) {
			r := f.place()
			r.due = dueAfter(at, f.delay)
			runs[f.queue] = extend(runs[f.queue], r)
		}
	}
	for q, runs := range runs {
		q.putBack(runs)
	}
}

func (s *Session) end() {
	touched := len(s.files) > 0
	for _, f := range s.files {
		f.session, f.owned = nil, false
	}
	if s.spool != nil {
		s.spool.Discard()
	}
	s.files, s.notes = emptied(s.files), emptied(s.notes)
	s.unparked = loadedBlock{}
	s.slab, s.joins, s.state, s.err, s.postponed = nil, nil, nil, nil, false

	scratch := &s.scratch
	for i, old := range scratch.changes {
		scratch.changes[i] = change{queue: old.queue, arrivals: emptied(old.arrivals)}
	}
	scratch.targets = emptied(scratch.targets)
	scratch.commit = store.Commit{
		Added: emptied(scratch.commit.Added), Taken: emptied(scratch.commit.Taken), Provenance: scratch.commit.Provenance[:0],
	}
	if cap(scratch.commit.Provenance) > 2<<20 {
		scratch.commit.Provenance = nil
	}
	if touched {
		s.host.flow.changed.fire()
	}
}

// emptied keeps a slice's memory for the next commit, unless an unusual one made it huge.
func emptied[T any](items []T) []T {
	if cap(items) > 16*batchCount {
		return nil
	}
	clear(items)
	return items[:0]
}
