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
	deleteTypes   = [...]pb.MutationProto_DeleteType{NamedColumns: pb.MutationProto_DELETE_MULTIPLE_VERSIONS, WholeFamily: pb.MutationProto_DELETE_FAMILY}
	skipLog       = pb.MutationProto_SKIP_WAL
)

// An action holds all the messages of a one-cell mutation, so that a batch of them takes one allocation.
type action struct {
	pb.Action
	index    uint32
	mutation pb.MutationProto
	family   pb.MutationProto_ColumnValue
	cell     pb.MutationProto_ColumnValue_QualifierValue
	families [1]*pb.MutationProto_ColumnValue
	cells    [1]*pb.MutationProto_ColumnValue_QualifierValue
}

// A draft is the memory of a request, which is reused because it is many times the size of the calls.
type draft struct {
	actions []action
	listed  []*pb.Action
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
	actions, listed := d.actions, d.listed
	var family []byte
	for i, op := range ops {
		a := &actions[i]
		a.index, a.Index, listed[i] = uint32(i), &a.index, &a.Action
		if op.Family != string(family) {
			family = []byte(op.Family)
		}
		if op.Kind == Get {
			a.Get = getMessage(op)
		} else {
			a.mutate(op, family)
		}
	}
	name := &pb.RegionSpecifier{Type: pb.RegionSpecifier_REGION_NAME.Enum(), Value: region.Name()}
	return &pb.MultiRequest{RegionAction: []*pb.RegionAction{{Region: name, Action: listed}}}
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

func (a *action) mutate(op *Op, family []byte) {
	a.Mutation = &a.mutation
	a.mutation.Row, a.mutation.MutateType = op.Row, &mutationTypes[op.Kind]
	if op.SkipLog {
		a.mutation.Durability = &skipLog
	}
	if op.Timestamp != nil {
		a.mutation.Timestamp = new(uint64(*op.Timestamp))
	}
	if op.Scope == WholeRow {
		return
	}
	a.families[0], a.cells[0] = &a.family, &a.cell
	a.mutation.ColumnValue, a.family.Family, a.family.QualifierValue = a.families[:], family, a.cells[:]
	for range len(op.Columns) - 1 {
		a.family.QualifierValue = append(a.family.QualifierValue, new(pb.MutationProto_ColumnValue_QualifierValue))
	}
	for i, cell := range a.family.QualifierValue {
		cell.Timestamp = a.mutation.Timestamp
		if op.Scope == NamedColumns {
			cell.Qualifier = present(op.Columns[i].Qualifier)
		}
		switch op.Kind {
		case Put:
			cell.Value = present(op.Columns[i].Value)
		case Increment:
			cell.Value = binary.BigEndian.AppendUint64(nil, uint64(op.Amount))
		default:
			cell.DeleteType = &deleteTypes[op.Scope]
		}
	}
}

// present keeps protobuf from leaving out what is empty.
func present(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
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
