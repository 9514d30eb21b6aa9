// Package syntax parses Thrift IDL into a tree of what was written.
package syntax

import "github.com/ffgen/ffgen/generator/diag"

// MaxNesting bounds how deeply types and constant values nest.
const MaxNesting = 64

// A File is one parsed source. After a syntax error it holds whatever could be read.
type File struct {
	Text       string // the source, as UTF-8 with "\n" line ends
	Doc        string
	Includes   []Word
	Namespaces []Namespace
	Typedefs   []*Typedef
	Enums      []*Enum
	Structs    []*Struct
	Constants  []*Constant
	Services   []*Service
	// Damaged holds the names of definitions with a syntax error. What they seem to lack may be there.
	Damaged map[string]bool
}

// A Word is a name or a string, and its place.
type Word struct {
	Text string
	Pos  diag.Pos
}

// A Namespace names the file's package in one language.
type Namespace struct{ Scope, Name Word }

// An Annotation is one entry of a list in parentheses.
type Annotation struct {
	Key   Word
	Value *Word // nil when only the key is given
}

// Decl is what definitions and their members have in common.
type Decl struct {
	Name        Word
	Doc         string
	Annotations []Annotation
}

// A Type is a name, with one argument for list and set and two for map.
type Type struct {
	Name        Word
	Args        []*Type
	Annotations []Annotation
}

// A Typedef gives a type another name.
type Typedef struct {
	Decl
	Type *Type
}

// An Enum is a list of named numbers.
type Enum struct {
	Decl
	Members []*EnumMember
}

// An EnumMember is one of them.
type EnumMember struct {
	Decl
	Value *Value // an Int, or nil
}

// A Struct is a struct, a union or an exception.
type Struct struct {
	Decl
	Keyword string
	Fields  []*Field
}

// A Field is a member of a struct, an argument, or a declared exception.
type Field struct {
	Decl
	ID           *Value // an Int, or nil
	Requiredness string // "required", "optional" or ""
	Type         *Type
	Default      *Value
}

// A Constant is a named value.
type Constant struct {
	Decl
	Type  *Type
	Value *Value
}

// A Service is a list of functions.
type Service struct {
	Decl
	Extends   *Word
	Functions []*Function
}

// A Function is one remote call.
type Function struct {
	Decl
	Oneway    bool
	Returns   *Type // nil for void
	Arguments []*Field
	Throws    []*Field
}

// ValueKind is the form in which a [Value] was written.
type ValueKind int

// The forms of value. True and false are the integers 1 and 0.
const (
	Int ValueKind = iota
	Double
	String
	Reference
	List
	Map
)

// A Value is a constant expression.
type Value struct {
	Kind   ValueKind
	Pos    diag.Pos
	Text   string // the decoded String; otherwise the first token as written
	Int    int64
	Double float64
	Elems  []*Value // for a Map, keys and values in turn
}
