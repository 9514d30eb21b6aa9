package provenance

import (
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow/internal/varint"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// A Step is an event without its FlowFile.
type Step struct {
	Type   Type
	Detail string
}

// AppendHeader begins an entry, which holds the events of one commit.
func AppendHeader(entry []byte, processor string, unixNano int64) []byte {
	return varint.Append(varint.AppendText(entry, processor), unixNano)
}

// AppendFlowFile adds the events of one FlowFile to an entry. They share one copy of its attributes.
func AppendFlowFile(entry []byte, attributes *flowfile.Attributes, size int64, parents []string, steps []Step) []byte {
	entry = varint.Append(varint.AppendAttributes(entry, attributes), size)
	entry = varint.Append(entry, len(parents))
	for _, parent := range parents {
		entry = varint.AppendText(entry, parent)
	}
	entry = varint.Append(entry, len(steps))
	for _, step := range steps {
		entry = varint.AppendText(varint.Append(entry, step.Type), step.Detail)
	}
	return entry
}

// decode visits an entry's events until visit returns false, and reports whether it reached the end.
func decode(entry []byte, visit func(*Event) bool) (bool, error) {
	r := varint.NewReader(entry)
	processor, at := r.Text(), time.Unix(0, r.Int())
	for r.More() {
		shared := Event{Processor: processor, Time: at}
		r.Attributes(&shared.Attributes)
		shared.Size = r.Int()
		var parents []string
		for range r.Count() {
			parents = append(parents, r.Text())
		}
		for range r.Count() {
			event := shared
			event.Type, event.Detail = Type(r.Uint()), r.Text()
			if event.Type == Fork || event.Type == Join || event.Type == Clone {
				event.Parents = parents
			}
			if r.Err() == nil && !visit(&event) {
				return false, nil
			}
		}
	}
	return r.Err() == nil, r.Err()
}
