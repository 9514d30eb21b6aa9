package flow

import (
	"context"
	"errors"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

var cronParser = cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

// work is one task of a processor.
func (h *Host) work(ctx context.Context) {
	s := h.NewSession()
	for h.awaitTurn(ctx) {
		changed, taken := h.changed.next(), s.handled
		err := h.trigger(ctx, s)
		if err != nil && ctx.Err() == nil {
			h.report(err)
		}
		switch {
		case h.cron != nil:
		case h.node.Period > 0:
			sleep(ctx, dueAfter(now(), h.node.Period), nil)
		case s.handled == taken && h.readyAt() <= now():
			sleep(ctx, dueAfter(now(), h.node.Yield), changed)
		}
	}
}

// awaitTurn sleeps until the processor should run. A cron time at which it has no work is skipped.
func (h *Host) awaitTurn(ctx context.Context) bool {
	for ctx.Err() == nil {
		if h.cron != nil && !sleep(ctx, h.cron.Next(time.Now()).UnixNano(), nil) {
			break
		}
		changed, at := h.changed.next(), h.readyAt()
		if at <= now() {
			return true
		}
		if h.cron == nil {
			sleep(ctx, at, changed)
		}
	}
	return false
}

func (h *Host) trigger(ctx context.Context, s *Session) error {
	err := protect(func() error { return h.processor.Trigger(ctx, s) })
	if err == nil {
		err = s.commit()
	}
	if err != nil {
		_, refused := errors.AsType[storeError](err)
		if refused = refused || errors.Is(err, store.ErrFull); ctx.Err() == nil && (refused || h.isSource()) {
			h.yield(h.node.Yield)
		}
		s.Rollback(!refused && ctx.Err() == nil)
	}
	return err
}
