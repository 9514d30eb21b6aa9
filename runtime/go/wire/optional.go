package wire

import "unsafe"

// Optional returns a pointer to a number or bool that r has read.
func Optional[T Integer | ~float64 | ~bool](r *Reader, v T) *T {
	p := (*T)(unsafe.Pointer(carve(&r.words, r.slabSize())))
	*p = v
	return p
}

// OptionalString returns a pointer to a string that r has read.
func OptionalString(r *Reader, v string) *string {
	if len(v) > windowBytes/2 { // its neighbours must not keep a large value alive
		return new(v)
	}
	p := carve(&r.texts, r.slabSize())
	*p = v
	return p
}

// slabSize guesses from the input that is left how many optional values will follow.
func (r *Reader) slabSize() int { return min(32, (len(r.buf)-r.pos)/64+1) }

func carve[T any](slab *[]T, size int) *T {
	if len(*slab) == 0 {
		*slab = make([]T, size)
	}
	p := &(*slab)[0]
	*slab = (*slab)[1:]
	return p
}
