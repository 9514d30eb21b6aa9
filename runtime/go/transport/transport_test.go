package transport_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

func TestDelay(t *testing.T) {
	for failures, full := range map[int]time.Duration{1: 500 * time.Millisecond, 3: 2 * time.Second, 7: 30 * time.Second, math.MaxInt: 30 * time.Second} {
		seen := map[time.Duration]bool{}
		for range 20 {
			delay := transport.Retry{}.Delay(failures)
			if seen[delay] = true; delay < full/2 || delay > full {
				t.Errorf("after %d failures: %v", failures, delay)
			}
		}
		if len(seen) == 1 {
			t.Error("there is no jitter")
		}
	}
}

func TestWholeMatch(t *testing.T) {
	matches, _ := transport.WholeMatch("a|ab|c.*?")
	for text, want := range map[string]bool{"a": true, "ab": true, "cde": true, "abx": false, "xa": false, "a\n": false} {
		if matches(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

// slowSender takes a second over each batch, and then fails with err.
type slowSender struct {
	sizes []int
	err   error
}

func (*slowSender) Check(*flowfile.Attributes) error { return nil }

func (s *slowSender) SendBatch(ctx context.Context, batch transport.Batch) error {
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
		return ctx.Err()
	}
	files, _ := transport.ReadAll(batch.Records)
	s.sizes = append(s.sizes, len(files))
	return s.err
}

func add(ctx context.Context, batcher *transport.Batcher, count int) (taken int) {
	for taken < count && batcher.Add(ctx, flowfile.New(nil)) == nil {
		taken++
	}
	return taken
}

func TestBatcherHoldsTwoBatchesAndHandsThemBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batcher := transport.NewBatcher(&slowSender{}, transport.BatcherOptions{Count: 3})
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		taken := add(ctx, batcher, 100)
		stopped, _ := errors.AsType[*transport.BatchingError](batcher.Close(ctx))
		if taken != 6 || stopped == nil || len(stopped.FlowFiles) != 6 || stopped.Tried != 3 {
			t.Errorf("took %d, and ended with %+v", taken, stopped)
		}
	})
}

func TestBatcherLingersFlushesAndGoesOnAfterFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sender, failed := &slowSender{err: errors.New("down")}, 0
		batcher := transport.NewBatcher(sender, transport.BatcherOptions{OnFailure: func(files []*flowfile.FlowFile, _ error) { failed += len(files) }})
		add(t.Context(), batcher, 1)
		time.Sleep(99 * time.Millisecond)
		add(t.Context(), batcher, 1)
		time.Sleep(2 * time.Millisecond)
		add(t.Context(), batcher, 3)
		if err := batcher.Flush(t.Context()); err != nil || failed != 5 || !slices.Equal(sender.sizes, []int{2, 3}) {
			t.Errorf("%v, with batches of %v", err, sender.sizes)
		}
		if err := errors.Join(batcher.Close(t.Context()), batcher.Add(t.Context(), flowfile.New(nil))); !errors.Is(err, transport.ErrClosed) {
			t.Error(err)
		}
	})
}
