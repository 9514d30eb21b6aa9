package flow

import (
	"context"
	"sync"
	"time"
)

// A signal wakes all who wait for it. A waiter calls next before it tests its condition, and so misses nothing.
type signal struct {
	mu      sync.Mutex
	channel chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.channel == nil {
		s.channel = make(chan struct{})
	}
	return s.channel
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.channel != nil {
		close(s.channel)
		s.channel = nil
	}
}

// sleep waits until a time or a wake-up, and reports whether the context is still live.
func sleep(ctx context.Context, until int64, wake <-chan struct{}) bool {
	var alarm <-chan time.Time
	if until != never {
		timer := time.NewTimer(time.Duration(until - now()))
		defer timer.Stop()
		alarm = timer.C
	}
	select {
	case <-ctx.Done():
	case <-wake:
	case <-alarm:
	}
	return ctx.Err() == nil
}
