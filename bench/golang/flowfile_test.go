package golang

import (
	"bytes"
	"io"
	"slices"
	"testing"

	apache "github.com/ffgen/ffgen/bench/out/apache/flowfile"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// Results go here, so that the compiler cannot keep them on the stack or drop the work.
var (
	keptOurs   flowfile.FlowFileRequest
	keptTheirs apache.FlowFileRequest
	keptBytes  []byte
	keptText   string
)

// keysOf returns the keys that an edit looks up: the first, the middle one, which it then sets, and the last.
func keysOf(r *flowfile.FlowFileRequest) [3]string {
	a := r.FlowFile.Attributes
	return [3]string{a.Pair(0)[0], a.Pair(a.Len() / 2)[0], a.Pair(a.Len() - 1)[0]}
}

func editOurs(a *flowfile.Attributes, keys *[3]string) {
	for _, key := range keys {
		keptText = a.Value(key)
	}
	a.Set(keys[1], "edited")
}

func editTheirs(a map[string]string, keys *[3]string) {
	for _, key := range keys {
		keptText = a[key]
	}
	a[keys[1]] = "edited"
}

func forApache(r *flowfile.FlowFileRequest) *apache.FlowFileRequest {
	return &apache.FlowFileRequest{ID: r.ID, FlowFile: &apache.ThriftFlowFile{Attributes: r.FlowFile.Attributes.Map(), Content: r.FlowFile.Content}}
}

func BenchmarkThrift(b *testing.B) {
	for _, size := range sizes {
		ours := requests(size)
		keys := each(ours, keysOf)
		for _, p := range protocols {
			encoded := each(ours, func(r *flowfile.FlowFileRequest) []byte { return must(r.AppendThrift(nil, p)) })
			time := func(work, subject string, operation func(int) error) {
				if size != "large" || work == "-encode" || work == "-decode" {
					measure(b, p.String()+work, size, subject, len(ours), operation)
				}
			}
			timeOurs(time, p, ours, encoded, keys)
			timeApache(time, p, each(ours, forApache), encoded, keys)
			if p == wire.Compact && slices.Contains(sizes[:3], size) {
				timeAllocation(time, ours, encoded)
			}
			if p == wire.Binary {
				timeGopkg(time, each(ours, forApache), encoded, keys)
			}
			if size == "large" && p != wire.JSON {
				timeCopy(b, p.String()+"-encode", p.String()+"-decode", ours)
			}
		}
	}
}

type timer func(work, subject string, operation func(int) error)

func timeOurs(time timer, p wire.Protocol, values []*flowfile.FlowFileRequest, encoded [][]byte, keys [][3]string) {
	var out []byte
	time("-encode", "ours", func(i int) (err error) {
		out, err = values[i].AppendThrift(out[:0], p)
		return err
	})
	time("-decode", "ours", func(i int) error { return keptOurs.UnmarshalThrift(encoded[i], p) })
	if p == wire.JSON {
		return
	}
	time("-borrow", "ours", func(i int) error { return keptOurs.BorrowThrift(encoded[i], p) })
	time("-edit", "ours", func(i int) (err error) {
		if err = keptOurs.UnmarshalThrift(encoded[i], p); err == nil {
			editOurs(&keptOurs.FlowFile.Attributes, &keys[i])
			out, err = keptOurs.AppendThrift(out[:0], p)
		}
		return err
	})
}

// timeAllocation makes the memory of a decode, and parses nothing.
func timeAllocation(time timer, values []*flowfile.FlowFileRequest, encoded [][]byte) {
	allocate := func(i int) error {
		keptOurs.FlowFile = new(flowfile.FlowFile)
		keptOurs.FlowFile.Attributes.Grow(values[i].FlowFile.Attributes.Len())
		return nil
	}
	time("-borrow", "allocation-baseline", allocate)
	time("-decode", "allocation-baseline", func(i int) error {
		keptBytes = bytes.Clone(encoded[i])
		return allocate(i)
	})
}

func timeApache(time timer, p wire.Protocol, values []*apache.FlowFileRequest, encoded [][]byte, keys [][3]string) {
	in, out := newApacheCodec(p), newApacheCodec(p)
	time("-encode", "apache", func(i int) error { return out.encode(values[i]) })
	time("-decode", "apache", func(i int) error { return in.decode(encoded[i], &keptTheirs) })
	if p == wire.JSON {
		return
	}
	time("-edit", "apache", func(i int) error {
		if err := in.decode(encoded[i], &keptTheirs); err != nil {
			return err
		}
		editTheirs(keptTheirs.FlowFile.Attributes, &keys[i])
		return out.encode(&keptTheirs)
	})
}

func timeGopkg(time timer, values []*apache.FlowFileRequest, encoded [][]byte, keys [][3]string) {
	var out []byte
	time("-encode", "gopkg-baseline", func(i int) error {
		out = gopkgEncode(out[:0], values[i])
		return nil
	})
	time("-decode", "gopkg-baseline", func(i int) error { return gopkgDecode(encoded[i], &keptTheirs) })
	time("-edit", "gopkg-baseline", func(i int) (err error) {
		if err = gopkgDecode(encoded[i], &keptTheirs); err == nil {
			editTheirs(keptTheirs.FlowFile.Attributes, &keys[i])
			out = gopkgEncode(out[:0], &keptTheirs)
		}
		return err
	})
}

func timeCopy(b *testing.B, write, read string, values []*flowfile.FlowFileRequest) {
	var out []byte
	measure(b, write, "large", "copy", len(values), func(i int) error {
		out = append(out[:0], values[i].FlowFile.Content...)
		return nil
	})
	measure(b, read, "large", "copy", len(values), func(i int) error {
		keptBytes = bytes.Clone(values[i].FlowFile.Content)
		return nil
	})
}

func BenchmarkPackages(b *testing.B) {
	for _, size := range sizes {
		timePackage(b, "v3", flowfile.V3, size)
	}
	timePackage(b, "v2", flowfile.V2, "large")
	timePackage(b, "v1", flowfile.V1, "large")
}

func timePackage(b *testing.B, name string, format flowfile.Format, size string) {
	values := requests(size)
	keys := each(values, keysOf)
	encoded := each(values, func(r *flowfile.FlowFileRequest) []byte { return must(format.Append(nil, r.FlowFile)) })
	var out []byte
	reader := flowfile.NewBytesReader(nil, format)
	unpack := func(i int) (err error) {
		reader.ResetBytes(encoded[i])
		keptOurs.FlowFile, err = reader.NextFlowFile()
		return err
	}
	measure(b, name+"-pack", size, "ours", len(values), func(i int) (err error) {
		out, err = format.Append(out[:0], values[i].FlowFile)
		return err
	})
	measure(b, name+"-unpack", size, "ours", len(values), unpack)
	if size == "large" {
		timeCopy(b, name+"-pack", name+"-unpack", values)
		return
	}
	measure(b, name+"-edit", size, "ours", len(values), func(i int) (err error) {
		if err = unpack(i); err == nil {
			editOurs(&keptOurs.FlowFile.Attributes, &keys[i])
			out, err = format.Append(out[:0], keptOurs.FlowFile)
		}
		return err
	})
}

// A peer that did other work would make its ratios meaningless.
func TestPeersDoTheSameWork(t *testing.T) {
	for _, request := range requests("accented") {
		var theirs apache.FlowFileRequest
		var back flowfile.FlowFileRequest
		if err := gopkgDecode(must(request.AppendThrift(nil, wire.Binary)), &theirs); err != nil {
			t.Fatal(err)
		}
		if err := back.UnmarshalThrift(gopkgEncode(nil, &theirs), wire.Binary); err != nil || !back.Equal(request) {
			t.Fatalf("through gopkg: %v, %v", &back, err)
		}
		for _, p := range protocols {
			in, out := newApacheCodec(p), newApacheCodec(p)
			if err := in.decode(must(request.AppendThrift(nil, p)), &theirs); err != nil || out.encode(&theirs) != nil {
				t.Fatal(p, err)
			}
			if err := back.UnmarshalThrift(must(io.ReadAll(out.buffer)), p); err != nil || !back.Equal(request) {
				t.Fatalf("through Apache's %s: %v, %v", p, &back, err)
			}
		}
	}
}
