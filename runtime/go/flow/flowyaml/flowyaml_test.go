package flowyaml_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowyaml"
)

var step = &flow.Type{
	Name: "Step", Input: flow.InputAllowed, Dynamic: &flow.Property{Kind: flow.Expression},
	Properties:    []*flow.Property{{Name: "Batch Size", Kind: flow.Int}},
	Relationships: []flow.Relationship{{Name: flow.Success}, {Name: flow.Failure}},
	New:           func(*flow.Config) flow.Processor { return flow.Passive{} },
}

var types = flow.Registry{}.Add(step, flow.Inlet)

const everything = `# A comment.
processors:
  café: &first
    type: org.apache.nifi.processors.standard.Step
    properties:
      mode: 0644
      version: 1.10
      flag: No
      nothing:
      path: out/${site}
      text: |
        two
        lines
    terminate: failure
    schedule: 5 sec
    tasks: 2
    penalty: 0 sec
    yield: 2 min
    retry: {relationships: [failure], count: 3, backoff: yield, max_backoff: 1 hour}
  second:
    <<: *first
    schedule: 0 sec
    cron: '0 0 * * * ?'
    properties: {}
    terminate: [success, failure]
    stopped: true
connections:
  - name: queue
    from: café
    to: second
    relationships: [success]
    max_count: 0
    max_size: 2 KB
    expiry: 1 day
    prioritizers: [PriorityAttributePrioritizer]
`

func TestEverySettingHoweverTheFileIsSaved(t *testing.T) {
	first := flow.Node{
		Name: "café", Type: step, Terminate: []string{"failure"}, Period: 5 * time.Second, Tasks: 2, Penalty: flow.None, Yield: 2 * time.Minute,
		Properties: flow.Properties{"mode": "0644", "version": "1.10", "flag": "No", "nothing": "", "path": "out/${site}", "text": "two\nlines\n"},
		Retry:      flow.Retry{Relationships: []string{"failure"}, Count: 3, YieldProcessor: true, MaxBackoff: time.Hour},
	}
	second := first
	second.Name, second.Period, second.Cron, second.Properties = "second", 0, "0 0 * * * ?", flow.Properties{}
	second.Terminate, second.Stopped = []string{"success", "failure"}, true
	want := flow.Definition{Nodes: []*flow.Node{&first, &second}, Connections: []*flow.Connection{{
		Name: "queue", From: "café", To: "second", Relationships: []string{"success"},
		MaxCount: flow.None, MaxBytes: 2048, Expiry: 24 * time.Hour, Prioritizers: []flow.Prioritizer{flow.PriorityAttribute},
	}}}

	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everything)
	nodes, connections, _ := strings.Cut(everything, "connections:")
	for name, text := range map[string]string{
		"plain": everything, "UTF-16": wide, "marked": "---\n" + everything + "...\n",
		"Windows": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(everything), "\n", "\r\n"),
		"tabs":    strings.ReplaceAll(nodes, "  ", "\t") + "connections:" + strings.ReplaceAll(connections, "\n  ", "\n\t"),
	} {
		file, err := flowyaml.Parse("f", []byte(text), types)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want, file.Definition, cmp.Comparer(func(a, b *flow.Type) bool { return a == b })); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                        `f:1:1: the flow has no processors`,
		"- a":                     `f:1:1: a flow must be a mapping, as in {key: value}`,
		"a: 1\nb: caf\xe9":        `f:2:7: this is not UTF-8; save the file as UTF-8`,
		"a:\n  b: 1\n\tc: 2":      `f:3:1: this line is indented with a tab and others with spaces; use spaces`,
		"a:\n  b:\u00a01\n  c: 2": `line 2 has a no-break space, which YAML does not take for a space`,
		"a: {b: out/${c}}}":       `put an expression in quotes`,
		`processors:
  in: {type: Inlet}
  é: {type: Stpe}
  a:
    type: Step
    properties: {Batch Size: many, Batch size: 1, k: [v]}
    termnate: [failure]
    penalty: 30
    cron: '* * *'
  a: {type: Step}
connections:
  - {from: a, relationships: [suxess], to: in}
  - {from: in, relationships: [success], to: ab, prioritizers: [Oldest]}
  - {from: é, to: a}
`: `f:3:13: there is no processor type "Stpe"; did you mean "Step"?
f:4:3: a: the relationship "success" is neither connected nor terminated; connect it, or list it under terminate
f:4:3: a: the relationship "failure" is neither connected nor terminated; connect it, or list it under terminate
f:6:30: a: property "Batch Size": "many" is not an integer
f:6:36: a: Step has no property "Batch size"; did you mean "Batch Size"?
f:6:54: this must be one value; put text that starts with [ or { in quotes
f:7:5: a processor has no key "termnate"; did you mean "terminate"?
f:8:14: "30" is not a time such as "30 sec"
f:9:11: a: cron takes second, minute, hour, day, month and weekday, as in "0 */5 * * * ?": expected exactly 6 fields, found 3: [* * *]
f:10:3: "a" is already on line 4; remove or rename one
f:12:31: a: Step has no relationship "suxess"; did you mean "success"?
f:12:44: in: Inlet is a source, and takes no input
f:13:46: there is no processor "ab"; did you mean "a"?
f:13:65: there is no prioritizer "Oldest"; choose from: FirstInFirstOutPrioritizer, OldestFlowFileFirstPrioritizer, NewestFlowFileFirstPrioritizer, PriorityAttributePrioritizer
f:14:6: the connection needs relationships, such as [success]`,
	} {
		if _, err := flowyaml.Parse("f", []byte(text), types); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got\n%v\nwant\n%s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everything))
	f.Add([]byte("processors: {a: &a {type: Step, <<: [*a, {? k : !!str 1}]}}\n---\nconnections: [*b]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := flowyaml.Parse("f", data, types)
		mistakes, placed := errors.AsType[flowyaml.Mistakes](err)
		if err != nil && (!placed || len(mistakes) == 0 || mistakes[0].Line < 1 || mistakes[0].Column < 1) {
			t.Errorf("an error without a place: %v", err)
		}
	})
}
