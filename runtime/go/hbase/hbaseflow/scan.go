package hbaseflow

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/hbase"
)

var (
	oneTable    = &flow.Property{Name: "Table", Required: true, Doc: "The table"}
	scanFamily  = &flow.Property{Name: "Family", Doc: "The one column family that is read"}
	scanColumns = &flow.Property{Name: "Columns", Doc: "The qualifiers that are read, separated by commas"}
	from        = &flow.Property{Name: "From", Doc: "The lowest row key"}
	to          = &flow.Property{Name: "To", Doc: "The first row key above the range"}
	prefix      = &flow.Property{Name: "Prefix", Doc: "What the row keys start with"}
	reverse     = &flow.Property{Name: "Reverse", Kind: flow.Bool, Default: "false", Doc: "Goes from the highest key to the lowest"}
	pageRows    = &flow.Property{Name: "Batch Size", Kind: flow.Int, Min: 1, Max: 1_000_000, Default: "1000", Doc: "The most rows in each run"}
)

// Scan reads a table.
var Scan = &flow.Type{
	Name: "ScanHBase",
	Doc: "Makes a FlowFile of each row, with its cells in `hbase.cells` for ExtractHBaseCells. Its position is committed with the FlowFiles, " +
		"so each row comes once, also across restarts. At the end it keeps looking for rows beyond the last. Another table or range starts afresh.",
	Input: flow.InputForbidden, Serial: true,
	Properties:    withCluster(oneTable, scanFamily, scanColumns, from, to, prefix, reverse, versions, types, pageRows),
	Relationships: []flow.Relationship{{Name: flow.Success, Doc: "The rows"}},
	New: func(c *flow.Config) flow.Processor {
		as, err := parseTypes(c.Text(types))
		c.Reject(types, err)
		encode := func(p *flow.Property, text string, serializer hbase.Serializer) []byte {
			if text == "" || serializer == nil {
				return []byte(text)
			}
			data, err := serializer.Serialize(text)
			c.Reject(p, err)
			return data
		}
		key := func(p *flow.Property) []byte { return encode(p, c.Text(p), as.RowAs) }
		scan := hbase.Scan{
			Table: c.Text(oneTable), From: key(from), To: key(to), Prefix: key(prefix), Reverse: c.Bool(reverse),
			Family: string(encode(scanFamily, c.Text(scanFamily), as.FamilyAs)), Versions: c.Int(versions), PageRows: c.Int(pageRows),
		}
		for _, name := range commaList(c.Text(scanColumns)) {
			scan.Qualifiers = append(scan.Qualifiers, encode(scanColumns, name, as.QualifierAs))
		}
		identity := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %t", scan.Table, scan.From, scan.To, scan.Prefix, scan.Reverse))
		return &scanner{connect(c), scan, fmt.Sprintf("after.%.8x", identity[:])}
	},
}

type scanner struct {
	connection
	scan     hbase.Scan
	position string
}

func (r *scanner) Trigger(ctx context.Context, s *flow.Session) (err error) {
	if r.scan.After, err = hex.DecodeString(s.State(r.position)); err != nil {
		return err
	}
	rows, err := r.client.Page(ctx, r.scan)
	for _, found := range rows {
		f := s.Create()
		setCells(f, found)
		s.Report(f, provenance.Receive, "hbase")
		s.Transfer(f, flow.Success)
	}
	if len(rows) > 0 {
		s.SetState(r.position, hex.EncodeToString(rows[len(rows)-1].Key()))
	}
	return err
}
