package provenance

import (
	"testing"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

func FuzzDecode(f *testing.F) {
	attributes := flowfile.NewAttributes("uuid", "child")
	f.Add(AppendFlowFile(AppendHeader(nil, "split", 1), &attributes, 5, []string{"parent"}, []Step{{Fork, ""}, {Send, "there"}}))
	f.Fuzz(func(t *testing.T, entry []byte) {
		events := 0
		whole, err := decode(entry, func(e *Event) bool { events++; return e.Type.String() != "" })
		if whole != (err == nil) || events > len(entry) {
			t.Errorf("%d events from %d bytes: %t, %v", events, len(entry), whole, err)
		}
	})
}
