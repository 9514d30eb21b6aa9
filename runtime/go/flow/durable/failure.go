package durable

import (
	"fmt"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// fail ends the store's work. Pebble's log is the truth from here on, and the next start replays it.
func (s *Store) fail(cause error) {
	s.failOnce.Do(func() {
		s.failure = fmt.Errorf("%w: %w", store.ErrFailed, cause)
		close(s.failed)
	})
}

func (s *Store) hasFailed() bool {
	select {
	case <-s.failed:
		return true
	default:
		return false
	}
}

// recoverFailure catches the panics with which Pebble reports some failed writes.
func (s *Store) recoverFailure() {
	if cause := recover(); cause != nil {
		s.fail(fmt.Errorf("%v", cause))
	}
}

// guard runs a call into Pebble on a goroutine of its own, which a fatal error may leave stuck.
func (s *Store) guard(call func() error) error {
	if s.hasFailed() {
		return s.failure
	}
	done := make(chan error, 1)
	go func() {
		defer s.recoverFailure()
		done <- call()
	}()
	select {
	case err := <-done:
		return err
	case <-s.failed:
		return s.failure
	}
}

// backgroundError slows Pebble down, since it repeats a failed flush or compaction at once.
// It gives up if that would keep the store from opening or closing.
func (s *Store) backgroundError(err error) {
	if s.isOpen.Load() || s.openAttempts.Add(1) <= 3 {
		// Pebble's errors would print their stack traces.
		s.options.Logger.Warn("the store will try again", "error", err.Error())
		select {
		case <-s.closing:
		case <-time.After(time.Second):
			return
		}
	}
	s.halt(err)
}

// halt fails the store and parks the calling goroutine, since a program that merely embeds a flow must not end.
func (s *Store) halt(cause error) {
	s.fail(cause)
	select {}
}

type pebbleLogger struct{ store *Store }

func (pebbleLogger) Infof(string, ...any) {}

func (l pebbleLogger) Errorf(format string, args ...any) {
	l.store.options.Logger.Error("store", "error", fmt.Sprintf(format, args...))
}

// Fatalf must not return.
func (l pebbleLogger) Fatalf(format string, args ...any) {
	l.store.halt(fmt.Errorf("%s", fmt.Sprintf(format, args...)))
}
