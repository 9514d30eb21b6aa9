package javatime

import (
	"fmt"
	"strconv"
	"strings"
)

// fields holds what was read, before it is resolved to a moment.
type fields struct {
	values  [fieldCount]int64
	present uint32
	zone    *Zone
	// standardTime records that the zone came by a name that is not its summer one.
	standardTime bool
}

func (f *fields) has(wanted ...field) bool {
	for _, w := range wanted {
		if f.present&(1<<w) == 0 {
			return false
		}
	}
	return true
}

// set reports false if the field already has another value.
func (f *fields) set(which field, n int64) bool {
	agrees := f.present&(1<<which) == 0 || f.values[which] == n
	f.values[which], f.present = n, f.present|1<<which
	return agrees
}

func (f *fields) take(which field) int64 {
	f.present &^= 1 << which
	return f.values[which]
}

func (f *fields) getOr(which field, fallback int64) int64 {
	if f.present&(1<<which) != 0 {
		return f.values[which]
	}
	return fallback
}

// A reader consumes text. When lenient, it ignores case, the widths of numbers and the styles of words.
type reader struct {
	fields
	rest    string
	lenient bool
}

func (l *Layout) read(r *reader) error {
	text := r.rest
	if _, ok := r.sequence(l.elements); !ok || r.rest != "" {
		return fmt.Errorf("%.80q does not fit the date pattern %.80q, from character %d on", text, l.pattern, len([]rune(text[:len(text)-len(r.rest)]))+1)
	}
	return nil
}

// sequence reads as far as the end of the current optional section, and returns the elements after that.
func (r *reader) sequence(elements []element) (after []element, ok bool) {
	ok = true
	for len(elements) > 0 {
		e := &elements[0]
		elements = elements[1:]
		switch {
		case e.kind == optionalEnd:
			return elements, ok
		case e.kind == optionalStart:
			saved, fits := *r, false
			if elements, fits = r.sequence(elements); !fits || !ok {
				*r = saved
			}
		case ok && e.padTo > 0:
			ok = r.padded(e)
		case ok:
			ok = r.element(e)
		}
	}
	return nil, ok
}

func (r *reader) padded(e *element) bool {
	text, width := r.rest, min(e.padTo, len(r.rest))
	r.rest = strings.TrimLeft(text[:width], " ")
	ok := text != "" && r.element(e) && (r.lenient || width == e.padTo && r.rest == "")
	r.rest = text[width-len(r.rest):]
	return ok
}

func (r *reader) element(e *element) bool {
	switch e.kind {
	case literalElement:
		return r.accept(e.text)
	case numberElement:
		return r.number(e)
	case fractionElement:
		return r.fraction(e)
	case wordElement:
		return r.word(e)
	case offsetElement:
		offset, ok := r.offset(e)
		return ok && r.set(offsetSeconds, int64(offset))
	case gmtOffsetElement:
		return r.gmtOffset(e.style)
	}
	return r.zoneText(e)
}

func (r *reader) startsWith(text string) bool {
	return strings.HasPrefix(r.rest, text) || r.lenient && len(r.rest) >= len(text) && strings.EqualFold(r.rest[:len(text)], text)
}

func (r *reader) accept(text string) bool {
	if len(text) == 1 && r.rest != "" && r.rest[0] == text[0] || r.startsWith(text) {
		r.rest = r.rest[len(text):]
		return true
	}
	// A lenient reader takes any space for any other, such as the narrow one that newer locales put before AM.
	if r.lenient && text == " " {
		return r.accept("\u202f") || r.accept("\u00a0")
	}
	return false
}

func countDigits(text string, most int) int {
	n := 0
	for n < most && n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// digits consumes count digits, of which there are at most 18.
func (r *reader) digits(count int) (n int64) {
	for i := range count {
		n = n*10 + int64(r.rest[i]-'0')
	}
	r.rest = r.rest[count:]
	return n
}

func (r *reader) number(e *element) bool {
	var sign byte
	if r.rest != "" && (r.rest[0] == '-' || r.rest[0] == '+') {
		sign, r.rest = r.rest[0], r.rest[1:]
		if e.sign == signNever && (!r.lenient || e.min == e.max) || e.sign == signIfNegative && sign == '+' && !r.lenient {
			return false
		}
	}
	least, most := e.min, e.max
	if fixed := e.fixed || e.leaves > 0 && e.min == e.max && e.sign == signNever; r.lenient && (!fixed || e.reduced) {
		least, most = 1, 9
	}
	count := countDigits(r.rest, most+e.leaves)
	if count < least {
		return false
	}
	if count = max(least, count-e.leaves); count > 18 {
		n, err := strconv.ParseInt(r.rest[:count], 10, 64)
		r.rest = r.rest[count:]
		return err == nil && r.set(e.field, n)
	}
	n := r.digits(count)
	switch {
	case sign == '-':
		return (n != 0 || r.lenient) && r.set(e.field, -n)
	case !r.lenient && e.sign == signIfWide && (sign == '+') != (count > e.min):
		return false
	case e.reduced && count == 2:
		n += 2000
	}
	return r.set(e.field, n)
}

func (r *reader) fraction(e *element) bool {
	least, most := e.min, e.max
	if r.lenient {
		least, most = 0, 9
	}
	count := countDigits(r.rest, most)
	return count >= least && (r.rest == "" || r.set(nano, r.digits(count)*powersOfTen[9-count]))
}

// word takes the longest that fits, and the last of those that are alike.
func (r *reader) word(e *element) bool {
	words, longest, n := vocabularies[e.field], 0, int64(0)
	for style, list := range words.styles {
		for i, word := range list {
			if (r.lenient || wordStyle(style) == e.style) && len(word) >= longest && r.startsWith(word) {
				longest, n = len(word), words.first+int64(i)
			}
		}
	}
	if longest > 0 {
		r.rest = r.rest[longest:]
		return r.set(e.field, n)
	}
	if e.field == era && r.lenient && r.accept("CE") {
		return r.set(era, 1)
	}
	return r.lenient && e.field != dayPeriod && r.number(&element{field: e.field, min: 1, max: 19})
}

// sixtieths consumes two digits below 60, after a prefix.
func (r *reader) sixtieths(prefix string) (int, bool) {
	rest, found := strings.CutPrefix(r.rest, prefix)
	if !found || countDigits(rest, 2) < 2 || rest[0] > '5' {
		return 0, false
	}
	r.rest = rest
	return int(r.digits(2)), true
}

func (r *reader) sign() (int, bool) {
	if r.accept("-") {
		return -1, true
	}
	return 1, r.accept("+")
}

func (r *reader) offset(e *element) (seconds int, ok bool) {
	if r.accept(e.text) {
		return 0, true
	}
	separator := ""
	if e.colons {
		separator = ":"
	}
	sign, signed := r.sign()
	hours, ok := r.sixtieths("")
	minutes, hasMinutes := r.sixtieths(separator)
	if hasMinutes && (r.lenient || e.offset == offsetWithSeconds) {
		seconds, _ = r.sixtieths(separator)
	}
	return sign * (hours*3600 + minutes*60 + seconds), signed && ok && (hasMinutes || r.lenient || e.offset == offsetHours)
}

func (r *reader) gmtOffset(style wordStyle) bool {
	if !r.accept("GMT") {
		return false
	}
	sign, signed := r.sign()
	if !signed {
		return r.set(offsetSeconds, 0)
	}
	width := countDigits(r.rest, 2)
	hours, seconds := int(r.digits(width)), 0
	minutes, hasMinutes := r.sixtieths(":")
	if hasMinutes {
		seconds, _ = r.sixtieths(":")
	}
	return width > 0 && (style == shortStyle || width == 2 && hasMinutes) && r.set(offsetSeconds, int64(sign*(hours*3600+minutes*60+seconds)))
}

// zoneText reads an offset with or without a prefix, an id or, for the letters z and v, a name.
func (r *reader) zoneText(e *element) bool {
	if r.accept("GMT0") {
		r.zone = &Zone{id: "GMT0"}
		return true
	}
	prefix := ""
	for _, candidate := range []string{"UTC", "UT", "GMT"} {
		if r.accept(candidate) {
			prefix = candidate
			break
		}
	}
	if prefix == "" && !r.startsWith("+") && !r.startsWith("-") {
		return r.zoneName(e)
	}
	before := r.rest
	offset, ok := r.offset(&element{text: "+00:00", offset: offsetWithSeconds, colons: true})
	if !ok {
		r.rest, offset = before, 0
	}
	r.zone = offsetZone(prefix, offset)
	return (ok || prefix != "") && max(offset, -offset) <= maxOffset
}

func (r *reader) zoneName(e *element) bool {
	facts := zoneTable()
	tables := []map[string]zoneName{facts.ids}
	if e.kind == zoneNameElement {
		tables = []map[string]zoneName{[]map[string]zoneName{facts.short, facts.full}[e.style], facts.ids}
	}
	key := []byte(r.rest[:min(len(r.rest), facts.longest)])
	for i, c := range key {
		if isLetter(c) {
			key[i] |= 0x20
		}
	}
	for ; len(key) > 0; key = key[:len(key)-1] {
		for _, table := range tables {
			if name, known := table[string(key)]; known && r.accept(name.text) {
				zone, err := LoadZone(name.id)
				r.zone, r.standardTime = zone, name.text != name.id && !facts.isDaylightName(name)
				return err == nil
			}
		}
	}
	r.zone = UTC
	return r.accept("Z")
}
