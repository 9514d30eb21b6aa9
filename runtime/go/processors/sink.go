package processors

import (
	"context"
	"fmt"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// A session streams content, but holds its FlowFiles in memory. Each costs about recordMemory besides its attributes.
const (
	batchMemory  = 1 << 30
	recordMemory = 1 << 10
)

// A sink stores each batch that a server is sent in one session.
type sink struct {
	*flow.Host
	scheme string
}

func (k sink) Begin(_ context.Context, origin transport.Origin) (transport.Delivery, error) {
	return &delivery{session: k.NewSession(), arrival: origin.Arrival, source: k.scheme + "://" + origin.Address}, nil
}

type delivery struct {
	session *flow.Session
	arrival flowfile.Attributes
	source  string
	memory  int64
}

func (d *delivery) Add(record *flowfile.Record) error {
	if d.memory += recordMemory + transport.Weight(record) - record.Size; d.memory > batchMemory {
		return fmt.Errorf("%w of %d GiB of attributes, in which each record counts for a KiB more", transport.ErrTooLarge, batchMemory>>30)
	}
	return receive(d.session, record, &d.arrival, d.source)
}

func (d *delivery) Commit() error { return d.session.Commit() }
func (d *delivery) Rollback()     { d.session.Rollback(false) }
