package flow

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// A Prioritizer orders a queue. The order holds over the whole queue, however much of it is on disk.
type Prioritizer string

// NiFi's prioritizers.
const (
	FirstInFirstOut Prioritizer = "FirstInFirstOutPrioritizer"
	// OldestFirst and NewestFirst go by the start of the lineage.
	OldestFirst Prioritizer = "OldestFlowFileFirstPrioritizer"
	NewestFirst Prioritizer = "NewestFlowFileFirstPrioritizer"
	// PriorityAttribute goes by the attribute "priority": integers from the lowest, then text, then none.
	PriorityAttribute Prioritizer = "PriorityAttributePrioritizer"
)

var prioritizerNames = []string{string(FirstInFirstOut), string(OldestFirst), string(NewestFirst), string(PriorityAttribute)}

// rank returns bytes that sort as the prioritizers would sort the record.
func rank(prioritizers []Prioritizer, record *store.Record) string {
	if len(prioritizers) == 0 {
		return ""
	}
	key := make([]byte, 0, 32)
	for _, prioritizer := range prioritizers {
		switch prioritizer {
		case FirstInFirstOut:
			return string(key)
		case OldestFirst:
			key = appendOrdered(key, record.LineageStart)
		case NewestFirst:
			key = appendOrdered(key, ^record.LineageStart)
		case PriorityAttribute:
			text, present := record.Attributes.Get(flowfile.AttrPriority)
			if number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
				key = appendOrdered(append(key, 1), number)
			} else if present {
				key = append(append(append(key, 2), text...), 0)
			} else {
				key = append(key, 3)
			}
		}
	}
	return string(key)
}

func appendOrdered(key []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(n)^1<<63)
}
