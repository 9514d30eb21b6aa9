package storm

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/ffgen/ffgen/internal/pagewise"
	"github.com/ffgen/ffgen/runtime/go/flow"
)

// A task is one copy of a stage.
type task struct {
	*parent
	job   Job
	plan  *plan
	stage *stage
	id    int
	// tasks holds the ids of each component's tasks, in order.
	tasks map[string][]int
	log   *slog.Logger
}

// Serve is a spout or a bolt, as Storm's handshake says, until its input ends. Nothing else may use the two streams.
// It takes over the process: its working directory, slog's default logger and the pace of garbage collection.
func Serve(in io.Reader, out io.Writer, types flow.Registry) error {
	pagewise.Widen(in)
	pagewise.Widen(out)
	t := &task{parent: &parent{in: bufio.NewReaderSize(in, 64<<10), out: out}}
	component, err := t.handshake()
	if err != nil {
		return fmt.Errorf("the handshake with Storm: %w", err)
	}
	t.log = slog.New(slog.NewTextHandler(t.parent, nil))
	slog.SetDefault(t.log)
	if os.Getenv("GOGC") == "" {
		// Little stays in the heap while whole batches pass through, so at the usual pace it is collected every few tuples.
		defer debug.SetGCPercent(debug.SetGCPercent(300))
	}
	if err = t.run(component, types); errors.Is(err, io.EOF) {
		return nil
	}
	t.command("error", map[string]any{"msg": err.Error()})
	return err
}

func (t *task) handshake() (component string, err error) {
	var setup struct {
		Conf struct {
			Job []byte `json:"ffgen.job"`
		}
		PidDir  string
		Context struct {
			TaskID     int
			Components map[int]string `json:"task->component"`
		}
	}
	message, err := t.next()
	if err != nil {
		return "", err
	}
	if err := json.Unmarshal(message, &setup); err != nil {
		return "", err
	}
	if err := json.Unmarshal(setup.Conf.Job, &t.job); err != nil {
		return "", fmt.Errorf("the topology has no %s: %w", jobKey, err)
	}
	t.id, t.tasks = setup.Context.TaskID, map[string][]int{}
	for id, name := range setup.Context.Components {
		t.tasks[name] = append(t.tasks[name], id)
		slices.Sort(t.tasks[name])
	}
	t.write(literal(map[string]int{"pid": os.Getpid()}))
	return setup.Context.Components[t.id], os.WriteFile(filepath.Join(setup.PidDir, strconv.Itoa(os.Getpid())), nil, 0o644)
}

func (t *task) run(component string, types flow.Registry) (err error) {
	if t.plan, err = t.job.plan(types); err != nil {
		return err
	}
	i := slices.IndexFunc(t.plan.stages, func(s *stage) bool { return s.id == component })
	if i < 0 {
		return fmt.Errorf("the flow has no component %q", component)
	}
	if err := os.Chdir(t.job.WorkDir); err != nil {
		return err
	}
	if t.stage = t.plan.stages[i]; t.stage.spout {
		return runSpout(t)
	}
	return runBolt(t)
}

// part returns the stage as a flow of its own. Each stream into it is an inlet, and exit adds the end of each one out of it.
func (t *task) part(exit func(*link) *flow.Node) *flow.Definition {
	d := &flow.Definition{}
	for _, node := range t.stage.nodes {
		d.Nodes = append(d.Nodes, new(*node))
	}
	for _, c := range t.plan.Connections {
		if t.plan.stageOf[c.From] == t.stage && t.plan.stageOf[c.To] == t.stage {
			d.Connections = append(d.Connections, c)
		}
	}
	for _, l := range t.plan.links {
		switch t.stage {
		case l.to:
			d.Add(portName(l.stream), flow.Inlet, nil)
			d.Connect(portName(l.stream), l.To, flow.Success)
		case l.from:
			node, c := exit(l), *l.Connection
			node.Name, c.To, c.Name = portName(l.stream), portName(l.stream), l.queue
			d.Nodes, d.Connections = append(d.Nodes, node), append(d.Connections, &c)
		}
	}
	return d
}

func portName(stream string) string { return "stream " + stream }
