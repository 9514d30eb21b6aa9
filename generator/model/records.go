package model

// A Record is a layout from the wire spec: a signature, a counted list of attributes,
// the size of the content, and the content.
type Record struct {
	Decl
	MediaType string // empty when the layout is not a package format
	Signature string // may be empty
	Count     *Length
	MinCount  int64
	MaxCount  int64   // 0 when only the SDK's limit applies
	Strings   *Length // the byte count before each key and value
	Content   *Length
}

// A Length is a rule for writing a number that is never negative.
type Length struct {
	Decl
	Short    Int
	ShortMax int64 // the largest value written as Short
	// A larger value is written as Marker in the Short form, and then as Long.
	// Long is nil when the rule has one form only.
	Marker int64
	Long   *Int
}

// An Int is a big-endian integer: u8, u16, u32, i8, i16, i32 or i64.
type Int struct {
	Bytes  int
	Signed bool
}

// Max is the largest value that fits.
func (i Int) Max() int64 {
	bits := 8 * i.Bytes
	if i.Signed {
		bits--
	}
	return int64(uint64(1)<<bits - 1)
}
