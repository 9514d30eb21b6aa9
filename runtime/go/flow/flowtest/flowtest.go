// Package flowtest runs one processor in a test, on the real engine with the memory store.
package flowtest

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"testing"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// Name is the name of the processor under test.
const Name = "tested"

const (
	inlet, sink = "flowtest-in", "flowtest-out"
	inputQueue  = "flowtest-input"
	patience    = 2 * time.Minute
)

// A Runner feeds a processor and keeps what it sends to each relationship. Any failure of its own ends the test.
type Runner struct {
	// Flow is the flow around the processor.
	Flow *flow.Flow

	t     testing.TB
	store store.Memory
}

// New checks the properties, and returns a runner whose processor is stopped. Each of adjust may change its settings.
func New(t testing.TB, kind *flow.Type, properties flow.Properties, adjust ...func(*flow.Node)) *Runner {
	t.Helper()
	r := &Runner{t: t}
	var err error
	r.Flow, err = flow.New(around(kind, properties, adjust), flow.Options{Store: &r.store, Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	r.must(err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		r.must(r.Flow.Stop(ctx))
	})
	return r
}

// Check returns what a flow would say about these properties, or "".
func Check(kind *flow.Type, properties flow.Properties) string {
	return around(kind, properties, nil).Check().Error()
}

func around(kind *flow.Type, properties flow.Properties, adjust []func(*flow.Node)) *flow.Definition {
	var d flow.Definition
	node := d.Add(Name, kind, properties)
	node.Penalty = time.Hour
	for _, change := range adjust {
		change(node)
	}
	connect := func(name, from, to, relationship string) {
		c := d.Connect(from, to, relationship)
		c.Name, c.MaxCount, c.MaxBytes = name, flow.None, flow.None
	}
	if kind.Input != flow.InputForbidden {
		d.Add(inlet, flow.Inlet, nil)
		connect(inputQueue, inlet, Name, flow.Success)
	}
	for i, relationship := range node.Relationships() {
		if i == 0 {
			d.Add(sink, flow.Outlet(nil), nil).Stopped = true
		}
		connect(relationship, Name, sink, relationship)
	}
	return &d
}

// Enqueue queues a FlowFile with this content and these attributes.
func (r *Runner) Enqueue(content string, keysAndValues ...string) {
	r.t.Helper()
	r.EnqueueAll(flowfile.New([]byte(content), keysAndValues...))
}

// EnqueueAll queues FlowFiles in one commit.
func (r *Runner) EnqueueAll(files ...*flowfile.FlowFile) {
	r.t.Helper()
	r.must(r.Flow.Send(r.t.Context(), inlet, files...))
}

// Run runs the processor until its input is used up or penalized, and then stops it.
func (r *Runner) Run() {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	r.Start()
	if err := r.Flow.Wait(ctx); !errors.Is(err, flow.ErrUnfinished) || ctx.Err() != nil {
		r.must(err)
	}
	r.must(r.Flow.StopProcessor(ctx, Name))
}

// RunOnce triggers the processor one time, and returns its error.
func (r *Runner) RunOnce() error { return r.Flow.RunOnce(r.t.Context(), Name) }

// Start starts the processor, which then runs until the test ends. It suits servers and other sources.
func (r *Runner) Start() {
	r.t.Helper()
	r.must(r.Flow.StartProcessor(Name))
}

// Output returns all that has gone to a relationship.
func (r *Runner) Output(relationship string) []flow.Queued {
	r.t.Helper()
	files, err := r.Flow.Peek(relationship, math.MaxInt)
	r.must(err)
	return files
}

// Input returns what is still queued for the processor.
func (r *Runner) Input() []flow.Queued {
	r.t.Helper()
	return r.Output(inputQueue)
}

// Expect returns a relationship's FlowFiles, and ends the test unless there are count of them.
func (r *Runner) Expect(relationship string, count int) []flow.Queued {
	r.t.Helper()
	files := r.Output(relationship)
	if len(files) != count {
		r.t.Fatalf("%s has %d FlowFiles, want %d; all queues: %v", relationship, len(files), count, r.Flow.Stats().Queues)
	}
	return files
}

// Await waits until a relationship has at least count FlowFiles, and returns them.
func (r *Runner) Await(relationship string, count int) []flow.Queued {
	r.t.Helper()
	Eventually(r.t, "FlowFiles in "+relationship, func() bool {
		// The count is cheap, but includes FlowFiles that are still held.
		return r.Flow.Stats().Queues[relationship].Count >= int64(count) && len(r.Output(relationship)) >= count
	})
	return r.Output(relationship)
}

// State returns the processor's committed state.
func (r *Runner) State() map[string]string {
	r.t.Helper()
	state, err := r.store.State(Name)
	r.must(err)
	return state
}

// Events returns the processor's provenance events.
func (r *Runner) Events() []*provenance.Event {
	r.t.Helper()
	var events []*provenance.Event
	for event, err := range r.Flow.Provenance().Find(nil) {
		if r.must(err); event.Processor == Name {
			events = append(events, event)
		}
	}
	return events
}

// Eventually waits for a condition, and ends the test if it has not come true after two minutes.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (r *Runner) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
