package transport

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// A Sink stores what a server is sent. Its methods may be called at the same time.
type Sink interface {
	// Full reports back pressure. The server then turns senders away, and they try again later.
	Full() bool
	// Begin starts to store one batch. The context covers only this call.
	Begin(context.Context, Origin) (Delivery, error)
}

// A Delivery is a batch on its way into a [Sink]. It gets its records, and then one call of Commit or Rollback,
// which may come much later and from another goroutine. Until Commit, nothing of it may be seen or acted on.
type Delivery interface {
	// Add reads the record's content before it returns. The record is as the sender wrote it.
	Add(*flowfile.Record) error
	// Commit returns nil only once the batch would survive a crash. If it fails, it has rolled back.
	Commit() error
	Rollback()
}

// ErrTooLarge refuses a batch that is above a limit. A [Delivery] may return it too, wrapped in words for the client.
var ErrTooLarge = errors.New("the batch is above the size limit")

// MaxInMemory bounds a batch that is gathered in memory for a [SinkFunc] or by [ReadAll].
const MaxInMemory = 512 << 20

// A SinkFunc is a [Sink] that is handed each batch in memory when it is committed.
// The sender is told that the batch is stored only if the function returns nil.
type SinkFunc func(Origin, []*flowfile.FlowFile) error

// Full is always false.
func (SinkFunc) Full() bool { return false }

// Begin starts to gather a batch.
func (f SinkFunc) Begin(_ context.Context, origin Origin) (Delivery, error) {
	return &gathering{commit: func(files []*flowfile.FlowFile) error { return f(origin, files) }}, nil
}

type gathering struct {
	files  []*flowfile.FlowFile
	bytes  int64
	commit func([]*flowfile.FlowFile) error
}

func (g *gathering) Add(record *flowfile.Record) error {
	size := Weight(record)
	if size > MaxInMemory-g.bytes {
		return fmt.Errorf("%w of %d MiB in memory", ErrTooLarge, MaxInMemory>>20)
	}
	g.bytes += size
	file, err := record.FlowFile()
	g.files = append(g.files, file)
	return err
}

func (g *gathering) Commit() error { return g.commit(g.files) }

func (g *gathering) Rollback() {}

// ReadAll gathers records in memory, up to [MaxInMemory].
func ReadAll(records iter.Seq2[*flowfile.Record, error]) ([]*flowfile.FlowFile, error) {
	var all gathering
	for record, err := range records {
		if err == nil {
			err = all.Add(record)
		}
		if err != nil {
			return nil, err
		}
	}
	return all.files, nil
}

// Weight is what a record counts towards a size limit: its content, its attributes, and a little for itself.
func Weight(record *flowfile.Record) int64 {
	size := 64 + min(record.Size, 1<<62)
	for key, value := range record.Attributes.All() {
		size += int64(8 + len(key) + len(value))
	}
	return size
}
