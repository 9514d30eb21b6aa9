package hbase

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
)

// A Future is the outcome of a call, which comes by the call's deadline.
type Future struct {
	op     Op
	client *Client
	size   int
	row    uint64
	// behind is the next call on the same row. older and newer link the unsettled calls in the order of their deadlines.
	behind, older, newer *Future

	settled atomic.Bool
	err     error
	done    chan struct{} // made only for a caller that has to wait
}

var alreadyDone = func() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}()

// Done is closed when the outcome is known.
func (f *Future) Done() <-chan struct{} {
	if f.settled.Load() {
		return alreadyDone
	}
	f.client.mu.Lock()
	defer f.client.mu.Unlock()
	if f.settled.Load() {
		return alreadyDone
	} else if f.done == nil {
		f.done = make(chan struct{})
	}
	return f.done
}

// Wait returns the outcome. If ctx ends first the call goes on, and Wait may be called again.
func (f *Future) Wait(ctx context.Context) (Result, error) {
	if !f.settled.Load() {
		select {
		case <-f.Done():
		case <-ctx.Done():
			return Result{}, f.describe(f.op.doubted(ctx.Err()))
		}
	}
	if f.err != nil {
		return Result{}, f.describe(f.err)
	}
	return f.op.Result, nil
}

func (f *Future) describe(err error) error {
	return fmt.Errorf("%s of row %.80q in %.255q: %w", min(f.op.Kind, Delete), f.op.Row, f.op.Table, err)
}

func (f *Future) settle(err error) {
	f.err = err
	f.settled.Store(true)
	if f.done != nil {
		close(f.done)
	}
}

// doubted returns the error for an op that may have reached HBase.
func (op *Op) doubted(cause error) error {
	if op.Kind == Get {
		return cause
	}
	return fmt.Errorf("%w: %w", ErrUnknown, cause)
}

// WaitAll waits for every future, and returns their results in order, or else the first error.
func WaitAll(ctx context.Context, futures []*Future) ([]Result, error) {
	results := make([]Result, len(futures))
	var first error
	for i, future := range futures {
		var err error
		results[i], err = future.Wait(ctx)
		first = cmp.Or(first, err)
	}
	if first != nil {
		return nil, first
	}
	return results, nil
}
