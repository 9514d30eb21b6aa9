package el

import (
	"math"
	"time"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
)

// A Type is the type of a value, or what is known of it at compile time.
type Type uint8

// Number and Any describe expressions and parameters only: no value has them.
const (
	Null    Type = iota
	String       // Unicode text
	Boolean      // true or false
	Whole        // a 64-bit integer
	Decimal      // a 64-bit floating-point number
	Date         // a moment, in milliseconds
	Instant      // a moment, in nanoseconds
	Number       // Whole or Decimal, as the data decides
	Any          // whatever is given, unconverted
)

func (t Type) String() string {
	return [...]string{"Null", "String", "Boolean", "Whole", "Decimal", "Date", "Instant", "Number", "Any"}[t]
}

// A value is small enough to travel in registers. Its zero is null.
type value struct {
	text string
	// bits holds a Boolean, a whole number, the bits of a decimal, a date's milliseconds or an instant's seconds.
	bits  int64
	nanos int32
	kind  Type
}

var null value

func textValue(s string) value     { return value{kind: String, text: s} }
func wholeValue(n int64) value     { return value{kind: Whole, bits: n} }
func decimalValue(f float64) value { return value{kind: Decimal, bits: int64(math.Float64bits(f))} }
func dateValue(millis int64) value { return value{kind: Date, bits: millis} }

func instantValue(t time.Time) value {
	return value{kind: Instant, bits: t.Unix(), nanos: int32(t.Nanosecond())}
}

func boolValue(b bool) value {
	if b {
		return value{kind: Boolean, bits: 1}
	}
	return value{kind: Boolean}
}

func textOrNull(s string, ok bool) value {
	if !ok {
		return null
	}
	return textValue(s)
}

func (v value) isNull() bool { return v.kind == Null }
func (v value) isTrue() bool { return v.bits != 0 }

func (v value) decimal() float64 {
	if v.kind == Decimal {
		return math.Float64frombits(uint64(v.bits))
	}
	return float64(v.bits)
}

func (v value) whole() int64 {
	if v.kind == Decimal {
		return javatext.Truncate(v.decimal())
	}
	return v.bits
}

// int32 keeps the low bits, as NiFi does with indexes, counts and radixes.
func (v value) int32() int { return int(int32(v.bits)) }

func (v value) time() time.Time {
	if v.kind == Date {
		return time.UnixMilli(v.bits)
	}
	return time.Unix(v.bits, int64(v.nanos))
}

// A Value is the typed result of an evaluation. Its zero is null.
type Value struct {
	value    value
	settings *settings
}

// Type is Null, String, Boolean, Whole, Decimal, Date or Instant.
func (v Value) Type() Type { return v.value.kind }

// IsNull reports whether there is no value, as for a missing attribute.
func (v Value) IsNull() bool { return v.value.isNull() }

// String prints the value as NiFi does, with null as empty text.
func (v Value) String() string { return v.settings.print(v.value) }

// Native returns nil, a string, a bool, an int64, a float64 or a time.Time.
func (v Value) Native() any {
	switch v.value.kind {
	case String:
		return v.value.text
	case Boolean:
		return v.value.isTrue()
	case Whole:
		return v.value.bits
	case Decimal:
		return v.value.decimal()
	case Date, Instant:
		return v.value.time().UTC()
	}
	return nil
}
