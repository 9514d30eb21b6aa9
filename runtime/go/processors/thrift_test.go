package processors_test

import (
	"context"
	"errors"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

// All Thrift bytes in these tests are written by Apache's library.
var apacheProtocols = map[string]thrift.TProtocolFactory{
	"BINARY": thrift.NewTBinaryProtocolFactoryConf(nil), "COMPACT": thrift.NewTCompactProtocolFactoryConf(nil), "JSON": thrift.NewTJSONProtocolFactory(),
}

type (
	field struct {
		id    int16
		value any
	}
	structure []field
	pairs     []string
	structs   []structure
)

func thriftFile(content string, attributes ...string) structure {
	return structure{{3, pairs(attributes)}, {15, []byte(content)}}
}

func apache(t *testing.T, protocol string, value structure) string {
	t.Helper()
	buffer := thrift.NewTMemoryBuffer()
	p := apacheProtocols[protocol].GetProtocol(buffer)
	_, write := writer(t.Context(), p, value)
	must(t, errors.Join(write(), p.Flush(t.Context())))
	return buffer.String()
}

func writer(ctx context.Context, p thrift.TProtocol, value any) (thrift.TType, func() error) {
	switch v := value.(type) {
	case int32:
		return thrift.I32, func() error { return p.WriteI32(ctx, v) }
	case int64:
		return thrift.I64, func() error { return p.WriteI64(ctx, v) }
	case []byte:
		return thrift.STRING, func() error { return p.WriteBinary(ctx, v) }
	case pairs:
		return thrift.MAP, func() error {
			err := p.WriteMapBegin(ctx, thrift.STRING, thrift.STRING, len(v)/2)
			for _, text := range v {
				err = errors.Join(err, p.WriteString(ctx, text))
			}
			return errors.Join(err, p.WriteMapEnd(ctx))
		}
	case structs:
		return thrift.LIST, func() error {
			err := p.WriteListBegin(ctx, thrift.STRUCT, len(v))
			for _, item := range v {
				_, write := writer(ctx, p, item)
				err = errors.Join(err, write())
			}
			return errors.Join(err, p.WriteListEnd(ctx))
		}
	}
	return thrift.STRUCT, func() error {
		err := p.WriteStructBegin(ctx, "")
		for _, f := range value.(structure) {
			kind, write := writer(ctx, p, f.value)
			err = errors.Join(err, p.WriteFieldBegin(ctx, "", kind, f.id), write(), p.WriteFieldEnd(ctx))
		}
		return errors.Join(err, p.WriteFieldStop(ctx), p.WriteStructEnd(ctx))
	}
}

var request = structure{{1, int64(-7)}, {3, thriftFile("\x00body\xff", "colour", "grün", "filename", "a.txt")}}

func reply(code int32, id int64, file structure) structure {
	return structure{{1, code}, {2, id}, {3, file}}
}

func TestThriftRoundTrip(t *testing.T) {
	for protocol := range apacheProtocols {
		for _, c := range []struct {
			scope, content string
			sent           pairs
		}{
			{"All", "\x00body\xff", pairs{"colour", "grün", "filename", "a.txt"}},
			{"Attributes", "", pairs{"colour", "grün", "filename", "a.txt"}},
			{"Content", "\x00body\xff", nil},
		} {
			properties := props{"ThriftProtocol": protocol, "ConversionScope": c.scope}
			file := once(t, processors.FromThrift, properties, apache(t, protocol, request), "kept", "1").Expect(flow.Success, 1)[0]
			want := attrs{"kept": "1", "thrift.id": "-7"}
			for i := 0; i < len(c.sent); i += 2 {
				want["thrift.attr."+c.sent[i]] = c.sent[i+1]
			}
			same(t, want, own(file))
			same(t, c.content, string(file.Content))

			file = once(t, processors.ToThrift, properties, "\x00body\xff",
				"thrift.id", "-7", "thrift.attr.colour", "grün", "thrift.attr.filename", "a.txt", "error", "old").Expect(flow.Success, 1)[0]
			same(t, apache(t, protocol, reply(1, -7, thriftFile(c.content, c.sent...))), string(file.Content))
			same(t, "200", file.Attributes.Value("thrift.http_status_attr"))
		}
	}
}

func TestDynamicProtocolIsPerFlowFile(t *testing.T) {
	r := flowtest.New(t, processors.FromThrift, props{"DynamicProtocol": "true"})
	for protocol := range apacheProtocols {
		r.Enqueue(apache(t, protocol, request), "thrift.protocol", protocol)
	}
	r.Enqueue(apache(t, "BINARY", request))
	r.Enqueue(apache(t, "BINARY", request), "thrift.protocol", "XML")
	r.Run()
	r.Expect(flow.Success, 3)
	r.Expect(flow.Failure, 2)
	once(t, processors.FromThrift, nil, apache(t, "BINARY", request), "thrift.protocol", "JSON").Expect(flow.Success, 1)
}

func TestThriftFailuresAreUntouched(t *testing.T) {
	whole := apache(t, "BINARY", request)
	for _, content := range []string{"", whole[:len(whole)-3], whole + "x", apache(t, "JSON", request)} {
		r := once(t, processors.FromThrift, nil, content)
		failed(t, r, content, "not a FlowFileRequest in the binary protocol")
		same(t, 1, len(own(r.Output(flow.Failure)[0])))
	}
	failed(t, once(t, processors.ToThrift, nil, "body", "thrift.id", "seven"), "body", "not a 64-bit integer")
	failed(t, once(t, processors.ToThrift, nil, "body", "thrift.attr.k", "\xff"), "body", "UTF-8")
}

func TestErrorAndRetryReplies(t *testing.T) {
	for name, code := range map[string]int32{"ERROR": 0, "retry": 2} {
		r := once(t, processors.ToThrift, props{"Response Code": "${code}"}, "garbage", "code", name, "error", "why")
		same(t, apache(t, "BINARY", reply(code, 0, thriftFile("", "error", "why"))), string(r.Expect(flow.Success, 1)[0].Content))
	}
}

func TestPlainAttributeNames(t *testing.T) {
	plain, content := props{"Plain Attribute Names": "true"}, apache(t, "BINARY", request)
	file := once(t, processors.FromThrift, plain, content).Expect(flow.Success, 1)[0]
	same(t, attrs{"colour": "grün", "thrift.id": "-7"}, own(file))
	same(t, "a.txt", file.Attributes.Value("filename"))
	failed(t, once(t, processors.FromThrift, plain, content, "colour", "set by the flow"), content, `may not set the attribute "colour"`)
}

func TestPutThriftIDL(t *testing.T) {
	file := once(t, processors.PutThriftIDL, nil, "old").Expect(flow.Success, 1)[0]
	contains(t, string(file.Content), "struct FlowFileRequest {")
	same(t, attrs{"thrift.filename": "flowfile_nifi.thrift"}, own(file))
}

func TestRecordSets(t *testing.T) {
	for protocol := range apacheProtocols {
		properties := props{"ThriftProtocol": protocol}
		set := apache(t, protocol, structure{{1, structs{thriftFile("one", "k", "1"), thriftFile("", "k", "2")}}})
		r := once(t, processors.SplitRecordSet, properties, set)
		parts := r.Expect(flow.Success, 2)
		same(t, []string{"1", "2"}, values(parts, "k"))
		same(t, []string{"one", ""}, []string{string(parts[0].Content), string(parts[1].Content)})
		r.Expect(flow.Original, 1)

		r = once(t, processors.SplitRecordSet, properties, set[:len(set)-2])
		failed(t, r, set[:len(set)-2], "truncated")
		r.Expect(flow.Success, 0)

		r = flowtest.New(t, processors.MergeRecordSet, properties)
		r.Enqueue("one")
		r.Enqueue("bad", "k", "\xff")
		r.Enqueue("two")
		r.Run()
		var members structs
		for _, file := range r.Expect(flow.Original, 2) {
			id := file.Attributes.Value("uuid")
			members = append(members, thriftFile(string(file.Content), "uuid", id, "filename", id, "path", "./"))
		}
		same(t, apache(t, protocol, structure{{1, members}}), string(r.Expect(flow.Success, 1)[0].Content))
		failed(t, r, "bad", "UTF-8")
	}
}
