package flow

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// Stats is a flow at one moment, by the names of its processors and connections.
type Stats struct {
	Processors map[string]ProcessorStats
	Queues     map[string]QueueStats
}

// ProcessorStats counts what a processor has done since the flow was made.
type ProcessorStats struct {
	Running bool
	// In counts the FlowFiles that it finished with, Out those that it transferred, and Errors its rollbacks.
	In, Out, Commits, Errors int64
}

// QueueStats includes FlowFiles that a session has taken and not yet committed.
type QueueStats struct {
	Count, Bytes int64
	Full         bool
}

// Stats returns the flow's counters.
func (f *Flow) Stats() Stats {
	stats := Stats{map[string]ProcessorStats{}, map[string]QueueStats{}}
	for _, h := range f.hosts {
		stats.Processors[h.node.Name] = ProcessorStats{
			Running: h.running.Load(), In: h.counts.in.Load(), Out: h.counts.out.Load(),
			Commits: h.counts.commits.Load(), Errors: h.counts.errors.Load(),
		}
	}
	for _, q := range f.queues {
		state := q.state()
		stats.Queues[q.name] = QueueStats{state.count, state.bytes, q.full.Load()}
	}
	return stats
}

// A Queued is a copy of a FlowFile that waits in a queue.
type Queued struct {
	flowfile.FlowFile
	// PenalizedUntil is zero if it has no penalty.
	PenalizedUntil time.Time
}

// Peek copies up to limit FlowFiles of a connection, in the order in which they would be taken.
func (f *Flow) Peek(connection string, limit int) ([]Queued, error) {
	i := slices.IndexFunc(f.queues, func(q *queue) bool { return q.name == connection })
	if i < 0 {
		return nil, fmt.Errorf("the flow has no connection %q", connection)
	}
	q := f.queues[i]
	q.mu.Lock()
	defer q.mu.Unlock()
	runs := slices.AppendSeq(slices.Collect(q.ready.all()), q.waiting.all())
	slices.SortFunc(runs, compareTurns)
	var files []Queued
	for _, r := range runs {
		records, err := q.read(*r)
		if err != nil {
			return nil, err
		}
		for _, record := range records[r.from:r.to] {
			if len(files) >= limit {
				return files, nil
			}
			content, err := contentBytes(f.store, record.Content)
			if err != nil {
				return nil, err
			}
			file := Queued{FlowFile: flowfile.FlowFile{Attributes: record.Attributes.Clone(), Content: bytes.Clone(content)}}
			if r.due != 0 {
				file.PenalizedUntil = time.Unix(0, r.due)
			}
			files = append(files, file)
		}
	}
	return files, nil
}
