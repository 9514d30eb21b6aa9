package processors

import (
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

var splitRelationships = []flow.Relationship{{Name: flow.Success, Doc: "The parts"}, {Name: flow.Original, Doc: "The FlowFile that held them"}, failure}

// An unpacker calls emit with each record in some content.
type unpacker func(content *io.SectionReader, emit func(*flowfile.Record) error) error

// split makes a child of each record: all of them, or none if anything is wrong.
func split(s *flow.Session, whole *flow.FlowFile, unpack unpacker) error {
	var parts, unnumbered []*flow.FlowFile
	err := s.Read(whole, func(content *io.SectionReader) error {
		return unpack(content, func(record *flowfile.Record) error {
			part := s.Create(whole)
			parts = append(parts, part)
			if _, numbered := record.Attributes.Get(flowfile.AttrFragmentIdentifier); !numbered {
				unnumbered = append(unnumbered, part)
			}
			part.Set(flowfile.AttrMimeType, octetStream)
			return fill(s, part, record)
		})
	})
	if err != nil {
		for _, part := range parts {
			s.Remove(part)
		}
		return fail(s, whole, err)
	}
	number(whole, parts, unnumbered)
	for _, part := range parts {
		s.Transfer(part, flow.Success)
	}
	s.Transfer(whole, flow.Original)
	return nil
}

// number sets the fragment attributes. An identifier that is already there stays, with its index.
func number(whole *flow.FlowFile, parts, unnumbered []*flow.FlowFile) {
	if len(unnumbered) == 0 {
		return
	}
	id, inherited := whole.Get(flowfile.AttrFragmentIdentifier)
	if !inherited {
		id = flow.NewUUID()
	}
	count, name := strconv.Itoa(len(parts)), whole.Value(flowfile.AttrFilename)
	if extension := path.Ext(name); extension == ".tar" || extension == ".zip" || extension == ".pkg" {
		name = strings.TrimSuffix(name, extension)
	}
	for i, part := range parts {
		if len(unnumbered) == 0 || part != unnumbered[0] {
			continue
		}
		if unnumbered = unnumbered[1:]; !inherited {
			part.Set(flowfile.AttrFragmentIdentifier, id)
			part.Set(flowfile.AttrFragmentIndex, strconv.Itoa(i+1))
		}
		part.Set(flowfile.AttrFragmentCount, count)
		part.Set(flowfile.AttrSegmentOriginalFilename, name)
	}
	whole.Set(flowfile.AttrFragmentIdentifier, id)
	whole.Set(flowfile.AttrFragmentCount, count)
}
