package transport

import (
	"bytes"
	"context"
	"iter"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// A Batch is the records of one send. They are delivered all together or not at all.
type Batch struct {
	// Records gives the records, such as [flowfile.Reader.All] does. Each is read to its end before the next is asked for.
	Records iter.Seq2[*flowfile.Record, error]
	// Replayable promises that each range over Records starts afresh. Without it,
	// a send is tried again only if it failed before any content was read.
	Replayable bool
}

// FlowFiles returns a replayable batch.
func FlowFiles(files ...*flowfile.FlowFile) Batch {
	return Batch{Replayable: true, Records: func(yield func(*flowfile.Record, error) bool) {
		var content bytes.Reader
		record := &flowfile.Record{Content: &content}
		for _, file := range files {
			content.Reset(file.Content)
			record.Attributes, record.Size = file.Attributes, content.Size()
			if !yield(record, nil) {
				return
			}
		}
	}}
}

// A Sender delivers batches. The clients of packages listenhttp and s2s are Senders.
type Sender interface {
	// SendBatch returns nil once the server has committed the batch, and otherwise an [*Error].
	SendBatch(context.Context, Batch) error
	// Check returns the error with which a send would refuse these attributes, or nil.
	Check(*flowfile.Attributes) error
}
