package golang

import (
	"github.com/cloudwego/gopkg/protocol/thrift"

	apache "github.com/ffgen/ffgen/bench/out/apache/flowfile"
)

// This baseline is ours: straight-line calls to gopkg that fill a native map, as thriftgo's fastgo
// back end would print them. It checks no text and no counts, and uses gopkg's quick allocator.
func init() { thrift.SetSpanCache(true) }

func gopkgEncode(b []byte, v *apache.FlowFileRequest) []byte {
	b = thrift.Binary.AppendI64(append(b, byte(thrift.I64), 0, 1), v.ID)
	b = append(b, byte(thrift.STRUCT), 0, 3, byte(thrift.MAP), 0, 3)
	b = thrift.Binary.AppendMapBegin(b, thrift.STRING, thrift.STRING, len(v.FlowFile.Attributes))
	for key, value := range v.FlowFile.Attributes {
		b = thrift.Binary.AppendString(thrift.Binary.AppendString(b, key), value)
	}
	b = thrift.Binary.AppendBinary(append(b, byte(thrift.STRING), 0, 15), v.FlowFile.Content)
	return append(b, 0, 0)
}

func gopkgDecode(b []byte, v *apache.FlowFileRequest) error {
	for {
		kind, id, n, err := thrift.Binary.ReadFieldBegin(b)
		if b = b[n:]; err != nil || kind == thrift.STOP {
			return err
		}
		switch int(id)<<8 | int(kind) {
		case 1<<8 | int(thrift.I64):
			v.ID, n, err = thrift.Binary.ReadI64(b)
		case 3<<8 | int(thrift.STRUCT):
			v.FlowFile = new(apache.ThriftFlowFile)
			n, err = gopkgDecodeFlowFile(b, v.FlowFile)
		default:
			n, err = thrift.Binary.Skip(b, kind)
		}
		if b = b[n:]; err != nil {
			return err
		}
	}
}

func gopkgDecodeFlowFile(b []byte, v *apache.ThriftFlowFile) (at int, err error) {
	for {
		kind, id, n, err := thrift.Binary.ReadFieldBegin(b[at:])
		if at += n; err != nil || kind == thrift.STOP {
			return at, err
		}
		switch int(id)<<8 | int(kind) {
		case 3<<8 | int(thrift.MAP):
			v.Attributes, n, err = gopkgDecodeMap(b[at:])
		case 15<<8 | int(thrift.STRING):
			v.Content, n, err = thrift.Binary.ReadBinary(b[at:])
		default:
			n, err = thrift.Binary.Skip(b[at:], kind)
		}
		if at += n; err != nil {
			return at, err
		}
	}
}

func gopkgDecodeMap(b []byte) (map[string]string, int, error) {
	_, _, count, at, err := thrift.Binary.ReadMapBegin(b)
	if err != nil {
		return nil, at, err
	}
	m := make(map[string]string, count)
	for range count {
		key, n, err := thrift.Binary.ReadString(b[at:])
		if at += n; err != nil {
			return nil, at, err
		}
		if m[key], n, err = thrift.Binary.ReadString(b[at:]); err != nil {
			return nil, at, err
		}
		at += n
	}
	return m, at, nil
}
