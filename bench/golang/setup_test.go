// Package golang times the Go SDK beside its peers. Benchmarks are named work/size/subject.
package golang

import (
	"bytes"
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

var (
	sizes     = []string{"tiny", "typical", "wide", "accented", "varied", "large"}
	protocols = []wire.Protocol{wire.Binary, wire.Compact, wire.JSON}
	filter    = regexp.MustCompile(os.Getenv("BENCH_FILTER"))
	ctx       = context.Background()
)

// measure times an operation that takes the inputs in rotation. Their number is a power of two.
func measure(b *testing.B, work, size, subject string, inputs int, operation func(i int) error) {
	if !filter.MatchString(work + "/" + size) {
		return
	}
	b.Run(work+"/"+size+"/"+subject, func(b *testing.B) {
		b.ReportAllocs()
		for i := range b.N {
			if err := operation(i & (inputs - 1)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func input(name string) []byte { return must(os.ReadFile("../out/inputs/" + name)) }

// requests builds each FlowFile attribute by attribute, as a sender would.
func requests(size string) (all []*flowfile.FlowFileRequest) {
	for f, err := range flowfile.NewBytesReader(input(size+".v3"), flowfile.V3).FlowFiles() {
		built := flowfile.New(bytes.Clone(must(f, err).Content))
		for key, value := range f.Attributes.All() {
			built.Attributes.Set(strings.Clone(key), strings.Clone(value))
		}
		all = append(all, &flowfile.FlowFileRequest{ID: 1_234_567, FlowFile: built})
	}
	return all
}

func each[A, B any](all []A, convert func(A) B) (converted []B) {
	for _, a := range all {
		converted = append(converted, convert(a))
	}
	return converted
}

// apacheCodec keeps one buffer and one protocol, which is the library's fastest way.
type apacheCodec struct {
	buffer   *thrift.TMemoryBuffer
	protocol thrift.TProtocol
}

func newApacheCodec(p wire.Protocol) apacheCodec {
	c := apacheCodec{buffer: thrift.NewTMemoryBuffer()}
	switch p {
	case wire.Compact:
		c.protocol = thrift.NewTCompactProtocolConf(c.buffer, nil)
	case wire.JSON:
		c.protocol = thrift.NewTJSONProtocol(c.buffer)
	default:
		c.protocol = thrift.NewTBinaryProtocolConf(c.buffer, nil)
	}
	return c
}

func (c apacheCodec) encode(v thrift.TStruct) error {
	c.buffer.Reset()
	if err := v.Write(ctx, c.protocol); err != nil {
		return err
	}
	return c.protocol.Flush(ctx)
}

// decode reads data where it is: the library's own deserializer would copy it first.
func (c apacheCodec) decode(data []byte, v thrift.TStruct) error {
	*c.buffer.Buffer = *bytes.NewBuffer(data)
	return v.Read(ctx, c.protocol)
}
