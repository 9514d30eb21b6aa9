package storm

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowyaml"
)

// A Job is a flow with all that its spouts and bolts need to know. It travels in the topology's configuration.
type Job struct {
	Name string
	// Flow is the text of the flow file.
	Flow []byte
	// Command starts the program that calls [Serve], on every host. It gets the component's name as one more argument.
	Command []string
	// WorkDir is where relative paths start, and DataDir is where spouts keep their FlowFiles and positions. Both are absolute.
	WorkDir, DataDir string
	// Workers is the number of Storm's processes. The default is 2.
	Workers int
	// Timeout is how long Storm waits for a tuple's work before it is replayed. The default is 1 min.
	Timeout time.Duration
	// Batch is the most FlowFiles in a tuple. The default is 500.
	Batch int
}

const jobKey = "ffgen.job"

var topologyName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// patience is how long a bolt works on a tuple, which leaves Storm time for the rest of its way.
func (j *Job) patience() time.Duration { return j.Timeout / 2 }

func (j *Job) plan(types flow.Registry) (*plan, error) {
	file, err := flowyaml.Parse(j.Name, j.Flow, types)
	if err != nil {
		return nil, err
	}
	p := newPlan(&file.Definition)
	if problems := p.problems(j.patience()); problems != nil {
		return nil, problems
	}
	return p, nil
}

// Topology returns the job as a Flux file. If the flow cannot run on Storm, the error is [flow.Problems].
func (j Job) Topology(types flow.Registry) ([]byte, error) {
	j.Workers, j.Timeout, j.Batch = cmp.Or(j.Workers, 2), cmp.Or(j.Timeout, time.Minute), cmp.Or(j.Batch, 500)
	switch {
	case !topologyName.MatchString(j.Name):
		return nil, fmt.Errorf("%q cannot name a topology: use letters, digits, - and _", j.Name)
	case len(j.Command) == 0 || !path.IsAbs(j.WorkDir) || !path.IsAbs(j.DataDir):
		return nil, errors.New("a job needs a command and two absolute directories")
	case j.Workers < 1 || j.Batch < 1 || j.Timeout < 2*time.Second:
		return nil, errors.New("a job needs at least one worker, one FlowFile in a batch, and a timeout of two seconds")
	}
	p, err := j.plan(types)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "# Written by ffrun storm. To change the flow, edit its own file and write this one again.\nname: %s\n", literal(j.Name))
	for _, kind := range []struct {
		key, class string
		spout      bool
	}{{"spouts", "spouts.FluxShellSpout", true}, {"bolts", "bolts.FluxShellBolt", false}} {
		stages := slices.DeleteFunc(slices.Clone(p.stages), func(s *stage) bool { return s.spout != kind.spout })
		writeList(&out, kind.key, stages, func(s *stage) { j.writeStage(&out, p, s, kind.class) })
	}
	writeList(&out, "streams", p.links, func(l *link) {
		grouping := "type: SHUFFLE"
		if l.to.groupBy != "" {
			grouping = `type: FIELDS, args: ["group"]`
		}
		fmt.Fprintf(&out, "  - {from: %s, to: %s, grouping: {%s, streamId: %s}}\n", literal(l.from.id), literal(l.to.id), grouping, literal(l.stream))
	})
	// In base64, the flow's ${...} is safe from Flux's own substitutions.
	fmt.Fprintf(&out, "config:\n  topology.workers: %d\n  topology.message.timeout.secs: %d\n  %s: %s\n",
		j.Workers, int(j.Timeout.Seconds()), jobKey, literal(base64.StdEncoding.EncodeToString(literal(j))))
	// Tuples are few and large, so an idle executor sleeps at once. By default it first wakes a thousand times.
	out.WriteString("  topology.bolt.wait.progressive.level2.count: 0\n")
	return out.Bytes(), nil
}

func writeList[T any](out *bytes.Buffer, key string, items []T, write func(T)) {
	if len(items) > 0 {
		fmt.Fprintf(out, "%s:\n", key)
	}
	for _, item := range items {
		write(item)
	}
}

func (j *Job) writeStage(out *bytes.Buffer, p *plan, s *stage, class string) {
	const fields = `["group", "flowfiles"]`
	var names []string
	for _, node := range s.nodes {
		names = append(names, node.Name)
	}
	fmt.Fprintf(out, "  - id: %s # runs %+q\n    className: org.apache.storm.flux.wrappers.%s\n    parallelism: %d\n    constructorArgs: [%s, %s]\n",
		literal(s.id), names, class, s.parallelism, literal(append(slices.Clone(j.Command), s.id)), fields)
	writeList(out, "    configMethods", p.linksFrom(s), func(l *link) {
		fmt.Fprintf(out, "      - {name: setNamedStream, args: [%s, %s]}\n", literal(l.stream), fields)
	})
}

func (p *plan) linksFrom(s *stage) []*link {
	return slices.DeleteFunc(slices.Clone(p.links), func(l *link) bool { return l.from != s })
}

// literal writes a value as JSON, which is also YAML.
func literal(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}
