package s2s

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
)

// A socketPool keeps RAW connections between transactions. Each is watched, so that one which the server
// has closed is never handed out, and is shut down after one timeout, where NiFi waits for two.
type socketPool struct {
	mu     sync.Mutex
	idle   []*idleSocket
	closed bool
}

type idleSocket struct {
	*socket
	key  string
	woke chan error
}

func (p *socketPool) put(key string, s *socket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || s.in.Buffered() > 0 {
		s.tcp.Close()
		return
	}
	idle := &idleSocket{s, key, make(chan error, 1)}
	p.idle = append(p.idle, idle)
	_ = s.conn.SetReadDeadline(time.Now().Add(s.reader.Timeout)) // a closed connection fails the read too
	go p.watch(idle)
}

func (p *socketPool) watch(idle *idleSocket) {
	_, err := idle.conn.Read(make([]byte, 1))
	if p.remove(func(other *idleSocket) bool { return other == idle }) != nil {
		idle.shutDown()
	}
	idle.woke <- err
}

// remove takes out the newest connection that fits, so that those which are not needed grow old.
func (p *socketPool) remove(fits func(*idleSocket) bool) *idleSocket {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, idle := range slices.Backward(p.idle) {
		if fits(idle) {
			p.idle = slices.Delete(p.idle, i, i+1)
			return idle
		}
	}
	return nil
}

// take returns a live connection for the key, or for any if the key is empty, or nil.
func (p *socketPool) take(key string) *socket {
	for {
		idle := p.remove(func(idle *idleSocket) bool { return idle.key == key || key == "" })
		if idle == nil {
			return nil
		}
		_ = idle.conn.SetReadDeadline(time.Unix(1, 0))
		if errors.Is(<-idle.woke, os.ErrDeadlineExceeded) {
			return idle.socket
		}
		idle.tcp.Close()
	}
}

func (p *socketPool) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	for s := p.take(""); s != nil; s = p.take("") {
		s.shutDown()
	}
}

// shutDown says goodbye, without which NiFi logs an error.
func (s *socket) shutDown() {
	s.writeText(sitetosite.RequestShutdown)
	s.flush()
	s.tcp.Close()
}
