package processors

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const (
	// slowSend is when a send stops counting against the limit, so that slow destinations cannot use it up.
	slowSend = 250 * time.Millisecond
	// patience is how long FlowFiles wait for a destination that timed out or is full, or for room in the dispatcher.
	patience = time.Second
	// mostHeld bounds the FlowFiles in memory. Above it, those for destinations that are behind go back to the queue.
	mostHeld        = 20_000
	mostInBatchSize = 64 << 20
)

type address struct{ url, port string }

type parcel struct {
	address
	file *flow.FlowFile
}

// A dispatcher gives each destination that has work a goroutine, and each batch a session of its own.
type dispatcher struct {
	host    *flow.Host
	remote  *remote
	ctx     context.Context
	cancel  context.CancelFunc
	starts  chan struct{}
	senders sync.WaitGroup

	mu         sync.Mutex
	active     map[address]*destination
	idle       *simplelru.LRU[address, *destination]
	held       int
	stopping   bool
	progressAt time.Time
	progress   chan struct{}
}

type destination struct {
	address
	client  *s2s.Client
	batches []*batch
	// timeout is the error of the last send if it timed out, and began is when the present one started.
	timeout error
	began   time.Time
}

type batch struct {
	session *flow.Session
	files   []*flow.FlowFile
	bytes   int64
}

func newDispatcher(host *flow.Host, r *remote, clients int) (*dispatcher, error) {
	d := &dispatcher{host: host, remote: r, starts: make(chan struct{}, clients), active: map[address]*destination{}, progress: make(chan struct{}, 1)}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	var err error
	d.idle, err = simplelru.NewLRU(clients, func(at address, evicted *destination) {
		if d.active[at] != evicted {
			evicted.disconnect()
		}
	})
	return d, err
}

// awaitRoom waits while the dispatcher is full and its sends are still finishing, which keeps a backlog in order.
func (d *dispatcher) awaitRoom(ctx context.Context) {
	for {
		d.mu.Lock()
		held, wait := d.held, patience-time.Since(d.progressAt)
		d.mu.Unlock()
		if held >= 2*mostHeld {
			wait = patience
		}
		if held < mostHeld || wait <= 0 {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-d.progress:
		case <-time.After(wait):
		}
	}
}

// accept takes FlowFiles over from the session of a trigger.
func (d *dispatcher) accept(s *flow.Session, parcels []parcel) {
	d.mu.Lock()
	defer d.mu.Unlock()
	crowded := d.held >= mostHeld
	for _, p := range parcels {
		to := d.activate(p.address)
		switch {
		case to.timeout != nil && time.Since(to.began) > patience:
			refuse(s, to.timeout, p.file)
		case crowded && len(to.batches) > 0 && time.Since(to.began) > slowSend:
			s.Postpone(p.file, 5*patience)
		default:
			last := to.open(d)
			last.files, last.bytes = append(last.files, s.Move(p.file, last.session)), last.bytes+p.file.Size()
			d.held++
		}
	}
}

func (d *dispatcher) activate(at address) *destination {
	to := d.active[at]
	if to == nil {
		if to, _ = d.idle.Peek(at); to == nil {
			to = &destination{address: at}
		}
		d.active[at], to.began = to, time.Now()
		d.idle.Remove(at)
		d.senders.Go(func() { d.serve(to) })
	}
	return to
}

func (to *destination) open(d *dispatcher) *batch {
	if n := len(to.batches); n == 0 || len(to.batches[n-1].files) >= d.remote.options.Batch.Count || to.batches[n-1].bytes >= mostInBatchSize {
		to.batches = append(to.batches, &batch{session: d.host.NewSession()})
	}
	return to.batches[len(to.batches)-1]
}

func (to *destination) disconnect() {
	if to.client != nil {
		_ = to.client.Close() // it only ends idle connections
		to.client = nil
	}
}

func (d *dispatcher) serve(to *destination) {
	for {
		d.starts <- struct{}{}
		release := sync.OnceFunc(func() { <-d.starts })
		slow := time.AfterFunc(slowSend, release)
		next, stopping := d.next(to)
		err := context.Canceled
		if next != nil && !stopping {
			err = d.send(to, next)
		}
		slow.Stop()
		release()
		if next == nil {
			return
		}
		for _, b := range d.conclude(to, next, err) {
			settleBatch(b, to.address, err)
		}
	}
}

// next returns the batch whose turn it is, or else retires the destination to the pool.
func (d *dispatcher) next(to *destination) (next *batch, stopping bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(to.batches) == 0 {
		delete(d.active, to.address)
		d.idle.Add(to.address, to)
		return nil, d.stopping
	}
	next, to.batches[0], to.batches, to.began = to.batches[0], nil, to.batches[1:], time.Now()
	return next, d.stopping
}

func (d *dispatcher) send(to *destination, b *batch) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			to.disconnect()
		}
	}()
	if to.client == nil {
		if to.client, err = d.remote.connect(to.url, to.port); err != nil {
			return err
		}
	}
	return to.client.SendBatch(d.ctx, transport.Batch{Records: records(b.session, b.files), Replayable: true})
}

// conclude returns the batches that share an outcome: those behind one that timed out or met back pressure do.
func (d *dispatcher) conclude(to *destination, sent *batch, err error) []*batch {
	d.mu.Lock()
	defer d.mu.Unlock()
	done, class := []*batch{sent}, classOf(err)
	if to.timeout = nil; class == transport.Timeout {
		to.timeout, to.began = err, time.Now()
	}
	if class == transport.Timeout || class == transport.Busy {
		done, to.batches = append(done, to.batches...), nil
	}
	for _, b := range done {
		d.held -= len(b.files)
	}
	d.progressAt = time.Now()
	select {
	case d.progress <- struct{}{}:
	default:
	}
	return done
}

func classOf(err error) transport.Class {
	if failure, ok := errors.AsType[*transport.Error](err); ok {
		return failure.Class
	}
	return ""
}

func settleBatch(b *batch, at address, err error) {
	s := b.session
	switch {
	case err == nil:
		for _, f := range b.files {
			s.Report(f, provenance.Send, at.url+" "+at.port)
			s.Transfer(f, flow.Success)
		}
	case classOf(err) == transport.Busy, classOf(err) == transport.Cancelled, errors.Is(err, context.Canceled):
		for _, f := range b.files {
			s.Postpone(f, patience)
		}
	default:
		refuse(s, err, b.files...)
	}
	if err := s.Commit(); err != nil {
		s.Logger().Error("rolled back", "error", err)
	}
}

// stop returns waiting batches to the queue, and lets sends finish until the context ends.
func (d *dispatcher) stop(ctx context.Context) {
	d.mu.Lock()
	d.stopping = true
	d.mu.Unlock()
	defer d.cancel()
	defer context.AfterFunc(ctx, d.cancel)()
	d.senders.Wait()
	d.idle.Purge()
}
