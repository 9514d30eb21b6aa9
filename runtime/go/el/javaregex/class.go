package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads what follows [. For the right side of && it stops before the closing bracket.
func (t *translator) class(bracketed bool) set {
	defer t.descend()()
	negated := bracketed && t.peekRaw() == '^' && t.accept('^')
	var members set
	for first := true; first || t.peek() != ']'; first = false {
		switch r := t.peek(); {
		case r == end:
			t.fail("a [ is never closed")
		case t.accept('['):
			members = t.gather(members, t.class(true))
		case r == '&' && len(t.rest) > 1 && t.rest[1] == '&':
			if t.rest = t.rest[2:]; t.peek() == ']' && first {
				t.fail("&& has nothing on either side")
			} else if first {
				members = t.class(false)
			} else if t.peek() != ']' {
				members = members.or(nil).and(t.class(false))
			}
		default:
			members = t.gather(members, t.classItem())
		}
	}
	if members = members.or(nil); bracketed {
		t.next()
	}
	if negated {
		return members.not()
	}
	return members
}

// gather adds to the members of a class, which are put in order once at its end.
func (t *translator) gather(members, more set) set {
	if t.gathered += len(more); t.gathered > maxTranslated {
		t.fail("it is too large")
	}
	return append(members, more...)
}

// classItem reads a character, a range or a shorthand.
func (t *translator) classItem() set {
	class, low := t.classCharacter()
	if low == end {
		return class
	}
	high := low
	if t.peek() == '-' && len(t.rest) > 1 && t.rest[1] != ']' && t.rest[1] != '[' {
		t.next()
		if _, high = t.classCharacter(); high < low {
			t.fail("the range that starts at %q runs backwards", low)
		}
	}
	return t.folded(set{{low, high}})
}

func (t *translator) classCharacter() (set, rune) {
	r := t.next()
	if r == '\\' && len(t.rest) > 1 && t.rest[0] == 'v' && t.rest[1] == '-' {
		t.nextRaw()
		return nil, '\v' // Before a dash Java keeps the old meaning, one character.
	}
	if r == '\\' {
		return t.escaped()
	}
	if r == end {
		t.fail("a [ is never closed")
	}
	return nil, r &^ quoted
}

// escaped reads the escapes that mean the same inside a class and outside: a character, or else a set and end.
func (t *translator) escaped() (set, rune) {
	r := t.nextRaw()
	if r == end {
		t.fail("it ends in a backslash")
	}
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return nil, rune("\t\n\r\f\a\x1b"[i])
	}
	var class set
	switch r {
	case '0':
		return nil, t.octal()
	case 'x':
		return nil, t.hexadecimal()
	case 'u':
		return nil, t.utf16()
	case 'c':
		if t.peekRaw() == end {
			t.fail(`\c needs a character`)
		}
		return nil, t.nextRaw()&^quoted ^ 64
	case 'N':
		t.fail(`\N{name} is not supported; write \x{code}`)
	case 'd', 'D':
		class = t.property("Digit")
	case 's', 'S':
		class = t.property("Space")
	case 'w', 'W':
		if class = asciiWord; t.has(UnicodeCharacterClass) {
			class = t.property("IsWord")
		}
	case 'h', 'H':
		class = horizontalSpace
	case 'v', 'V':
		class = verticalSpace
	case 'p', 'P':
		name := string(t.next())
		if name == "{" {
			name = t.braced()
		}
		class = t.property(name)
	default:
		if asciiWord.has(r) && r != '_' {
			t.fail(`\%c means nothing here`, r)
		}
		return nil, r
	}
	if unicode.IsUpper(r) {
		class = class.not()
	}
	return class, end
}

// braced reads up to and over the next }.
func (t *translator) braced() string {
	var text []rune
	for r := t.next(); r != '}'; r = t.next() {
		if r == end {
			t.fail("a { is never closed")
		}
		text = append(text, r)
	}
	return string(text)
}

func (t *translator) octal() (code rune) {
	digits := 0
	for r := t.peek(); r >= '0' && r <= '7' && digits < 3 && code < 0o40; r = t.peek() {
		code = code*8 + t.next() - '0'
		digits++
	}
	if digits == 0 {
		t.fail(`\0 needs octal digits`)
	}
	return code
}

func (t *translator) hexadecimal() rune {
	if t.accept('{') {
		return t.code(t.braced())
	}
	return t.fixedCode(2)
}

func (t *translator) utf16() rune {
	code := t.fixedCode(4)
	if rest := t.rest; utf16.IsSurrogate(code) && len(rest) > 1 && rest[0] == '\\' && rest[1] == 'u' {
		t.rest = rest[2:]
		if pair := utf16.DecodeRune(code, t.fixedCode(4)); pair != unicode.ReplacementChar {
			return pair
		}
		t.rest = rest
	}
	return code
}

func (t *translator) fixedCode(width int) rune {
	digits := make([]rune, width)
	for i := range digits {
		digits[i] = t.next()
	}
	return t.code(string(digits))
}

func (t *translator) code(digits string) rune {
	code, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || code > unicode.MaxRune {
		t.fail("%.20q is not the hexadecimal code of a character", digits)
	}
	return rune(code)
}

// folded adds the other cases of the members, as the flags ask.
func (t *translator) folded(members set) set {
	if !t.has(CaseInsensitive) {
		return members
	}
	var others set
	for _, span := range members.and(set{{'A', 'Z'}, {'a', 'z'}}) {
		others = append(others, interval{span.low ^ 0x20, span.high ^ 0x20})
	}
	if t.has(UnicodeCase) {
		for _, span := range members.and(cased()) {
			for r := span.low; r <= span.high; r++ {
				for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
					others = append(others, interval{other, other})
				}
			}
		}
	}
	return members.or(others)
}
