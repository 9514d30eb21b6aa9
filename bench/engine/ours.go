package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const chain = `
processors:
  generate: {type: GenerateFlowFile, properties: {File Size: 1 KB, Batch Size: 1000}}
  update: {type: UpdateAttribute, properties: {label: '` + updated + `'}, stopped: %t}
  route: {type: RouteOnAttribute, properties: {labelled: '` + condition + `'}, terminate: [labelled, unmatched]}
connections:
  - {from: generate, relationships: [success], to: update, max_count: %d, max_size: 2 GB}
  - {from: update, relationships: [success], to: route}
`

// resting polls an empty directory and listens for requests.
const resting = `
processors:
  read: {type: GetFile, properties: {Input Directory: in}}
  listen: {type: ListenHTTP, properties: {Listening Port: 0}}
  update: {type: UpdateAttribute, properties: {label: '` + updated + `'}}
  write: {type: PutFile, properties: {Directory: out}, terminate: [success, failure]}
connections:
  - {from: read, relationships: [success], to: update}
  - {from: listen, relationships: [success], to: update}
  - {from: update, relationships: [success], to: write}
`

func (s *suite) oursDurable() error  { return s.ours("durable") }
func (s *suite) oursInMemory() error { return s.ours("memory", "--memory") }

func (s *suite) ours(size string, flags ...string) error {
	if !s.Wants(work, size) {
		return nil
	}
	return s.inDirectory(fmt.Sprintf(chain, false, 10_000), func(d directory) error {
		return d.run(append(flags, "--metrics", "0"), func(p *process) error {
			each, err := s.rate(s.window, func() (float64, error) { return p.metric(`ffrun_processor_flowfiles_in_total{processor="route"}`) })
			for _, ns := range each {
				s.sample(work, size, "ours", ns)
			}
			return err
		})
	})
}

// start is the time from the command to a running flow, with a new data directory.
func (s *suite) start() (err error) {
	var times []float64
	for i := 0; i < 2*iterations && err == nil && s.Wants("start", "durable"); i++ {
		err = s.inDirectory(resting, func(d directory) error {
			return d.run(nil, func(p *process) error {
				times = append(times, float64(p.startUp))
				s.sample("start", "durable", "ours", float64(p.startUp))
				return nil
			})
		})
	}
	if len(times) > 0 {
		s.figure("start, slowest", slices.Max(times)/1e6, "ms", 100)
	}
	return err
}

func (s *suite) idle() error {
	if !s.Wants("idle", "durable") {
		return nil
	}
	return s.inDirectory(resting, func(d directory) error {
		return d.run(nil, func(p *process) error {
			time.Sleep(s.window / 4)
			before, beforeErr := p.cpuTime()
			time.Sleep(2 * s.window)
			after, afterErr := p.cpuTime()
			resident, err := p.mebibytes("VmRSS")
			s.figure("idle, resident", resident, "MiB", 30)
			s.figure("idle, CPU", 100*float64(after-before)/float64(2*s.window), "% of a core", 1)
			return errors.Join(beforeErr, afterErr, err)
		})
	})
}

// million queues a million FlowFiles of 1 KiB, is killed, and starts again with them and drains them.
// Each has a commit of its own, which takes the most memory.
func (s *suite) million() error {
	const count = 1_000_000
	if !s.Wants("million", "durable") {
		return nil
	}
	filling := strings.Replace(fmt.Sprintf(chain, true, count), "Batch Size: 1000", "Batch Size: 1", 1)
	draining := strings.Replace(fmt.Sprintf(chain, false, count), "1000}}", "1}, stopped: true}", 1)
	return s.inDirectory(filling, func(d directory) error {
		flags := []string{"--metrics", "0"}
		await := func(p *process, name string, want float64) error {
			for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
				if queued, err := p.metric(`ffrun_queue_flowfiles{queue="generate->update"}`); err != nil {
					return err
				} else if queued == want {
					peak, err := p.mebibytes("VmHWM")
					s.figure(name, peak, "MiB", 256)
					return err
				}
			}
			return errors.New("the queue did not fill or empty")
		}
		if err := d.run(append(flags, "--no-sync"), func(p *process) error { return await(p, "a million queued, peak resident", count) }); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(d.path, "flow.yaml"), []byte(draining), 0o666); err != nil {
			return err
		}
		return d.run(flags, func(p *process) error {
			s.figure("start after a kill with a million queued", float64(p.startUp)/1e6, "ms", 0)
			return await(p, "a million recovered and drained, peak resident", 0)
		})
	})
}
