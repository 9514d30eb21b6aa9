// Storm times records of 1 KiB from a spout to a bolt on a real Storm with two workers, and prints the samples.
// Ours is a flow, durable spout included. The baseline is a bare spout and bolt that pass one record in each tuple,
// with Storm's default wait strategy and with the one that our topologies set.
//
// It needs scripts/isolated. Storm runs the same program as its tasks.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/ffgen/ffgen/bench/settings"
	"github.com/ffgen/ffgen/conformance/cluster"
	"github.com/ffgen/ffgen/conformance/jvm"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/processors"
	"github.com/ffgen/ffgen/runtime/go/storm"
)

const (
	work, size  = "storm-hop", "1KiB"
	recordBytes = 1024
)

// The content is random, so compression gains nothing on it.
const ourFlow = `
processors:
  make: {type: GenerateFlowFile, properties: {File Size: 1 KB, Batch Size: 1000, Unique FlowFiles: true}}
  count: {type: Count}
connections:
  - {from: make, relationships: [success], to: count}
`

func main() {
	var err error
	switch {
	case len(os.Args) == 1:
		err = run()
	case os.Args[1] == "flow":
		err = storm.Serve(os.Stdin, os.Stdout, types(&counter{path: "count"}))
	default:
		err = serveBare(os.Args[1] == "spout", &counter{path: os.Args[2]})
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A counter notes in a file, ten times a second, how many records have arrived by what time.
type counter struct {
	path    string
	records int
	noted   time.Time
}

func (c *counter) add(records int) error {
	if c.records += records; time.Since(c.noted) < 100*time.Millisecond {
		return nil
	}
	c.noted = time.Now()
	return errors.Join(os.WriteFile(c.path+".new", fmt.Append(nil, c.records, c.noted.UnixNano()), 0o644), os.Rename(c.path+".new", c.path))
}

func types(c *counter) flow.Registry {
	count := func(_ context.Context, s *flow.Session) error {
		files := s.GetBatch(1000, 1<<30)
		for _, f := range files {
			s.Remove(f)
		}
		return c.add(len(files))
	}
	return processors.Registry().Add(&flow.Type{Name: "Count", New: func(*flow.Config) flow.Processor { return flow.Func(count) }})
}

func run() error {
	set, err := settings.Read()
	if err != nil || !set.Wants(work, size) {
		return err
	}
	home, err := os.MkdirTemp("", "storm-bench")
	self, selfErr := os.Executable()
	if err = errors.Join(err, selfErr); err != nil {
		return err
	}
	defer os.RemoveAll(home)
	ours, err := storm.Job{Name: "ours", Flow: []byte(ourFlow), Command: []string{self, "flow"}, WorkDir: home, DataDir: home}.Topology(types(nil))
	if err != nil {
		return err
	}
	if err := measure(set, "ours", ours, filepath.Join(home, "count")); err != nil {
		return err
	}
	for subject, setting := range map[string]string{
		"tuple-per-record-baseline":       "",
		"tuple-per-record-tuned-baseline": "topology.bolt.wait.progressive.level2.count: 0",
	} {
		counts := filepath.Join(home, subject)
		err = errors.Join(err, measure(set, subject, fmt.Appendf(nil, bareTopology, self, counts, setting), counts))
	}
	return err
}

func measure(set settings.Settings, subject string, topology []byte, counts string) (err error) {
	daemons, err := cluster.StartStorm(true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, daemons.Stop()) }()
	read := func() (records, at int64) {
		text, _ := os.ReadFile(counts)
		_, _ = fmt.Sscan(string(text), &records, &at)
		return records, at
	}
	if err = daemons.Submit(topology); err == nil {
		err = jvm.Await("the first record", 3*time.Minute, func() (bool, error) { records, _ := read(); return records > 0, nil })
	}
	if err != nil {
		return fmt.Errorf("%w\n%s", err, daemons.Log())
	}
	window := time.Duration(max(10*set.Milliseconds, 1000)) * time.Millisecond
	time.Sleep(10 * window)
	for range 5 * set.Forks {
		before, start := read()
		time.Sleep(window)
		after, end := read()
		if after <= before {
			return fmt.Errorf("%s has stalled\n%s", subject, daemons.Log())
		}
		fmt.Printf("engine\t%s\t%s\t%s\t%d\n", work, size, subject, (end-start)/(after-before))
	}
	return nil
}
