package flow

import (
	"context"
	"errors"
	"fmt"
)

// ErrUnfinished says that FlowFiles are still queued.
var ErrUnfinished = errors.New("FlowFiles are still queued")

// Wait returns nil once every queue is empty and all that came of its FlowFiles is committed.
// It returns [ErrUnfinished] when ctx ends, or as soon as all that is left is waiting for a stopped
// processor, or for a penalty that outlasts the deadline.
func (f *Flow) Wait(ctx context.Context) error {
	horizon := int64(never - 1)
	if deadline, ok := ctx.Deadline(); ok {
		horizon = deadline.UnixNano()
	}
	for {
		changed, commits := f.changed.next(), f.commits.Load()
		left, moving := f.survey(horizon)
		// A commit during the survey may have moved a FlowFile to a queue that had been counted.
		if settled := commits == f.commits.Load(); settled && left == 0 {
			return nil
		} else if settled && !moving {
			return fmt.Errorf("%w: %d", ErrUnfinished, left)
		}
		select {
		case <-changed:
		case <-f.Done():
			return context.Cause(f.ctx)
		case <-ctx.Done():
			return fmt.Errorf("%w: %d: %w", ErrUnfinished, left, ctx.Err())
		}
	}
}

func (f *Flow) survey(horizon int64) (left int64, moving bool) {
	for _, q := range f.queues {
		state := q.state()
		left += state.count
		// In this order, a FlowFile that is being taken or put back shows in one test or the next.
		moving = moving || state.held > 0 ||
			state.due <= horizon && q.to.running.Load() && (q.to.readyAt() <= horizon || q.state().held > 0)
	}
	return left, moving
}
