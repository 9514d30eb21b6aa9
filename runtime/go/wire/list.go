package wire

import (
	"fmt"
	"iter"
)

// ListElements reads a struct whose one known field is a list of structs, without holding the list.
// It yields the position of each element, which the loop's body must then read from r.
// The limit on a message applies to each element.
func (r *Reader) ListElements(field FieldNames) iter.Seq[int] {
	return func(yield func(int) bool) {
		r.BeginMessage()
		for key := r.nextField(0); key != 0; key = r.nextField(key) {
			if _, known := field.of(key); !known || r.typeOf(byte(key)) != TypeList {
				r.skipField(key, field)
			} else if !r.yieldStructs(yield) {
				return
			}
			if r.Failed() {
				r.InField(key, field)
			}
		}
	}
}

func (r *Reader) yieldStructs(yield func(int) bool) bool {
	h := r.nextHeader(false)
	if h.count < 0 {
		r.sized(h.count)
	}
	// All protocols give structs the same code.
	for i := range int(r.expect(h, 0, byte(TypeStruct), 0)) {
		r.BeginMessage()
		if r.punctuation(','); !r.Failed() && !yield(i) {
			return false
		}
		if r.Failed() {
			r.At(i)
			break
		}
	}
	r.BeginMessage()
	r.punctuation(']')
	return true
}

// ListFrame returns the bytes around the elements of the struct that [Reader.ListElements] reads.
func ListFrame(p Protocol, id int16, count int32) (opening, beforeEach, closing []byte) {
	var w Writer
	switch p {
	case JSON:
		return fmt.Appendf(nil, `{"%d":{"lst":["rec",%d`, id, count), []byte(","), []byte("]}}")
	case Compact:
		const compactList = 9
		return w.CompactList(w.CompactField(nil, 0, int(id), compactList), count, byte(TypeStruct)), nil, []byte{0}
	default:
		return w.I32(append(w.I16([]byte{byte(TypeList)}, id), byte(TypeStruct)), count), nil, []byte{0}
	}
}
