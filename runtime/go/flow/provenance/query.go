package provenance

import (
	"bytes"
	"iter"
)

// A Log yields the retained entries, oldest first. Each is valid until the next.
type Log iter.Seq2[[]byte, error]

// Find yields the events whose FlowFile had all of these attributes, oldest first. The id is the attribute "uuid".
func (l Log) Find(attributes map[string]string) iter.Seq2[*Event, error] {
	mayMatch := func(entry []byte) bool {
		for _, value := range attributes {
			if !bytes.Contains(entry, []byte(value)) {
				return false
			}
		}
		return true
	}
	return func(yield func(*Event, error) bool) {
		err := l.scan(mayMatch, func(event *Event) bool {
			for key, want := range attributes {
				if value, ok := event.Attributes.Get(key); !ok || value != want {
					return true
				}
			}
			return yield(event, nil)
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// Lineage returns the events of some FlowFiles, of their ancestors and of their descendants, oldest first.
func (l Log) Lineage(uuids ...string) ([]*Event, error) {
	ancestors, descendants := idSet{}, idSet{}
	for _, id := range uuids {
		descendants[id] = true
	}
	for generation := descendants; len(generation) > 0; {
		parents := idSet{}
		err := l.scan(generation.mayBeIn, func(event *Event) bool {
			for _, parent := range event.Parents {
				if generation[event.UUID()] && !ancestors[parent] {
					ancestors[parent], parents[parent] = true, true
				}
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		generation = parents
	}

	var events []*Event
	mayMatch := func(entry []byte) bool { return descendants.mayBeIn(entry) || ancestors.mayBeIn(entry) }
	err := l.scan(mayMatch, func(event *Event) bool {
		id := event.UUID()
		for _, parent := range event.Parents {
			if descendants[parent] {
				descendants[id] = true
			}
		}
		if descendants[id] || ancestors[id] {
			events = append(events, event)
		}
		return true
	})
	return events, err
}

// scan decodes only the entries that pass a test of their bytes, which is far quicker than decoding.
func (l Log) scan(mayMatch func(entry []byte) bool, visit func(*Event) bool) error {
	for entry, err := range l {
		if err != nil {
			return err
		}
		if !mayMatch(entry) {
			continue
		}
		if more, err := decode(entry, visit); !more {
			return err
		}
	}
	return nil
}

type idSet map[string]bool

func (ids idSet) mayBeIn(entry []byte) bool {
	const worthSearching = 64
	if len(ids) > worthSearching {
		return true
	}
	for id := range ids {
		if bytes.Contains(entry, []byte(id)) {
			return true
		}
	}
	return false
}
