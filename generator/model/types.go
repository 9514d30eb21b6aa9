package model

import "fmt"

// Kind is the sort of a [Type].
type Kind int

// The kinds of type.
const (
	Bool Kind = iota
	I8
	I16
	I32
	I64
	Double
	String
	Binary
	UUID
	EnumRef
	StructRef
	List
	Set
	Map
	// Attributes is a map<string,string> field marked ffgen.ordered or ffgen.rest.
	// It is held in the SDK's ordered attribute container.
	Attributes
	// Stream is a binary field marked ffgen.content = "stream": a size and a source of bytes.
	Stream
)

// A Type has no typedefs left in it.
type Type struct {
	Kind   Kind
	Key    *Type   // Map, Attributes
	Elem   *Type   // List, Set; the value of Map and Attributes
	Enum   *Enum   // EnumRef
	Struct *Struct // StructRef
}

var kindNames = [...]string{
	Bool: "bool", I8: "i8", I16: "i16", I32: "i32", I64: "i64", Double: "double",
	String: "string", Binary: "binary", UUID: "uuid", EnumRef: "enum", StructRef: "struct",
	List: "list", Set: "set", Map: "map", Attributes: "attributes", Stream: "stream",
}

func (k Kind) String() string { return kindNames[k] }

// IsContainer reports whether values of the kind hold elements.
func (k Kind) IsContainer() bool {
	return k == List || k == Set || k == Map || k == Attributes
}

// String writes the type as the IDL would.
func (t *Type) String() string {
	switch t.Kind {
	case EnumRef:
		return t.Enum.Name
	case StructRef:
		return t.Struct.Name
	case List, Set:
		return fmt.Sprintf("%s<%s>", t.Kind, t.Elem)
	case Map, Attributes:
		return fmt.Sprintf("map<%s,%s>", t.Key, t.Elem)
	case Stream:
		return Binary.String()
	default:
		return t.Kind.String()
	}
}

// A Value is a constant that fits its type. References to other constants are
// replaced by their values. The type's kind says which member is used.
type Value struct {
	Type    *Type
	Bool    bool
	Int     int64       // the integers and EnumRef
	Member  *EnumMember // EnumRef; nil for a number that has no name
	Double  float64
	Text    string // String (valid UTF-8) and Binary
	UUID    [16]byte
	Elems   []*Value     // List; Set, without repeats
	Entries []Entry      // Map and Attributes, without repeated keys
	Fields  []FieldValue // StructRef: the fields given, in the struct's order
}

// An Entry is one pair of a constant map.
type Entry struct{ Key, Value *Value }

// A FieldValue is one field of a constant struct.
type FieldValue struct {
	Field *Field
	Value *Value
}
