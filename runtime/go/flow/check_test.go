package flow_test

import (
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
)

func TestProperties(t *testing.T) {
	size := &flow.Property{Name: "Batch Size", Aliases: []string{"batch-size"}, Kind: flow.Int, Min: 1, Max: 9, Default: "3"}
	mode := &flow.Property{Name: "Mode", Values: []string{"fast", "safe"}, Default: "safe"}
	var got []any
	declared := &flow.Type{
		Name: "Sample", Lacks: []string{"Store State"}, Dynamic: &flow.Property{Kind: flow.Expression},
		Properties: []*flow.Property{size, mode, {Name: "Directory", Required: true}},
		New: func(c *flow.Config) flow.Processor {
			got = []any{c.Int(size), c.Text(mode), len(c.Dynamic())}
			return pass
		},
	}
	same(t, "", flowtest.Check(declared, flow.Properties{"Directory": "in", "batch-size": "7", "Mode": "FAST", "mode": "${a}"}))
	same(t, []any{7, "fast", 1}, got)

	same(t, `tested: property "Batch Size": 0 is not from 1 to 9
tested: Sample has no property "Batch size"; did you mean "Batch Size"?
tested: property "Mode": "save" is not allowed; did you mean "safe"?
tested: Sample does not support NiFi's property "Store State"
tested: "Batch Size" and "batch-size" are the same property; keep one
tested: property "p": flows have no parameters; write the value of #{x} itself
tested: property "Directory": a value is required`,
		flowtest.Check(declared, flow.Properties{"Batch Size": "0", "batch-size": "1", "Batch size": "1", "Mode": "save", "Store State": "x", "p": "#{x}"}))
	same(t, `tested: property "Directory": it takes no expression; write the value itself`, flowtest.Check(declared, flow.Properties{"Directory": "${HOME}"}))
}

func TestUnits(t *testing.T) {
	for text, want := range map[string]time.Duration{"30 sec": 30 * time.Second, "1.5 Hours": 90 * time.Minute, "250ms": time.Second / 4, "0": 0, "2 days": 48 * time.Hour} {
		got, err := flow.ParseDuration(text)
		must(t, err)
		same(t, want, got)
	}
	for text, want := range map[string]int64{"0B": 0, "1 KB": 1024, "1.5 mb": 3 << 19, "1 TB": 1 << 40} {
		got, err := flow.ParseSize(text)
		must(t, err)
		same(t, want, got)
	}
	for _, text := range []string{"", "5", "-1 sec", "1 parsec", "1e3 sec", "999999999 weeks", "999999999999 TB"} {
		_, timeErr := flow.ParseDuration(text)
		if _, sizeErr := flow.ParseSize(text); timeErr == nil || sizeErr == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestEmbeddingLinksNothingHeavy(t *testing.T) {
	for packages, heavy := range map[string]string{
		".":                  `pebble|prometheus|yaml|hbase`,
		"../../../cmd/ffgen": `pebble|prometheus|runtime/go/(flow|processors)\b`,
	} {
		out, err := exec.Command("go", "list", "-deps", packages).Output()
		must(t, err)
		if found := regexp.MustCompile(`(?m)^.*(` + heavy + `).*$`).Find(out); found != nil {
			t.Errorf("%s links %s", packages, found)
		}
	}
}
