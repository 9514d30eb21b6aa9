package serving

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// Pending keeps uncommitted work between the requests of a client, and rolls back what is abandoned.
type Pending[T interface{ Rollback() }] struct {
	ttl  time.Duration
	most int

	mu      sync.Mutex
	entries map[string]*entry[T]
	closed  bool
}

type entry[T any] struct {
	work     T
	deadline time.Time
	expiry   *time.Timer
	borrowed bool
}

// NewPending returns an empty table with the TTL and the size that the rules give.
func NewPending[T interface{ Rollback() }](rules Rules) *Pending[T] {
	return &Pending[T]{ttl: rules.TTL, most: rules.MaxOpen, entries: map[string]*entry[T]{}}
}

// Add keeps work under a key, unless there is no room.
func (p *Pending[T]) Add(key string, work T) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || len(p.entries) >= p.most {
		return false
	}
	e := &entry[T]{work: work, deadline: time.Now().Add(p.ttl)}
	e.expiry = time.AfterFunc(p.ttl, func() { p.expire(key, e) })
	p.entries[key] = e
	return true
}

func (p *Pending[T]) expire(key string, e *entry[T]) {
	p.mu.Lock()
	expired := p.entries[key] == e && !e.borrowed && !time.Now().Before(e.deadline)
	if expired {
		delete(p.entries, key)
	}
	p.mu.Unlock()
	if expired {
		e.work.Rollback()
	}
}

// Extend starts the TTL anew, and reports whether the key is known.
func (p *Pending[T]) Extend(key string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	e := p.entries[key]
	if e != nil {
		e.deadline = time.Now().Add(p.ttl)
		e.expiry.Reset(p.ttl)
	}
	return e != nil
}

// Use runs a function that has the work to itself, and keeps it from expiring meanwhile. The work is rolled back
// unless the function returns true, or if it was taken in that time. Use reports whether the function ran.
func (p *Pending[T]) Use(key string, use func(T) (keep bool)) bool {
	p.mu.Lock()
	e := p.entries[key]
	free := e != nil && !e.borrowed
	if free {
		e.borrowed = true
	}
	p.mu.Unlock()
	if !free {
		return false
	}
	keep := false
	defer func() {
		p.mu.Lock()
		e.borrowed, e.deadline = false, time.Now().Add(p.ttl)
		if keep = keep && p.entries[key] == e; keep {
			e.expiry.Reset(p.ttl)
		} else {
			e.expiry.Stop()
			delete(p.entries, key)
		}
		p.mu.Unlock()
		if !keep {
			e.work.Rollback()
		}
	}()
	keep = use(e.work)
	return true
}

// Take removes work for the caller to end. Work that is in use is not returned, and is rolled back by its user.
func (p *Pending[T]) Take(key string) (work T, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	e := p.entries[key]
	delete(p.entries, key)
	if e == nil || e.borrowed {
		return work, false
	}
	e.expiry.Stop()
	return e.work, true
}

// Close rolls everything back, and takes no more.
func (p *Pending[T]) Close() {
	p.mu.Lock()
	p.closed = true
	keys := slices.Collect(maps.Keys(p.entries))
	p.mu.Unlock()
	for _, key := range keys {
		if work, found := p.Take(key); found {
			work.Rollback()
		}
	}
}
