package processors

import (
	"errors"
	"io"
	"iter"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// fill gives a FlowFile a record's attributes and content. A size below 0 is unknown.
func fill(s *flow.Session, f *flow.FlowFile, record *flowfile.Record) error {
	const readAtOnce = 64 << 10
	f.SetAll(&record.Attributes)
	if record.Size < 0 || record.Size > readAtOnce {
		return s.Import(f, record.Content)
	}
	content := make([]byte, record.Size)
	if _, err := io.ReadFull(record.Content, content); err != nil {
		return err
	}
	return s.SetContent(f, content)
}

// receive makes a FlowFile of a record from another system. The sender's uuid goes to provenance, as in NiFi.
func receive(s *flow.Session, record *flowfile.Record, arrival *flowfile.Attributes, source string) error {
	f := s.Create()
	err := fill(s, f, record)
	f.SetAll(arrival)
	if id, ok := record.Attributes.Get(flowfile.AttrUUID); ok {
		source += " urn:nifi:" + id
	}
	s.Report(f, provenance.Receive, source)
	s.Transfer(f, flow.Success)
	return err
}

var errStopped = errors.New("stopped")

// records streams FlowFiles as the records of a package or a send.
func records(s *flow.Session, files []*flow.FlowFile) iter.Seq2[*flowfile.Record, error] {
	return func(yield func(*flowfile.Record, error) bool) {
		for _, f := range files {
			err := s.Read(f, func(content *io.SectionReader) error {
				if !yield(&flowfile.Record{Attributes: *f.Attributes(), Size: f.Size(), Content: content}, nil) {
					return errStopped
				}
				return nil
			})
			if errors.Is(err, errStopped) || err != nil && !yield(nil, err) {
				return
			}
		}
	}
}
