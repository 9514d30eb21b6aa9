package hbase

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/tsuna/gohbase/hrpc"
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

func (c *cluster) Page(ctx context.Context, r Range) ([]Row, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	for !r.empty() {
		call, err := hrpc.NewScanRange(ctx, []byte(r.Table), r.firstKey(), nil)
		if err != nil {
			return nil, err
		}
		response, err := c.send(page{call, r})
		if err != nil {
			if errors.Is(err, ErrRefused) || c.life.Err() != nil || !pause(ctx, 100*time.Millisecond) {
				return nil, err
			}
			continue
		}
		var rows []Row
		for _, result := range response.(*pb.ScanResponse).Results {
			rows = append(rows, cellsOf(result.Cell))
		}
		if len(rows) > 0 || !r.leave(call.Region()) {
			return rows, nil
		}
	}
	return nil, nil
}

// firstKey returns a key in the region where the range begins.
func (r *Range) firstKey() []byte {
	if !r.Reverse {
		return lookupKey(r.Low)
	}
	below := bytes.Clone(r.High)
	if end := len(below) - 1; end >= 0 && below[end] == 0 {
		return lookupKey(below[:end])
	} else if end >= 0 {
		below[end]--
	}
	return lookupKey(append(below, bytes.Repeat([]byte{0xff}, 1024)...))
}

// leave moves the range past a region, and reports whether there is another.
func (r *Range) leave(region hrpc.RegionInfo) bool {
	if r.Reverse {
		r.High = region.StartKey()
		return len(r.High) > 0
	}
	r.Low = region.StopKey()
	return len(r.Low) > 0
}

// A page opens a scanner, reads whole rows and closes it, all in one request, so it is safe to send again.
// gohbase's own scanner skips rows when it resends a request whose answer was lost.
type page struct {
	*hrpc.Scan
	rows Range
}

// Fields of HBase 2's Scan message that gohbase does not know.
const (
	includeStartRow = 21
	includeStopRow  = 22
)

func (p page) ToProto() proto.Message {
	request, r := p.Scan.ToProto().(*pb.ScanRequest), p.rows
	request.ClientHandlesPartials, request.ClientHandlesHeartbeats = nil, nil
	request.CloseScanner, request.NumberOfRows = new(true), positive(r.Limit)
	scan := request.Scan
	scan.Column, scan.MaxVersions = columnMessages(r.Family, r.Qualifiers), positive(r.Versions)
	scan.StartRow, scan.StopRow = r.Low, r.High
	if r.Reverse {
		scan.StartRow, scan.StopRow, scan.Reversed = r.High, r.Low, new(true)
		scan.ProtoReflect().SetUnknown(appendFlag(appendFlag(nil, includeStartRow, len(r.High) == 0), includeStopRow, true))
	}
	return request
}

func appendFlag(fields []byte, number protowire.Number, value bool) []byte {
	return protowire.AppendVarint(protowire.AppendTag(fields, number, protowire.VarintType), protowire.EncodeBool(value))
}
