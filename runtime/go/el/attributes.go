package el

import (
	"iter"
	"maps"
	"slices"
)

// Attributes are what the names in an expression refer to. A *flowfile.Attributes is one.
// The same value may also implement [Lister], [Properties] and [State].
type Attributes interface {
	// Get returns "" and false for a name that is absent.
	Get(name string) (value string, ok bool)
}

// A Lister gives anyMatchingAttribute and allMatchingAttributes their names. Without it they fail.
type Lister interface {
	All() iter.Seq2[string, string]
}

// Properties supplies fileSize, flowFileId, entryDate, lineageStartDate, lastQueueDate and queueDateIndex,
// with dates as epoch milliseconds. As in NiFi, they hide attributes of the same name.
type Properties interface {
	Property(name string) (value int64, ok bool)
}

var propertyNames = []string{"fileSize", "flowFileId", "entryDate", "lineageStartDate", "lastQueueDate", "queueDateIndex"}

// State supplies getStateValue. Without it every key reads as null.
type State interface {
	StateValue(key string) (value string, ok bool)
}

// Map is a map as [Attributes].
type Map map[string]string

// Get implements [Attributes].
func (m Map) Get(name string) (string, bool) {
	value, ok := m[name]
	return value, ok
}

// All implements [Lister], in the order of the names.
func (m Map) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, name := range slices.Sorted(maps.Keys(m)) {
			if !yield(name, m[name]) {
				return
			}
		}
	}
}

// A Listing is [Attributes] that can be listed, as a *flowfile.Attributes and a [Map] can.
type Listing interface {
	Attributes
	Lister
}

// Sized adds fileSize to attributes. Evaluate against a pointer to one.
type Sized struct {
	Listing
	Size int64
}

// Property implements [Properties].
func (s *Sized) Property(name string) (int64, bool) { return s.Size, name == "fileSize" }
