package storm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/hbase/hbaseflow"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

var picky = &flow.Type{Name: "Picky", Relationships: []flow.Relationship{{Name: flow.Success}}, New: func(*flow.Config) flow.Processor {
	return flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
		if s.Transfer(f, flow.Success); f.Value("bad") != "" {
			return errors.New("bad")
		}
		return nil
	})
}}

var types = processors.Registry().Add(hbaseflow.Types()...).Add(picky)

// flowOf takes processors as lines of YAML, and connections of success as "a>b".
func flowOf(connections string, nodes ...string) *Job {
	text := "processors:\n  " + strings.Join(nodes, "\n  ") + "\nconnections:\n"
	for c := range strings.FieldsSeq(connections) {
		from, to, _ := strings.Cut(c, ">")
		text += fmt.Sprintf("  - {from: %s, relationships: [success], to: %s}\n", from, to)
	}
	return &Job{Name: "test", Flow: []byte(text), Timeout: time.Minute, Batch: 500}
}

const (
	source = "s: {type: GenerateFlowFile}"
	sink   = "z: {type: Picky, terminate: [success]}"
	count  = "z: {type: AggregateHBase, terminate: [success, failure], properties: {Cluster: c, Table: t, Family: f, Qualifier: q"
)

func TestPlans(t *testing.T) {
	for want, job := range map[string]*Job{
		"[s]*1 [a b z]*4":       flowOf("s>a a>b b>z", sink, source, "a: {type: Picky, parallelism: 4}", "b: {type: Picky, parallelism: 4}"),
		"[s]*1 [a]*4 [b z]*4":   flowOf("s>a a>b b>z", source, sink, "a: {type: Picky, parallelism: 4}", "b: {type: Picky, parallelism: 4, group_by: k}"),
		"[s]*1 [a b z]*1":       flowOf("s>a s>b a>b b>a b>z", source, sink, "a: {type: Picky}", "b: {type: Picky}"),
		"[s]*1 [a]*1 [z]*1":     flowOf("s>a s>z a>z", source, sink, "a: {type: Picky}"),
		"[s]*1 [a]*2 [z]*1":     flowOf("s>a a>z", source, "a: {type: Picky, parallelism: 2}", count+", Mode: non-transactional}}"),
		"[s]*1 [z]*3":           flowOf("s>z", source, count+", Mode: non-transactional, Group By: '${k}'}, parallelism: 3, group_by: k}"),
		"cannot be exact there": flowOf("s>z", source, count+"}}"),
		"needs one writer":      flowOf("s>z", source, count+", Mode: non-transactional}, parallelism: 3, group_by: k}"),
		"a loop is one bolt":    flowOf("s>a a>b b>a", source, "a: {type: Picky, parallelism: 2}", "b: {type: Picky, parallelism: 3}"),
		"for its schedule":      flowOf("s>a a>z", source, sink, "a: {type: Picky, schedule: 1 sec}"),
		"99 retries":            flowOf("s>a a>z", source, sink, "a: {type: Picky, retry: {relationships: [success], count: 99}}"),
		"would compete":         flowOf("s>z", sink, "s: {type: ListenHTTP, properties: {Listening Port: 1}, parallelism: 2}"),
		"use ListenHTTP":        flowOf("s>z", sink, "s: {type: HandleHttpRequest, properties: {Listening Port: 1}}"),
	} {
		p, err := job.plan(types)
		if err != nil {
			if want[0] == '[' || !strings.Contains(err.Error(), want) {
				t.Errorf("want %s, got %v", want, err)
			}
			continue
		}
		var stages []string
		for _, s := range p.stages {
			var names []string
			for _, node := range s.nodes {
				names = append(names, node.Name)
			}
			stages = append(stages, fmt.Sprint(names, "*", s.parallelism))
		}
		if got := strings.Join(stages, " "); got != want {
			t.Errorf("want %s, got %s", want, got)
		}
	}
}

// A worker plays Storm's part.
type worker struct {
	*testing.T
	parent
	stop func()
}

type reply struct {
	Command, ID, Stream string
	Anchors             []string
	Tuple               []any
}

func startWorker(t *testing.T, job *Job, task int) *worker {
	t.Chdir(job.WorkDir)
	logger := slog.Default()
	childIn, toChild, inErr := os.Pipe()
	fromChild, childOut, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- errors.Join(Serve(childIn, childOut, types), childIn.Close(), childOut.Close()) }()
	w := &worker{T: t, parent: parent{in: bufio.NewReader(fromChild), out: toChild}, stop: func() {
		toChild.Close()
		_, _ = io.Copy(io.Discard, fromChild)
		if err := errors.Join(<-ended, fromChild.Close()); err != nil {
			t.Error(err)
		}
		slog.SetDefault(logger)
	}}
	w.write(literal(map[string]any{
		"conf": map[string]any{jobKey: literal(job)}, "pidDir": t.TempDir(),
		"context": map[string]any{"taskid": task, "task->component": map[int]string{1: "s", 2: "a", 3: "z", 4: "z"}},
	}))
	w.reply()
	return w
}

func (w *worker) reply() (r reply) {
	for r.Command = "log"; r.Command == "log"; {
		r = reply{}
		message, err := w.next()
		if err = errors.Join(err, json.Unmarshal(message, &r)); err != nil {
			w.Fatal(err)
		}
	}
	return r
}

func (w *worker) files(r reply) []*flowfile.FlowFile {
	payload, err := parseText([]byte(r.Tuple[1].(string)[1:]))
	files, unpackErr := unpack(payload)
	if err = errors.Join(err, unpackErr); err != nil {
		w.Fatal(err)
	}
	return files
}

func (w *worker) tuple(id string, files ...*flowfile.FlowFile) {
	var p packer
	for _, f := range files {
		if err := p.add(f); err != nil {
			w.Fatal(err)
		}
	}
	w.write(literal(map[string]any{"id": id, "stream": "s.success.a", "tuple": []any{0, payloadMark + string(appendText(nil, p.take()))}}))
}

func TestBoltEmitsAnchoredThenAcks(t *testing.T) {
	job := flowOf("s>a a>z", source, "a: {type: Picky}", "z: {type: Picky, terminate: [success], parallelism: 2, group_by: k}")
	job.WorkDir = t.TempDir()
	w := startWorker(t, job, 2)
	defer w.stop()
	binary := bytes.Repeat([]byte("\x00\xff\nend\n\"~"), 20000)
	var files []*flowfile.FlowFile
	for i := range 30 {
		files = append(files, flowfile.New(binary, "k", fmt.Sprint(i%10)))
	}
	w.tuple("7", files...)
	groups, used, seen := map[string]any{}, map[any]bool{}, 0
	r := w.reply()
	for ; r.Command == "emit"; r = w.reply() {
		for _, f := range w.files(r) {
			key := f.Attributes.Value("k")
			if earlier, ok := groups[key]; ok && earlier != r.Tuple[0] || fmt.Sprint(r.Anchors, r.Stream) != "[7]a.success.z" || !bytes.Equal(f.Content, binary) {
				t.Fatal(key, r.Anchors, r.Stream, r.Tuple[0])
			}
			groups[key], used[r.Tuple[0]], seen = r.Tuple[0], true, seen+1
		}
	}
	if r.Command+r.ID != "ack7" || seen != 30 || len(used) != 2 {
		t.Fatal(r, seen, used)
	}
}

func TestBoltAnswersHeartbeatsAndFailsUnfinishedWork(t *testing.T) {
	job := flowOf("s>a", source, "a: {type: Picky, terminate: [success]}")
	job.WorkDir, job.Timeout = t.TempDir(), 8*time.Second
	w := startWorker(t, job, 2)
	defer w.stop()
	w.tuple("1", flowfile.New(nil, "bad", "yes"))
	w.write([]byte(`{"id":"2","stream":"__heartbeat","task":-1,"tuple":[]}`))
	w.write([]byte(`{"id":"3","stream":"__tick","task":-1,"tuple":[5]}`))
	for _, want := range []string{"sync", "ack3", "fail1", "ack4"} {
		if want == "ack4" {
			w.tuple("4", flowfile.New(nil, "good", "yes"))
		}
		if r := w.reply(); r.Command+r.ID != want {
			t.Fatalf("want %s, got %v", want, r)
		}
	}
}

func (w *worker) turn(command, id string) (emitted []reply) {
	w.command(command, map[string]any{"id": id})
	for r := w.reply(); r.Command != "sync"; r = w.reply() {
		emitted = append(emitted, r)
	}
	return emitted
}

func (w *worker) nextTuple() reply {
	for {
		if emitted := w.turn("next", ""); len(emitted) > 0 {
			return emitted[0]
		}
	}
}

func TestSpoutKeepsWhatIsNotAcked(t *testing.T) {
	job := flowOf("s>a", "s: {type: GetFile, properties: {Input Directory: in}}", "a: {type: Picky, terminate: [success]}")
	job.WorkDir, job.DataDir, job.Batch = t.TempDir(), t.TempDir(), 1
	if err := errors.Join(os.Mkdir(job.WorkDir+"/in", 0o755), os.WriteFile(job.WorkDir+"/in/one", []byte("1"), 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, outcome := range []string{"", "ack"} {
		w := startWorker(t, job, 1)
		r := w.nextTuple()
		if files := w.files(r); len(files) != 1 || string(files[0].Content) != "1" {
			t.Fatal(files)
		}
		if outcome != "" {
			w.turn(outcome, r.ID)
		}
		w.stop()
	}
}

func TestSpoutReplaysAFailedTupleInHalves(t *testing.T) {
	job := flowOf("s>a", "s: {type: GenerateFlowFile, schedule: 1 day, properties: {Batch Size: 400}}", "a: {type: Picky, terminate: [success]}")
	job.WorkDir, job.DataDir = t.TempDir(), t.TempDir()
	w := startWorker(t, job, 1)
	defer w.stop()
	for acked := map[string]bool{}; len(acked) < 400; {
		r := w.nextTuple()
		files := w.files(r)
		if len(files) > 10 {
			w.turn("fail", r.ID)
			continue
		}
		for _, f := range files {
			if acked[f.Attributes.Value("uuid")] {
				t.Fatal("an acked FlowFile came again")
			}
			acked[f.Attributes.Value("uuid")] = true
		}
		w.turn("ack", r.ID)
	}
}

func FuzzInput(f *testing.F) {
	f.Add([]byte(`{"id":"1","stream":"s","tuple":[0,"~AA"]}` + terminator))
	f.Fuzz(func(t *testing.T, data []byte) {
		in, err := (&parent{in: bufio.NewReader(bytes.NewReader(data))}).read()
		if err == nil && !bytes.Contains(data, []byte(terminator)) {
			t.Error("a message without an end was read")
		}
		_, _ = unpack(in.payload)
	})
}
