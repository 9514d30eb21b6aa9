package hbase

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/tsuna/gohbase/hrpc"
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"
)

func (c *cluster) Execute(ops []*Op, done func([]*Op)) {
	slices.SortFunc(ops, func(a, b *Op) int {
		if a.Table != b.Table {
			return strings.Compare(a.Table, b.Table)
		}
		return bytes.Compare(a.Row, b.Row)
	})
	for len(ops) > 0 {
		count := sort.Search(len(ops), func(i int) bool { return ops[i].Table != ops[0].Table })
		go c.deliver(ops[:count:count], done)
		ops = ops[count:]
	}
}

// deliver sends ops of one table, in the order of their rows, until each has an outcome.
func (c *cluster) deliver(ops []*Op, done func([]*Op)) {
	last := slices.MaxFunc(ops, func(a, b *Op) int { return a.Deadline.Compare(b.Deadline) })
	ctx, cancel := context.WithDeadlineCause(c.life, last.Deadline, ErrTimeout)
	defer cancel()
	for delay := 10 * time.Millisecond; ; delay = min(2*delay, time.Second) {
		b := &batch{cluster: c, ctx: ctx, table: []byte(ops[0].Table), key: lookupKey(ops[0].Row), ops: ops, done: done, result: make(chan hrpc.RPCResult, 1)}
		if ops = b.run(); len(ops) == 0 {
			return
		}
		pause(ctx, delay)
		// gohbase cannot see a refusal inside our batch. A call of its own makes it look for the region again.
		if probe, err := hrpc.NewGet(ctx, b.table, lookupKey(ops[0].Row), hrpc.SkipBatch()); err == nil {
			probe.ExistsOnly()
			_, _ = c.send(probe) // the next batch meets the same error, if there is one
		}
	}
}

// A batch is one call to gohbase that carries many ops. gohbase's own batches need a blocked goroutine for each op,
// and hide their resending, which would apply an increment twice.
type batch struct {
	cluster    *cluster
	ctx        context.Context
	table, key []byte
	ops        []*Op
	done       func([]*Op)
	region     hrpc.RegionInfo
	result     chan hrpc.RPCResult
	draft      *draft
	sent       bool
	watchdog   *time.Timer
}

// run returns the ops that should be sent again.
func (b *batch) run() []*Op {
	b.draft = drafts.Get().(*draft)
	response, err := b.cluster.send(b)
	b.draft.release()
	if b.watchdog != nil {
		b.watchdog.Stop()
	}
	for _, op := range b.ops {
		op.Err = cmp.Or(err, errUnanswered)
	}
	if err == nil {
		readOutcomes(response.(*pb.MultiResponse), b.ops)
	}
	if b.sent && slices.ContainsFunc(b.ops, func(op *Op) bool { return op.Kind == Delete }) {
		// A delete hides a put that gets the same millisecond, even a later one.
		time.Sleep(time.Millisecond)
	}
	b.report(func(op *Op) bool {
		switch {
		case op.Err == nil, errors.Is(op.Err, ErrRefused):
			return true
		case err != nil:
			if op.stage.Load() != unsent {
				op.Err = op.doubted(err)
			}
			return true
		case op.Kind == Increment && !errors.Is(op.Err, errNotNow):
			op.Err = op.doubted(op.Err)
			return true
		}
		return false
	})
	return b.ops
}

var (
	errUnanswered = errors.New("the server's answer left the call out")
	errLinkLost   = errors.New("the link to the server was lost, and an increment is never sent twice")
)

// report takes the ops that are finished out of the batch.
func (b *batch) report(isFinished func(*Op) bool) {
	var left []*Op
	finished := b.ops[:0]
	for _, op := range b.ops {
		if isFinished(op) {
			finished = append(finished, op)
		} else {
			left = append(left, op)
		}
	}
	if b.ops = left; len(finished) > 0 {
		b.done(finished)
	}
}

// SetRegion is called before each attempt, with the region of the first row. Later regions get a batch of their own.
func (b *batch) SetRegion(region hrpc.RegionInfo) {
	b.region = region
	if b.sent {
		b.report(func(op *Op) bool {
			op.Err = op.doubted(errLinkLost)
			return op.Kind == Increment
		})
	}
	stop := region.StopKey()
	inside := sort.Search(len(b.ops), func(i int) bool { return len(stop) > 0 && bytes.Compare(b.ops[i].Row, stop) >= 0 })
	if inside < len(b.ops) {
		go b.cluster.deliver(b.ops[inside:], b.done)
		b.ops = b.ops[:inside:inside]
	}
}

// SerializeCellBlocks is called just before each sending.
func (b *batch) SerializeCellBlocks() (request proto.Message, cells [][]byte, size uint32) {
	if slices.ContainsFunc(b.ops, func(op *Op) bool { return !op.Claim() }) {
		b.report(func(op *Op) bool { return !op.Claim() })
	}
	b.sent = true
	b.watchLink()
	request = b.draft.request(b.region, b.ops)
	return request, [][]byte{b.draft.cells}, uint32(len(b.draft.cells))
}

// watchLink ends a write that is stuck, for which gohbase has no deadline.
func (b *batch) watchLink() {
	if b.watchdog != nil {
		b.watchdog.Stop()
	}
	if link := b.region.Client(); link != nil {
		deadline, _ := b.ctx.Deadline()
		b.watchdog = time.AfterFunc(time.Until(deadline)+time.Second, link.Close)
	}
}

func (b *batch) Name() string                    { return "Multi" }
func (b *batch) Table() []byte                   { return b.table }
func (b *batch) Key() []byte                     { return b.key }
func (b *batch) Region() hrpc.RegionInfo         { return b.region }
func (b *batch) Context() context.Context        { return b.ctx }
func (b *batch) ResultChan() chan hrpc.RPCResult { return b.result }
func (b *batch) NewResponse() proto.Message      { return &pb.MultiResponse{} }
func (b *batch) CellBlocksEnabled() bool         { return true }

// ToProto is never called, since cell blocks are enabled.
func (b *batch) ToProto() proto.Message { return nil }

// DeserializeCellBlocks has gohbase hand out the cells that follow a response.
func (b *batch) DeserializeCellBlocks(response proto.Message, cells []byte) (read uint32, err error) {
	var get hrpc.Get
	for _, region := range response.(*pb.MultiResponse).RegionActionResult {
		for _, outcome := range region.ResultOrException {
			n, err := get.DeserializeCellBlocks(&pb.GetResponse{Result: outcome.Result}, cells[read:])
			if read += n; err != nil {
				return read, err
			}
		}
	}
	return read, nil
}
