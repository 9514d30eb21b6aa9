package nifitest

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// A Sink keeps committed batches in memory. The zero value is empty.
type Sink struct {
	mu      sync.Mutex
	batches [][]*flowfile.FlowFile
	count   int
	limit   int
	failure error
}

// Batches returns what has been committed, batch by batch.
func (s *Sink) Batches() [][]*flowfile.FlowFile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.batches)
}

// FlowFiles returns what has been committed, in order.
func (s *Sink) FlowFiles() []*flowfile.FlowFile { return slices.Concat(s.Batches()...) }

// SetLimit makes the sink full once it has that many FlowFiles. With 0 it never is.
func (s *Sink) SetLimit(count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit = count
}

// FailCommits makes every commit fail with that error, until it is called with nil.
func (s *Sink) FailCommits(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = err
}

// Full implements [transport.Sink].
func (s *Sink) Full() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limit > 0 && s.count >= s.limit
}

// Begin implements [transport.Sink].
func (s *Sink) Begin(ctx context.Context, origin transport.Origin) (transport.Delivery, error) {
	return transport.SinkFunc(func(_ transport.Origin, files []*flowfile.FlowFile) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.failure == nil {
			s.batches, s.count = append(s.batches, files), s.count+len(files)
		}
		return s.failure
	}).Begin(ctx, origin)
}

// A Queue gives FlowFiles from memory. The zero value is empty.
type Queue struct {
	mu      sync.Mutex
	waiting []*flowfile.FlowFile
	leased  int
}

// Add puts FlowFiles at the end of the queue.
func (q *Queue) Add(files ...*flowfile.FlowFile) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, files...)
}

// Len returns how many FlowFiles no client has confirmed, and how many of those are in open transactions.
func (q *Queue) Len() (unconfirmed, leased int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting) + q.leased, q.leased
}

// Lease implements [s2s.Queue].
func (q *Queue) Lease(context.Context, transport.Origin) (s2s.Lease, error) {
	return &lease{queue: q}, nil
}

type lease struct {
	queue *Queue
	files []*flowfile.FlowFile
}

func (l *lease) Next() (*flowfile.Record, error) {
	q := l.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil, io.EOF
	}
	file := q.waiting[0]
	l.files, q.waiting, q.leased = append(l.files, file), q.waiting[1:], q.leased+1
	return file.Record(), nil
}

func (l *lease) Commit() error {
	l.end(nil)
	return nil
}

func (l *lease) Rollback() { l.end(l.files) }

func (l *lease) end(returned []*flowfile.FlowFile) {
	q := l.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting, q.leased = slices.Insert(q.waiting, 0, returned...), q.leased-len(l.files)
}
