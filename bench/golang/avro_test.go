package golang

import (
	"fmt"
	"os"
	"testing"

	"github.com/hamba/avro/v2"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// avroRequest holds what a FlowFileRequest does.
type avroRequest struct {
	ID         int64             `avro:"id"`
	Attributes map[string]string `avro:"attributes"`
	Content    []byte            `avro:"content"`
}

var (
	avroSchema = avro.MustParse(`{"type": "record", "name": "Request", "fields": [{"name": "id", "type": "long"},
		{"name": "attributes", "type": {"type": "map", "values": "string"}}, {"name": "content", "type": "bytes"}]}`)
	keptAvro avroRequest
)

// BenchmarkAvro times Avro as a peer of the compact protocol, and our FlowFile without its request and id.
// It prints the sizes too.
func BenchmarkAvro(b *testing.B) {
	for _, size := range sizes[:3] {
		ours := requests(size)
		values := each(ours, func(r *flowfile.FlowFileRequest) *avroRequest {
			return &avroRequest{r.ID, r.FlowFile.Attributes.Map(), r.FlowFile.Content}
		})
		encoded := each(values, func(v *avroRequest) []byte { return must(avro.Marshal(avroSchema, v)) })
		out, in := avro.NewWriter(nil, 1<<16), avro.NewReader(nil, 0)
		measure(b, "compact-encode", size, "avro", len(values), func(i int) error {
			out.Reset(nil)
			out.WriteVal(avroSchema, values[i])
			return out.Error
		})
		measure(b, "compact-decode", size, "avro", len(values), func(i int) error {
			keptAvro = avroRequest{}
			in.Reset(encoded[i]).ReadVal(avroSchema, &keptAvro)
			return in.Error
		})
		var buffer []byte
		measure(b, "binary-encode", size, "without-id-baseline", len(ours), func(i int) (err error) {
			buffer, err = ours[i].FlowFile.AppendThrift(buffer[:0], wire.Binary)
			return err
		})
		length := func(v wire.Struct, p wire.Protocol) int { return len(must((&wire.Writer{Protocol: p}).Append(nil, v))) }
		fmt.Fprintf(os.Stderr, "%s: Avro %d B, compact %d B (%d without the id), binary %d B (%d without the id)\n", size, len(encoded[0]),
			length(ours[0], wire.Compact), length(ours[0].FlowFile, wire.Compact), length(ours[0], wire.Binary), length(ours[0].FlowFile, wire.Binary))
	}
}
