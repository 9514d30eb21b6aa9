package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/interop"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

var (
	formats   = map[string]flowfile.Format{"v3": flowfile.V3, "v1": flowfile.V1}
	protocols = map[string]wire.Protocol{"binary": wire.Binary, "compact": wire.Compact, "json": wire.JSON}
	// V2 is V3's code without a signature.
	encodings = []string{"v3", "v1", "binary", "compact", "json"}
)

// codecs has Go encode and decode, and look up each attribute.
func codecs() {
	for _, encoding := range encodings {
		for _, r := range []row{{"go", encoding, records, 1000}, {"go", encoding, attributes, 1000}, {"go", encoding, content, 4 << 10}} {
			r.compare(func(size int) job {
				// The usual size takes ten inputs in rotation, so that the processor's caches do not favour it.
				trips, turn := make([]func(), factor*r.usual/size), 0
				for i := range trips {
					files := input(r.dimension, size)
					if protocol, ok := protocols[encoding]; ok {
						trips[i] = thriftTrip(protocol, recordSet(files))
					} else {
						trips[i] = packageTrip(formats[encoding], files)
					}
				}
				return func() time.Duration { turn++; return timed(trips[turn%len(trips)]) }
			})
		}
	}
}

func packageTrip(format flowfile.Format, files []*flowfile.FlowFile) func() {
	var data []byte
	return func() {
		data = pack(data[:0], format, files)
		for file, err := range flowfile.NewBytesReader(data, format).FlowFiles() {
			lookUpAll(must(file, err))
		}
	}
}

func thriftTrip(protocol wire.Protocol, set *flowfile.RecordSet) func() {
	var data []byte
	return func() {
		var back flowfile.RecordSet
		data = must(set.AppendThrift(data[:0], protocol))
		check(back.UnmarshalThrift(data, protocol))
		for i := range back.FlowFiles {
			lookUpAll(&back.FlowFiles[i])
		}
	}
}

func lookUpAll(file *flowfile.FlowFile) {
	for key, value := range file.Attributes.All() {
		if file.Attributes.Value(key) != value {
			check(errors.New("an attribute is lost"))
		}
	}
}

// otherSDKs times the conformance adapters, one at a time. Their reading and writing of hex is included.
func otherSDKs() {
	for _, adapter := range must(interop.SDKs("build/adapters", strings.Fields(*sdks)...)) {
		var cases []conformance.Case
		language := strings.TrimSuffix(adapter.Name, "-mypyc")
		for _, encoding := range encodings {
			for _, r := range []row{{language, encoding, records, 100}, {language, encoding, attributes, 1000}} {
				if r.wanted() {
					cases = append(cases, adapterCase(r))
				}
			}
		}
		if len(cases) == 0 {
			return
		}
		report := conformance.Run(context.Background(), conformance.Options{
			Adapters: []conformance.Adapter{adapter}, Suites: []conformance.Suite{{Name: "growth", Cases: cases}}})
		if err := report.Err(); err != nil {
			check(errors.Join(err, report.Print(os.Stderr)))
		}
	}
}

// adapterCase has an adapter read the input, and write what it found.
func adapterCase(r row) conformance.Case {
	const defaultLimits = "0,0,0,0"
	protocol, isThrift := protocols[r.work]
	read, write, before := "unpack/buffer", "pack/buffer", []string{r.work}
	if isThrift {
		read, write, before = "decode/buffer", "encode/buffer", []string{r.work, "RecordSet"}
	}
	return conformance.Case{Name: r.work + "/" + r.dimension, Op: read, OneMode: true, Check: func(s *conformance.Session) error {
		r.compare(func(size int) job {
			files := input(r.dimension, size)
			request := []string{defaultLimits, r.work, "all", conformance.Bytes(pack(nil, formats[r.work], files))}
			if isThrift {
				request = []string{defaultLimits, r.work, "RecordSet", conformance.Bytes(must(recordSet(files).AppendThrift(nil, protocol)))}
			}
			roundTrip := func() time.Duration {
				return timed(func() {
					s.Turn(read)
					value := must(s.Result(request...))
					s.Turn(write)
					must(s.Result(slices.Concat(before, value)...))
				})
			}
			for range 2 { // a JIT compiler needs more than one iteration
				mean(roundTrip)
			}
			return roundTrip
		})
		return nil
	}}
}
