package hbase

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Mode is how a [MapState] deals with a batch that is replayed.
type Mode uint8

// The modes.
const (
	// Opaque stays exact even if the replay holds other records.
	Opaque Mode = iota
	// Transactional stays exact if the replay holds the same records.
	Transactional
	// NonTransactional counts a replay again.
	NonTransactional
)

func (m Mode) String() string { return [...]string{"opaque", "transactional", "non-transactional"}[m] }

// GlobalKey is the row of an aggregate that is not grouped.
const GlobalKey = "$HBASE_STATE_GLOBAL$"

// TridentKey returns the row that storm-asynchbase uses for a group. Beware that ("ab", "c") and ("a", "bc") share one.
func TridentKey(fields ...any) string {
	var key strings.Builder
	for _, field := range fields {
		key.WriteString(Text(field))
	}
	return key.String()
}

var keyEscaper = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

// DelimitedKey returns a row that no other group has. It joins the fields with "|", and escapes that with a backslash.
func DelimitedKey(fields ...any) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = keyEscaper.Replace(Text(field))
	}
	return strings.Join(texts, "|")
}

// A Stored is what Trident keeps in a cell. The values are JSON, and nil where there is none.
type Stored struct {
	TxID              int64
	Current, Previous json.RawMessage
}

// Encode returns the cell: the bare value, [txid,value] or [txid,current,previous].
func (m Mode) Encode(s Stored) []byte {
	orNull := func(value json.RawMessage) []byte {
		if value == nil {
			return []byte("null")
		}
		return value
	}
	switch m {
	case NonTransactional:
		return orNull(s.Current)
	case Transactional:
		return fmt.Appendf(nil, "[%d,%s]", s.TxID, orNull(s.Current))
	}
	return fmt.Appendf(nil, "[%d,%s,%s]", s.TxID, orNull(s.Current), orNull(s.Previous))
}

// Decode reads a cell.
func (m Mode) Decode(cell []byte) (s Stored, err error) {
	orNil := func(value json.RawMessage) json.RawMessage {
		if string(value) == "null" {
			return nil
		}
		return value
	}
	if m == NonTransactional {
		if err = json.Unmarshal(cell, &s.Current); err == nil {
			return Stored{Current: orNil(s.Current)}, nil
		}
	} else if parts := []json.RawMessage(nil); json.Unmarshal(cell, &parts) == nil && len(parts) == [...]int{Opaque: 3, Transactional: 2}[m] {
		parts = append(parts, nil)
		if s.TxID, err = strconv.ParseInt(string(parts[0]), 10, 64); err == nil {
			return Stored{s.TxID, orNil(parts[1]), orNil(parts[2])}, nil
		}
	}
	return Stored{}, fmt.Errorf("the cell %.80q is not %s state", cell, m)
}

// marshal writes JSON in which a floating-point number looks like one, as Java would otherwise read 2.0 back as an integer.
func marshal(value any) (json.RawMessage, error) { return json.Marshal(markReals(value)) }

func markReals(value any) any {
	switch v := value.(type) {
	case float32:
		return json.Number(Text(v))
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return json.Number(Text(v))
		}
	case []float64:
		return markEach(v)
	case []any:
		return markEach(v)
	case map[string]float64:
		return markValues(v)
	case map[string]any:
		return markValues(v)
	}
	return value
}

func markEach[T any](list []T) []any {
	marked := make([]any, len(list))
	for i, item := range list {
		marked[i] = markReals(item)
	}
	return marked
}

func markValues[T any](object map[string]T) map[string]any {
	marked := make(map[string]any, len(object))
	for key, item := range object {
		marked[key] = markReals(item)
	}
	return marked
}

// unmarshal keeps the digits of numbers whose type is left open.
func unmarshal[V any](data json.RawMessage) (value V, err error) {
	if data != nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		err = decoder.Decode(&value)
	}
	return value, err
}
