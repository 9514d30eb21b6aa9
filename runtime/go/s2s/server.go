package s2s

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
	"github.com/ffgen/ffgen/runtime/go/internal/serving"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// A Queue is what an output port gives from. Its method may be called by several clients at once.
type Queue interface {
	// Lease starts one batch. The context covers only this call.
	Lease(context.Context, transport.Origin) (Lease, error)
}

// A Lease keeps the records that it has given from all other leases. It ends with one call of Commit
// or Rollback, which may come much later and from another goroutine.
type Lease interface {
	// Next gives another record, or io.EOF if none is ready. It does not wait for one.
	Next() (*flowfile.Record, error)
	// Commit drops the records, which the client has stored. If it fails, it has rolled back.
	Commit() error
	// Rollback returns the records to the queue.
	Rollback()
}

// ServerOptions configure a [Server].
type ServerOptions struct {
	transport.ServerOptions
	// Name is what a Remote Process Group shows: "ffgen" unless set.
	Name string
	// Inputs and Outputs are the ports, by name. [PortID] gives their ids.
	Inputs  map[string]transport.Sink
	Outputs map[string]Queue
}

// A Server is a Site-to-Site peer. As an [http.Handler] it answers below /nifi-api, which clients of
// the RAW transport need too. It advertises itself by the host and the port that each client dialled.
type Server struct {
	rules        serving.Rules
	name         string
	ports        map[string]*port // by id
	mux          http.ServeMux
	transactions *serving.Pending[*openTransaction]
	raw          atomic.Pointer[rawPort]

	ctx     context.Context // ends when the server is closed
	stop    context.CancelFunc
	sockets sync.WaitGroup
}

// A port has a sink or a queue.
type port struct {
	Port
	direction Direction
	sink      transport.Sink
	queue     Queue
}

func (p *port) full() bool { return p.sink != nil && p.sink.Full() }

// PortID returns the id of a server's port. It follows from the name, since a Remote Process Group remembers it across restarts.
func PortID(d Direction, name string) string { return stableID(d.path() + name) }

func stableID(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("ffgen:"+name)).String()
}

// NewServer returns a Server, which must be closed.
func NewServer(options ServerOptions) *Server {
	s := &Server{rules: serving.NewRules(options.ServerOptions), name: cmp.Or(options.Name, "ffgen"), ports: map[string]*port{}}
	s.transactions = serving.NewPending[*openTransaction](s.rules)
	s.ctx, s.stop = context.WithCancel(context.Background())
	add := func(name string, p *port) {
		p.Port = Port{PortID(p.direction, name), name, "RUNNING"}
		s.ports[p.ID] = p
	}
	for name, sink := range options.Inputs {
		add(name, &port{direction: Sending, sink: sink})
	}
	for name, queue := range options.Outputs {
		add(name, &port{direction: Receiving, queue: queue})
	}
	s.route()
	return s
}

// Close ends the RAW listener and its connections, and rolls back what is not committed.
func (s *Server) Close() error {
	s.stop()
	s.transactions.Close()
	s.sockets.Wait()
	return nil
}

// portsFor lists the ports that a client may use. The list is never nil, since NiFi's client needs both.
func (s *Server) portsFor(origin transport.Origin, d Direction) []Port {
	ports := []Port{}
	for _, id := range slices.Sorted(maps.Keys(s.ports)) {
		if p := s.ports[id]; p.direction == d && s.rules.Authorize(atPort(origin, p)) == nil {
			ports = append(ports, p.Port)
		}
	}
	return ports
}

func atPort(origin transport.Origin, p *port) transport.Origin {
	host, _, _ := net.SplitHostPort(origin.Address)
	origin.Port, origin.Arrival = p.Name, flowfile.Attributes{}
	origin.Arrival.Set(sitetosite.AttrS2sHost, host)
	origin.Arrival.Set(sitetosite.AttrS2sAddress, origin.Address)
	return origin
}

// terms are what a client asks for in its headers or in its handshake. A limit of 0 is none.
type terms struct {
	compress bool
	limits   BatchLimits
}

func parseTerms(value func(setting) string) (t terms, err error) {
	number := func(s setting, bits int) int64 {
		n, parseErr := strconv.ParseInt(cmp.Or(value(s), "0"), 10, bits)
		if parseErr != nil || n < 0 {
			err = fmt.Errorf("%s is not a count", s.property)
		}
		return n
	}
	t.compress = strings.EqualFold(value(settingCompress), "true")
	t.limits = BatchLimits{int(number(settingCount, 32)), number(settingBytes, 64), time.Duration(min(number(settingDuration, 64), math.MaxInt32)) * time.Millisecond}
	if t.limits == (BatchLimits{}) {
		t.limits.Duration = 5 * time.Second // as in NiFi
	}
	return t, err
}

// An offer is a lease whose first record is in hand.
type offer struct {
	Lease
	first *flowfile.Record
}

// lease returns nil if the queue is empty.
func (s *Server) lease(ctx context.Context, p *port, origin transport.Origin) (*offer, error) {
	lease, err := p.queue.Lease(ctx, origin)
	if err == nil {
		var first *flowfile.Record
		if first, err = lease.Next(); err == nil {
			return &offer{lease, first}, nil
		}
		lease.Rollback()
	}
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	s.rules.Logger.Error("cannot read a queue", "port", p.Name, "error", err)
	return nil, err
}

// write gives records up to the limits, and calls between before each but the first.
func (o *offer) write(packets *packetWriter, limits BatchLimits, between func()) (count int, _ error) {
	began, bytes := time.Now(), int64(0)
	for record := o.first; ; between() {
		if err := packets.write(record); err != nil {
			return count, err
		}
		count, bytes = count+1, bytes+record.Size
		if count == limits.Count || limits.Bytes > 0 && bytes >= limits.Bytes || limits.Duration > 0 && time.Since(began) >= limits.Duration {
			return count, nil
		}
		var err error
		if record, err = o.Next(); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
	}
}

// commitSent ends a send. The answer is 13 or 14 only if the sink has stored the batch.
func (s *Server) commitSent(delivery interface{ Commit() error }, p *port, origin transport.Origin) response {
	switch {
	case !s.rules.Commit(delivery, origin):
		return response{codeAbort, "the batch could not be stored"}
	case p.full():
		return response{Code: codeFinishedFull}
	}
	return response{Code: codeFinished}
}
