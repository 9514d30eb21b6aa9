package flow

import (
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// Create makes a FlowFile without content. With one parent it inherits that one's attributes.
// With several it inherits those on which they agree, other than filename and path.
func (s *Session) Create(parents ...*FlowFile) *FlowFile {
	id := NewUUID()
	f := s.beget(&store.Record{}, provenance.Create)
	attributes := &f.record.Attributes
	attributes.Grow(4)
	attributes.Set(flowfile.AttrUUID, id)
	attributes.Set(flowfile.AttrFilename, id)
	attributes.Set(flowfile.AttrPath, "./")
	if len(parents) > 0 {
		s.inherit(f, parents)
	}
	return f
}

func (s *Session) beget(record *store.Record, birth provenance.Type) *FlowFile {
	// No two get the same time, so that the prioritizers by age can tell them apart.
	s.lastCreated = max(now(), s.lastCreated+1)
	record.Entered = s.lastCreated
	if record.LineageStart == 0 {
		record.LineageStart = record.Entered
	}
	f := s.add()
	f.record, f.owned, f.birth = record, true, birth
	return f
}

func (s *Session) inherit(f *FlowFile, parents []*FlowFile) {
	f.parent, f.birth = parents[0], provenance.Fork
	if len(parents) > 1 {
		if s.joins == nil {
			s.joins = map[*FlowFile][]*FlowFile{}
		}
		f.birth, s.joins[f] = provenance.Join, append([]*FlowFile(nil), parents...)
	}
	for _, parent := range parents {
		s.owns(parent)
		f.record.LineageStart = min(f.record.LineageStart, parent.record.LineageStart)
	}
	f.record.Attributes.Grow(f.parent.Attributes().Len())
	for key, value := range f.parent.Attributes().All() {
		switch key {
		case flowfile.AttrUUID, flowfile.AttrDiscardReason, flowfile.AttrAlternateIdentifier:
			continue
		case flowfile.AttrFilename, flowfile.AttrPath:
			if len(parents) > 1 {
				continue
			}
		}
		if allHave(parents[1:], key, value) {
			f.record.Attributes.Set(key, value)
		}
	}
}

func allHave(files []*FlowFile, key, want string) bool {
	for _, f := range files {
		if value, ok := f.Get(key); !ok || value != want {
			return false
		}
	}
	return true
}

func (s *Session) parents(f *FlowFile) []*FlowFile {
	switch {
	case f.parent == nil:
		return nil
	case f.birth == provenance.Join:
		return s.joins[f]
	}
	return []*FlowFile{f.parent}
}

// Clone makes a FlowFile with the attributes of f and a new uuid. The two share their content.
func (s *Session) Clone(f *FlowFile) *FlowFile {
	s.owns(f)
	record := copyRecord(f.record)
	record.Attributes.Set(flowfile.AttrUUID, NewUUID())
	clone := s.beget(record, provenance.Clone)
	clone.parent = f
	return clone
}
