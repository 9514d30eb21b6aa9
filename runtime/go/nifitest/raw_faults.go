package nifitest

import (
	"io"
	"net"
	"slices"
)

// A RAWFault spoils one RAW connection at a point in what the server writes.
type RAWFault struct {
	After int // bytes, which pass unharmed
	Kind  RAWFaultKind
}

// A RAWFaultKind says what happens at that point.
type RAWFaultKind int

// The kinds.
const (
	RAWPass  RAWFaultKind = iota // nothing
	RAWCut                       // the connection is closed
	RAWStall                     // nothing more is sent
	RAWFlip                      // the next byte has its lowest bit flipped
)

// ScriptRAW gives the next RAW connections these faults, one each. A client's first connection asks for peers, unless it is direct.
func (s *Server) ScriptRAW(faults ...RAWFault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rawFaults = append(s.rawFaults, faults...)
}

// RAWConnections returns how many have been accepted.
func (s *Server) RAWConnections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sockets
}

type rawListener struct {
	net.Listener
	server *Server
}

func (l rawListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	s := l.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sockets++
	if len(s.rawFaults) > 0 {
		conn, s.rawFaults = &faultyConn{conn, s.rawFaults[0]}, s.rawFaults[1:]
	}
	return conn, nil
}

type faultyConn struct {
	net.Conn
	RAWFault
}

func (c *faultyConn) Write(data []byte) (int, error) {
	if c.Kind == RAWPass || len(data) <= c.After {
		c.After -= len(data)
		return c.Conn.Write(data)
	}
	if c.Kind == RAWFlip {
		spoilt := slices.Clone(data)
		spoilt[c.After] ^= 1
		c.Kind = RAWPass
		return c.Conn.Write(spoilt)
	}
	n, _ := c.Conn.Write(data[:c.After])
	if c.Kind == RAWStall {
		_, _ = io.Copy(io.Discard, c.Conn) // until either side hangs up
	}
	c.Close()
	return n, net.ErrClosed
}
