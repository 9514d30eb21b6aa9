package storm

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// A bolt takes one tuple at a time through its processors, in memory, and acks it when none of its FlowFiles is left.
type bolt struct {
	*task
	flow *flow.Flow
	// anchors names the tuple in hand. It changes only while the flow is empty or stopped.
	anchors string

	mu      sync.Mutex
	backlog []arrival
	arrived chan struct{}
}

type arrival struct {
	input
	at time.Time
}

func runBolt(t *task) error {
	b := &bolt{task: t, arrived: make(chan struct{}, 1)}
	if err := b.start(); err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	go func() { end(b.listen()) }()
	for {
		tuple, err := b.take(ctx)
		if err != nil {
			return cmp.Or(b.stop(b.flow), err)
		}
		if err := b.handle(ctx, tuple); err != nil {
			return err
		}
	}
}

// listen never waits for the work, so that heartbeats are answered however long that takes.
func (b *bolt) listen() error {
	for {
		in, err := b.read()
		switch {
		case err != nil:
			return err
		case in.Stream == "__heartbeat":
			b.sync()
		case in.Stream == "__tick":
			b.command("ack", map[string]any{"id": in.ID})
		default:
			b.mu.Lock()
			b.backlog = append(b.backlog, arrival{in, time.Now()})
			b.mu.Unlock()
			select {
			case b.arrived <- struct{}{}:
			default:
			}
		}
	}
}

func (b *bolt) take(ctx context.Context) (next arrival, err error) {
	for ctx.Err() == nil {
		b.mu.Lock()
		found := len(b.backlog) > 0
		if found {
			next, b.backlog[0], b.backlog = b.backlog[0], arrival{}, b.backlog[1:]
		}
		b.mu.Unlock()
		if found {
			return next, nil
		}
		select {
		case <-b.arrived:
		case <-ctx.Done():
		}
	}
	return next, context.Cause(ctx)
}

func (b *bolt) start() (err error) {
	d := b.part(b.exit)
	for _, node := range d.Nodes {
		node.Penalty, node.Yield = min(cmp.Or(node.Penalty, longestPenalty), longestPenalty), min(node.Yield, longestPenalty)
		node.Retry.MaxBackoff = min(cmp.Or(node.Retry.MaxBackoff, longestPenalty), longestPenalty)
	}
	if b.flow, err = flow.New(d, flow.Options{Store: &store.Memory{ProvenanceBytes: 1}, Logger: b.log}); err != nil {
		return err
	}
	return b.flow.Start()
}

func (b *bolt) handle(ctx context.Context, tuple arrival) error {
	answer := map[string]any{"id": tuple.ID}
	if time.Since(tuple.at) > b.job.Timeout {
		// Storm has given up on it, and its replay is on the way.
		b.command("fail", answer)
		return nil
	}
	b.anchors = `"anchors":[` + string(literal(tuple.ID)) + `]`
	err := b.work(ctx, tuple.input)
	if err == nil {
		b.command("ack", answer)
		return nil
	}
	b.log.Warn("a tuple failed, and will be replayed", "error", err)
	// What is left of it goes with the flow, and first, since an emit anchored to a failed tuple kills the worker.
	if err := b.stop(b.flow); err != nil {
		return err
	}
	b.command("fail", answer)
	return b.start()
}

func (b *bolt) work(ctx context.Context, tuple input) error {
	files, err := unpack(tuple.payload)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, b.job.patience())
	defer cancel()
	if err := b.flow.Send(ctx, portName(tuple.Stream), files...); err != nil {
		return err
	}
	return b.flow.Wait(ctx)
}

func (b *bolt) exit(l *link) *flow.Node {
	var p packer
	return &flow.Node{Type: flow.Outlet(func(_ context.Context, batch []*flowfile.FlowFile) error {
		for group, files := range byGroup(b.task, l, batch, func(f *flowfile.FlowFile) *flowfile.Attributes { return &f.Attributes }) {
			for i, f := range files {
				if err := errors.Join(checkSize(int64(len(f.Content))), p.add(f)); err != nil {
					p = packer{}
					return err
				}
				if i == len(files)-1 || p.count >= b.job.Batch || len(p.data) >= tupleBytes {
					b.emit(b.anchors, l.stream, group, p.take())
				}
			}
		}
		return nil
	})}
}
