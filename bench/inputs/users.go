//go:build corpus

package main

import (
	"math/rand/v2"

	hive "github.com/ffgen/ffgen/bench/out/ours/hive"
	"github.com/ffgen/ffgen/bench/out/ours/jaeger"
	"github.com/ffgen/ffgen/bench/out/ours/parquet"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func init() {
	inputs["parquet.bin"] = func(r *rand.Rand) ([]byte, error) { return footer(r).AppendThrift(nil, wire.Binary) }
	inputs["jaeger.bin"] = func(r *rand.Rand) ([]byte, error) { return batch(r).AppendThrift(nil, wire.Binary) }
	inputs["hive.bin"] = func(r *rand.Rand) ([]byte, error) { return table(r).AppendThrift(nil, wire.Binary) }
}

func name(r *rand.Rand) string { return word(r, scripts[0], 5+r.IntN(12)) }

func several[T any](count int, one func() T) []T {
	all := make([]T, count)
	for i := range all {
		all[i] = one()
	}
	return all
}

// footer describes a file of 20 columns in 4 row groups.
func footer(r *rand.Rand) *parquet.FileMetaData {
	const columns, rows = 20, 250_000
	column := func() parquet.ColumnChunk {
		offset := r.Int64N(1 << 30)
		return parquet.ColumnChunk{FileOffset: offset, MetaData: &parquet.ColumnMetaData{
			Type: parquet.TypeInt64, Encodings: []parquet.Encoding{parquet.EncodingPlain, parquet.EncodingRle, parquet.EncodingRleDictionary},
			PathInSchema: []string{name(r)}, Codec: parquet.CompressionCodecSnappy, NumValues: rows,
			TotalUncompressedSize: r.Int64N(1 << 22), TotalCompressedSize: r.Int64N(1 << 20),
			DataPageOffset: offset, DictionaryPageOffset: new(offset - 4000),
			Statistics: &parquet.Statistics{NullCount: new(r.Int64N(100)), MinValue: noise(r, 8), MaxValue: noise(r, 8)},
		}}
	}
	return &parquet.FileMetaData{
		Version: 2, NumRows: 4 * rows, CreatedBy: new("parquet-mr version 1.15.0"),
		Schema: several(columns, func() parquet.SchemaElement {
			return parquet.SchemaElement{Name: name(r), Type: new(parquet.TypeInt64), RepetitionType: new(parquet.FieldRepetitionTypeOptional)}
		}),
		RowGroups: several(4, func() parquet.RowGroup {
			return parquet.RowGroup{Columns: several(columns, column), TotalByteSize: r.Int64N(1 << 27), NumRows: rows}
		}),
		KeyValueMetadata: []parquet.KeyValue{{Key: "writer.schema", Value: new(word(r, scripts[0], 600))}},
	}
}

// batch holds 20 spans.
func batch(r *rand.Rand) *jaeger.Batch {
	tag := func() jaeger.Tag {
		switch r.IntN(6) {
		case 0:
			return jaeger.Tag{Key: name(r), VType: jaeger.TagTypeLong, VLong: new(r.Int64N(1000))}
		case 1:
			return jaeger.Tag{Key: name(r), VType: jaeger.TagTypeDouble, VDouble: new(r.Float64())}
		default:
			return jaeger.Tag{Key: name(r), VType: jaeger.TagTypeString, VStr: new(name(r) + "/" + name(r))}
		}
	}
	const start = 1_700_000_000_000_000
	return &jaeger.Batch{
		Process: &jaeger.Process{ServiceName: name(r), Tags: several(4, tag)},
		Spans: several(20, func() jaeger.Span {
			return jaeger.Span{
				TraceIDLow: r.Int64(), TraceIDHigh: r.Int64(), SpanID: r.Int64(), ParentSpanID: r.Int64(), OperationName: name(r),
				Flags: 1, StartTime: start + r.Int64N(1e9), Duration: r.Int64N(1e6), Tags: several(6, tag),
				Logs: several(r.IntN(3), func() jaeger.Log { return jaeger.Log{Timestamp: start + r.Int64N(1e9), Fields: several(2, tag)} }),
			}
		}),
	}
}

// table has 30 columns.
func table(r *rand.Rand) *hive.Table {
	column := func() hive.FieldSchema {
		return hive.FieldSchema{Name: name(r), Type: "bigint", Comment: name(r) + " " + name(r)}
	}
	parameters := func(count int) map[string]string {
		m := map[string]string{}
		for range count {
			m[name(r)] = name(r)
		}
		return m
	}
	return &hive.Table{
		TableName: name(r), DBName: name(r), Owner: name(r), CreateTime: 1_700_000_000, TableType: "EXTERNAL_TABLE",
		PartitionKeys: several(2, column), Parameters: parameters(8), CatName: new("hive"),
		Sd: &hive.StorageDescriptor{
			Cols: several(30, column), Location: "hdfs://warehouse/" + name(r), NumBuckets: -1, Parameters: parameters(0),
			InputFormat: "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", OutputFormat: "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
			SerdeInfo: &hive.SerDeInfo{SerializationLib: "org.apache.hadoop.hive.ql.io.orc.OrcSerde", Parameters: parameters(1)},
		},
	}
}
