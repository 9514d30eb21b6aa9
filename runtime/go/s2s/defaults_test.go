package s2s

import (
	"testing"

	"github.com/ffgen/ffgen/internal/manual"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

func TestTheManualHasTheDefaults(t *testing.T) {
	const rules, guide = "../../../docs/transport-rules.md", "../../../docs/nifi.md"
	client, err := NewClient("http://localhost", "in", Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	batch := BatchLimits{}.withDefaults()
	manual.Default(t, rules, "`timeout`", client.link.Timeout)
	manual.Default(t, rules, "`penalty`", client.cluster.penalty)
	manual.Default(t, rules, "`batchCount`, `batchBytes`, `batchDuration`", batch.Count, manual.Bytes(batch.Bytes), batch.Duration)

	server := NewServer(ServerOptions{})
	defer server.Close()
	manual.Default(t, guide, "One batch, after decompression", manual.Bytes(server.rules.MaxBytes))
	manual.Default(t, guide, "One batch for a `SinkFunc`", manual.Bytes(transport.MaxInMemory))
	manual.Default(t, guide, "Each further 16 KiB from a client", server.rules.Timeout)
	manual.Default(t, guide, "A transaction or hold that is not extended", server.rules.TTL)
	manual.Default(t, guide, "Open transactions, POSTs, holds and RAW connections, each", server.rules.MaxOpen)
}
