package wire

import (
	"bytes"
	"fmt"
)

// A Value is a Thrift value read without its IDL. Its type says which members are used.
type Value struct {
	Type   Type
	ID     int16 // of the field that holds the value, if a field does
	Int    int64 // the integers; 1 or 0 for a bool
	Double float64
	// Bytes holds a uuid, a string or a binary value. JSON does not tell the last two apart,
	// so there a binary value is still base64.
	Bytes []byte
	// Items holds a struct's fields, the elements of a list or set, or a map's keys and values in turn.
	Items []Value
	// Key and Elem are the types in a container. They are 0 if it is empty.
	Key, Elem Type
}

// ReadThrift reads any struct. Each struct and container in it counts towards the limit on depth.
func (v *Value) ReadThrift(r *Reader) { *v = r.walk(TypeStruct, true) }

func (r *Reader) skipField(key int, known FieldNames) {
	if _, ok := known.of(key); ok {
		r.Fail(WrongType, fmt.Sprintf("the field is of type %s, which is not what the IDL has", r.typeOf(byte(key))))
		return
	}
	r.walkField(key, false)
}

func (r *Reader) walkField(key int, keep bool) Value {
	v := Value{Type: r.typeOf(byte(key))}
	if r.Protocol == Compact && v.Type == TypeBool {
		v.Int = asInt(byte(key) == compactTrue)
	} else {
		v = r.walk(v.Type, keep)
	}
	v.ID = int16(key >> 8)
	return v
}

// walk consumes one value of any type. Without keep it sets no memory aside.
func (r *Reader) walk(t Type, keep bool) Value {
	v := Value{Type: t}
	switch t {
	case TypeStruct, TypeMap, TypeSet, TypeList:
		if !r.Enter() {
			break
		}
		if t == TypeStruct {
			for key := r.nextField(0); key != 0; key = r.nextField(key) {
				v.add(r.walkField(key, keep), keep)
			}
		} else {
			r.walkElements(&v, keep)
		}
		r.Leave()
	case TypeString:
		if v.Bytes = r.walkString(); keep {
			v.Bytes = bytes.Clone(v.Bytes)
		}
	case TypeUUID:
		if id := r.walkUUID(); keep {
			v.Bytes = bytes.Clone(id[:])
		}
	default:
		v.Int, v.Double = r.walkNumber(t)
	}
	return v
}

func (r *Reader) walkUUID() UUID {
	if r.Protocol == JSON {
		return r.JSONUUID()
	}
	return r.UUID()
}

// walkNumber calls the primitives directly: through a table, every Reader would move to the heap.
func (r *Reader) walkNumber(t Type) (int64, float64) {
	switch p := r.Protocol; {
	case t == TypeDouble && p == JSON:
		return 0, r.JSONDouble()
	case t == TypeDouble && p == Compact:
		return 0, r.DoubleLE()
	case t == TypeDouble:
		return 0, r.Double()
	case t == TypeBool && p == JSON:
		return asInt(r.JSONBool()), 0
	case t == TypeBool:
		return asInt(r.U8() == 1), 0
	case p == JSON:
		return r.jsonInt(integerBits[t]), 0
	case t == TypeI8:
		return int64(r.I8()), 0
	case t == TypeI16 && p == Compact:
		return int64(r.Zigzag16()), 0
	case p == Compact:
		return unzigzag(r.uvarint(uint(integerBits[t]))), 0
	case t == TypeI16:
		return int64(r.I16()), 0
	case t == TypeI32:
		return int64(r.I32()), 0
	default:
		return r.I64(), 0
	}
}

var integerBits = [256]int{TypeI8: 8, TypeI16: 16, TypeI32: 32, TypeI64: 64}

func (v *Value) add(item Value, keep bool) {
	if keep {
		v.Items = append(v.Items, item)
	}
}

func asInt(v bool) int64 {
	if v {
		return 1
	}
	return 0
}

// walkString consumes a string or binary value. The result is valid until the next read.
func (r *Reader) walkString() []byte {
	var n int
	switch r.Protocol {
	case JSON:
		return r.transient()
	case Compact:
		n = int(r.Varint())
	default:
		n = int(r.I32())
	}
	if !r.sized(int64(n)) {
		return nil
	}
	r.pos += n
	return r.buf[r.pos-n : r.pos]
}

func (r *Reader) walkElements(v *Value, keep bool) {
	isMap := v.Type == TypeMap
	h := r.nextHeader(isMap)
	if h.count > 0 {
		if v.Elem = r.typeOf(h.elem); isMap {
			v.Key = r.typeOf(h.key)
		}
	}
	n := r.expect(h, h.key, h.elem, 1)
	for i := int64(0); i < n && r.err == nil; i++ {
		if i > 0 || !isMap {
			r.punctuation(',')
		}
		if isMap {
			v.add(r.walkKey(v.Key, keep), keep)
			r.punctuation(':')
		}
		v.add(r.walk(v.Elem, keep), keep)
	}
	if isMap {
		r.punctuation('}')
	}
	r.punctuation(']')
}

// walkKey allows for the quotes that JSON puts around a key that is a number.
func (r *Reader) walkKey(t Type, keep bool) Value {
	if r.Protocol != JSON || t >= TypeString {
		return r.walk(t, keep)
	}
	if t == TypeDouble {
		return Value{Type: t, Double: r.JSONDoubleKey()}
	}
	r.JSONToken('"')
	v := r.walk(t, keep)
	r.JSONToken('"')
	return v
}

func (r *Reader) punctuation(token byte) {
	if r.Protocol == JSON {
		r.JSONToken(token)
	}
}

func (r *Reader) nextField(previous int) int {
	switch r.Protocol {
	case Compact:
		return r.CompactField(previous)
	case JSON:
		return r.JSONField(previous)
	default:
		return r.BinaryField(previous)
	}
}

func (r *Reader) nextHeader(isMap bool) header {
	switch r.Protocol {
	case Compact:
		return r.compactHeader(isMap)
	case JSON:
		return r.jsonHeader(isMap)
	default:
		return r.binaryHeader(isMap)
	}
}
