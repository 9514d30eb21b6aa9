package hbase

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/tsuna/gohbase/hrpc"
	"github.com/tsuna/gohbase/pb"
)

var (
	mutationTypes = [...]pb.MutationProto_MutationType{Put: pb.MutationProto_PUT, Increment: pb.MutationProto_INCREMENT, Delete: pb.MutationProto_DELETE}
	skipLog       = pb.MutationProto_SKIP_WAL
)

// An action holds all the messages of a mutation, so that a batch of them takes one allocation.
type action struct {
	pb.Action
	index    uint32
	cells    int32
	mutation pb.MutationProto
}

// A draft is the memory of a request, which is reused because it is many times the size of the calls.
type draft struct {
	actions []action
	listed  []*pb.Action
	// cells follow the request, as Java's client sends them. The server then stores them without parsing a message for each.
	cells []byte
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

func (d *draft) release() {
	clear(d.actions)
	d.actions = d.actions[:0]
	drafts.Put(d)
}

func (d *draft) request(region hrpc.RegionInfo, ops []*Op) *pb.MultiRequest {
	clear(d.actions)
	d.actions, d.listed = slices.Grow(d.actions[:0], len(ops))[:len(ops)], slices.Grow(d.listed[:0], len(ops))[:len(ops)]
	d.cells = d.cells[:0]
	for i, op := range ops {
		a := &d.actions[i]
		a.index, a.Index, d.listed[i] = uint32(i), &a.index, &a.Action
		if op.Kind == Get {
			a.Get = getMessage(op)
		} else {
			d.cells, a.cells = appendCells(d.cells, &op.Call)
			a.mutate(op)
		}
	}
	name := &pb.RegionSpecifier{Type: pb.RegionSpecifier_REGION_NAME.Enum(), Value: region.Name()}
	return &pb.MultiRequest{RegionAction: []*pb.RegionAction{{Region: name, Action: d.listed}}}
}

func getMessage(op *Op) *pb.Get {
	var qualifiers [][]byte
	for _, column := range op.Columns {
		qualifiers = append(qualifiers, column.Qualifier)
	}
	return &pb.Get{Row: op.Row, Column: columnMessages(op.Family, qualifiers), MaxVersions: positive(op.Versions)}
}

func columnMessages(family string, qualifiers [][]byte) []*pb.Column {
	if family == "" {
		return nil
	}
	return []*pb.Column{{Family: []byte(family), Qualifier: qualifiers}}
}

func positive(n int) *uint32 { return new(uint32(min(max(n, 1), math.MaxInt32))) }

func (a *action) mutate(op *Op) {
	a.Mutation = &a.mutation
	a.mutation.Row, a.mutation.MutateType, a.mutation.AssociatedCellCount = op.Row, &mutationTypes[op.Kind], &a.cells
	if op.SkipLog {
		a.mutation.Durability = &skipLog
	}
	if op.Timestamp != nil {
		a.mutation.Timestamp = new(uint64(*op.Timestamp))
	}
}

// The types of HBase's KeyValue.
const (
	putCell          = 4
	deleteColumnCell = 12
	deleteFamilyCell = 14
)

func appendCells(block []byte, call *Call) (_ []byte, count int32) {
	if call.Scope == WholeFamily {
		return appendCell(block, call, deleteFamilyCell, Column{}), 1
	}
	for _, column := range call.Columns {
		kind := byte(putCell)
		switch call.Kind {
		case Increment:
			column.Value = binary.BigEndian.AppendUint64(nil, uint64(call.Amount))
		case Delete:
			kind, column.Value = deleteColumnCell, nil
		}
		block = appendCell(block, call, kind, column)
	}
	return block, int32(len(call.Columns))
}

// appendCell writes a KeyValue. gohbase's own writer makes seven slices for each.
func appendCell(block []byte, call *Call, kind byte, column Column) []byte {
	timestamp := int64(math.MaxInt64) // the server's time
	if call.Timestamp != nil {
		timestamp = *call.Timestamp
	}
	key := 2 + len(call.Row) + 1 + len(call.Family) + len(column.Qualifier) + 8 + 1
	for _, size := range [...]int{4 + 4 + key + len(column.Value), key, len(column.Value)} {
		block = binary.BigEndian.AppendUint32(block, uint32(size))
	}
	block = append(binary.BigEndian.AppendUint16(block, uint16(len(call.Row))), call.Row...)
	block = append(append(append(block, byte(len(call.Family))), call.Family...), column.Qualifier...)
	return append(append(binary.BigEndian.AppendUint64(block, uint64(timestamp)), kind), column.Value...)
}

func readOutcomes(response *pb.MultiResponse, ops []*Op) {
	for _, region := range response.RegionActionResult {
		if region.Exception != nil {
			err := judgeMessage(region.Exception)
			for _, op := range ops {
				op.Err = err
			}
		}
		for _, outcome := range region.ResultOrException {
			if i := int(outcome.GetIndex()); i < len(ops) {
				readOutcome(outcome, ops[i])
			}
		}
	}
}

func readOutcome(outcome *pb.ResultOrException, op *Op) {
	cells := outcome.Result.GetCell()
	switch {
	case outcome.Exception != nil:
		op.Err = judgeMessage(outcome.Exception)
	case op.Kind == Get && outcome.Result != nil:
		op.Result.Cells, op.Err = cellsOf(cells), nil
	case op.Kind == Increment && len(cells) == 1 && len(cells[0].Value) == 8:
		op.Result.Count, op.Err = int64(binary.BigEndian.Uint64(cells[0].Value)), nil
	case op.Kind == Put, op.Kind == Delete:
		op.Err = nil
	}
}

func judgeMessage(exception *pb.NameBytesPair) error {
	return judge(exception.GetName() + "\n" + string(exception.Value))
}

// cellsOf caps each slice, since they are all parts of one response.
func cellsOf(messages []*pb.Cell) (cells []Cell) {
	capped := func(data []byte) []byte { return data[:len(data):len(data)] }
	for _, m := range messages {
		cells = append(cells, Cell{capped(m.Row), capped(m.Family), capped(m.Qualifier), capped(m.Value), int64(m.GetTimestamp())})
	}
	return cells
}
