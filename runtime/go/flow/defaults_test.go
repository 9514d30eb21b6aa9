package flow

import (
	"fmt"
	"testing"

	"github.com/ffgen/ffgen/internal/manual"
)

func TestTheManualHasTheDefaults(t *testing.T) {
	const page = "../../../docs/flows.md"
	var d Definition
	d.Add("in", Inlet, nil)
	d.Add("out", Outlet(nil), nil)
	d.Connect("in", "out", Success)
	f, err := New(&d, Options{})
	if err != nil {
		t.Fatal(err)
	}
	node, limit := f.hosts[1].node, f.queues[0].limit
	manual.Default(t, page, "`tasks`", node.Tasks)
	manual.Default(t, page, "`penalty`", fmt.Sprintf("`%v sec`", node.Penalty.Seconds()))
	manual.Default(t, page, "`yield`", fmt.Sprintf("`%v sec`", node.Yield.Seconds()))
	manual.Default(t, page, "`max_count`, `max_size`", limit.count, fmt.Sprintf("`%d GB`", limit.bytes>>30))
}
