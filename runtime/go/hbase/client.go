package hbase

import (
	"context"
	"hash/maphash"
	"strings"
	"sync"
	"time"
)

// A batch is sent as soon as it is this large, or has half of what may be in flight.
const (
	batchCalls = 2500
	batchBytes = 4 << 20
)

// A Client sends calls in parallel and in batches, and those on one row in the order of their submission.
// A call that finds the client idle goes at once. It is safe for concurrent use.
type Client struct {
	options Options
	backend Backend
	seed    maphash.Seed

	mu           sync.Mutex
	closed       bool
	calls, bytes int                // admitted, and not yet out of the backend
	running      int                // in the backend
	lastOnRow    map[uint64]*Future // rows whose hashes collide merely take turns
	oldest       *Future
	newest       *Future
	buffer       []*Op
	buffered     int
	urgent       bool
	flush        *time.Timer
	expiry       *time.Timer
	progress     chan struct{} // closed, if anyone made it, when calls end
}

// Open returns a client. It connects when it is first used.
func Open(options Options) (*Client, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	c := &Client{options: options, backend: options.Backend, seed: maphash.MakeSeed(), lastOnRow: map[uint64]*Future{}}
	if c.backend == nil {
		c.backend = newCluster(options)
	}
	c.flush, c.expiry = c.idleTimer(c.dispatch), c.idleTimer(c.expire)
	return c, nil
}

func (c *Client) idleTimer(act func()) *time.Timer {
	timer := time.AfterFunc(time.Hour, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		act()
	})
	timer.Stop()
	return timer
}

// Do submits a call and waits for it.
func (c *Client) Do(ctx context.Context, call Call) (Result, error) {
	return c.Submit(ctx, call).Wait(ctx)
}

// Submit starts a call. It blocks only while the client is at its bounds, and ctx limits that wait alone.
func (c *Client) Submit(ctx context.Context, call Call) *Future {
	f := &Future{client: c}
	f.op.Call, f.op.future = call, f
	f.op.Table = plainTable(call.Table)
	var err error
	if f.size, err = f.op.measure(&c.options); err == nil {
		f.row = maphash.Bytes(c.seed, call.Row) + 31*maphash.String(c.seed, f.op.Table)
		err = c.admit(ctx, f)
	}
	if err != nil {
		f.settle(err)
	}
	return f
}

// plainTable spells a table as HBase's catalogue does.
func plainTable(name string) string { return strings.TrimPrefix(name, "default:") }

func (c *Client) admit(ctx context.Context, f *Future) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !c.closed && (c.calls >= c.options.MaxCalls || c.bytes+f.size > c.options.MaxBytes) {
		if err := c.awaitProgress(ctx); err != nil {
			return err
		}
	}
	if c.closed {
		return ErrClosed
	}
	c.calls, c.bytes = c.calls+1, c.bytes+f.size
	f.op.Deadline = time.Now().Add(c.options.Timeout)
	if f.older, c.newest = c.newest, f; f.older != nil {
		f.older.newer = f
	} else {
		c.oldest = f
		c.expiry.Reset(c.options.Timeout)
	}
	ahead := c.lastOnRow[f.row]
	if c.lastOnRow[f.row] = f; ahead != nil {
		ahead.behind = f
		return nil
	}
	c.hold(f)
	c.dispatchIfDue()
	return nil
}

// awaitProgress lets go of the lock while it waits. It sends nothing: a batch is answered region by region,
// so batches that took the place of each answer would get smaller and smaller.
func (c *Client) awaitProgress(ctx context.Context) error {
	if c.progress == nil {
		c.progress = make(chan struct{})
	}
	progress := c.progress
	c.mu.Unlock()
	defer c.mu.Lock()
	select {
	case <-progress:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Client) hold(f *Future) {
	if len(c.buffer) == 0 {
		c.flush.Reset(c.options.FlushInterval)
	}
	c.buffer, c.buffered = append(c.buffer, &f.op), c.buffered+f.size
	c.urgent = c.urgent || f.op.Unbuffered
}

func (c *Client) dispatchIfDue() {
	full := len(c.buffer) >= min(batchCalls, c.options.MaxCalls/2) || c.buffered >= min(batchBytes, c.options.MaxBytes/2)
	if full || c.running == 0 || c.urgent {
		c.dispatch()
	}
}

func (c *Client) dispatch() {
	if len(c.buffer) == 0 {
		return
	}
	c.flush.Stop()
	c.running += len(c.buffer)
	go c.backend.Execute(c.buffer, c.finish)
	c.buffer, c.buffered, c.urgent = make([]*Op, 0, len(c.buffer)), 0, false
}

// finish frees a row only now, even if the call on it expired earlier, so that the next cannot overtake it here.
func (c *Client) finish(ops []*Op) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, op := range ops {
		f := op.future
		c.conclude(f, op.Err)
		c.running, c.calls, c.bytes = c.running-1, c.calls-1, c.bytes-f.size
		if f.behind == nil {
			delete(c.lastOnRow, f.row)
		} else {
			c.hold(f.behind)
			f.behind = nil
		}
	}
	c.dispatchIfDue()
	if c.progress != nil {
		close(c.progress)
		c.progress = nil
	}
}

func (c *Client) conclude(f *Future, err error) {
	if f.settled.Load() {
		return
	}
	if f.older != nil {
		f.older.newer = f.newer
	} else {
		c.oldest = f.newer
	}
	if f.newer != nil {
		f.newer.older = f.older
	} else {
		c.newest = f.older
	}
	f.older, f.newer = nil, nil
	f.settle(err)
}

func (c *Client) abandon(f *Future, cause error) {
	if f.op.stage.Swap(abandoned) == sent {
		cause = f.op.doubted(cause)
	}
	c.conclude(f, cause)
}

func (c *Client) expire() {
	for c.oldest != nil {
		if left := time.Until(c.oldest.op.Deadline); left > 0 {
			c.expiry.Reset(left)
			return
		}
		c.abandon(c.oldest, ErrTimeout)
	}
}

// Close refuses new calls and waits for those in flight. If ctx ends first they fail, and its error is returned.
func (c *Client) Close(ctx context.Context) (err error) {
	c.mu.Lock()
	c.closed = true
	for c.oldest != nil && err == nil {
		c.dispatch()
		err = c.awaitProgress(ctx)
	}
	for c.oldest != nil {
		c.abandon(c.oldest, ErrClosed)
	}
	c.expiry.Stop()
	c.mu.Unlock()
	c.backend.Close()
	return err
}
