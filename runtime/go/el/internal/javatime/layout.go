// Package javatime prints and reads dates as java.time's DateTimeFormatter does in the US locale.
package javatime

import (
	"errors"
	"fmt"
	"strings"
)

const secondsPerDay = 86400

type field uint8

// The first seven are the usual ones, which a moment holds ready.
const (
	year field = iota
	yearOfEra
	month
	dayOfMonth
	hourOfDay
	minute
	second

	era
	quarter
	dayOfYear
	dayOfWeek       // Monday is 1.
	localDayOfWeek  // Sunday is 1.
	alignedWeek     // Days 1 to 7 of a month are week 1.
	weekOfMonth     // Weeks start on Sunday, and week 1 holds the 1st.
	weekOfYear      // Likewise.
	weekBasedYear   // The year of the week's Saturday.
	modifiedJulian  // Days since 1858-11-17.
	amPM            // The first field of a time that is not one of the usual.
	clockHourOfDay  // 1 to 24
	hourOfAmPM      // 0 to 11
	clockHourOfAmPM // 1 to 12
	nano
	milliOfDay
	nanoOfDay
	dayPeriod
	offsetSeconds
	fieldCount
)

var fieldOfLetter = map[byte]field{
	'u': year, 'y': yearOfEra, 'M': month, 'L': month, 'd': dayOfMonth, 'H': hourOfDay, 'm': minute, 's': second,
	'G': era, 'Q': quarter, 'q': quarter, 'D': dayOfYear, 'E': dayOfWeek, 'e': localDayOfWeek, 'c': localDayOfWeek,
	'F': alignedWeek, 'W': weekOfMonth, 'w': weekOfYear, 'Y': weekBasedYear, 'g': modifiedJulian, 'a': amPM, 'B': dayPeriod,
	'k': clockHourOfDay, 'K': hourOfAmPM, 'h': clockHourOfAmPM, 'S': nano, 'n': nano, 'A': milliOfDay, 'N': nanoOfDay,
}

// allowedCounts has, for each letter that cannot repeat up to 19 times, how often it can.
var allowedCounts = map[byte]string{
	'M': "12345", 'L': "12345", 'Q': "12345", 'q': "12345", 'E': "12345", 'e': "12345", 'G': "12345", 'c': "1345",
	'd': "12", 'H': "12", 'm': "12", 's': "12", 'k': "12", 'K': "12", 'h': "12", 'w': "12", 'D': "123",
	'F': "1", 'W': "1", 'a': "1", 'B': "145", 'S': "123456789",
	'z': "1234", 'v': "14", 'V': "2", 'O': "14", 'Z': "12345", 'X': "12345", 'x': "12345",
}

type elementKind uint8

const (
	literalElement elementKind = iota
	numberElement
	fractionElement
	wordElement
	offsetElement
	gmtOffsetElement
	zoneIDElement
	zoneNameElement
	optionalStart
	optionalEnd
)

type signRule uint8

const (
	signIfNegative signRule = iota
	signNever
	signIfWide
)

type offsetStyle uint8

const (
	offsetHours offsetStyle = iota // and minutes, if there are any
	offsetWithMinutes
	offsetWithSeconds // if there are any
)

// An element is one run of a pattern letter, or text.
type element struct {
	kind  elementKind
	field field
	// text is a literal, or what stands for the offset zero.
	text     string
	min, max int
	sign     signRule
	// reduced is a year in two digits.
	reduced bool
	// Numbers that touch are read together: the first leaves digits for the rest, which are then fixed in width.
	leaves int
	fixed  bool
	style  wordStyle
	offset offsetStyle
	colons bool
	// generic is a zone's name for all seasons.
	generic bool
	padTo   int
}

// A Layout is a compiled pattern. It is safe for concurrent use.
type Layout struct {
	pattern  string
	elements []element
	// run is the index of the number that the next one would touch, or -1.
	run int
}

// Compile reads a pattern such as yyyy-MM-dd.
func Compile(pattern string) (*Layout, error) {
	l := &Layout{pattern: pattern, run: -1}
	open := 0
	for rest := pattern; rest != ""; {
		var err error
		size := 1
		switch c := rest[0]; {
		case isLetter(c):
			size, err = l.addLetters(rest)
		case c == '\'':
			size, err = l.addQuoted(rest)
		case c == '[' && open < 100:
			l.add(element{kind: optionalStart})
			open++
		case c == ']' && open > 0:
			l.add(element{kind: optionalEnd})
			open--
		case strings.IndexByte("[]{}#", c) >= 0:
			err = fmt.Errorf("%c needs quotes here", c)
		default:
			if size = strings.IndexFunc(rest, func(r rune) bool { return r < 0x80 && (isLetter(byte(r)) || strings.ContainsRune("'[]{}#", r)) }); size < 0 {
				size = len(rest)
			}
			l.add(element{text: rest[:size]})
		}
		if err != nil {
			return nil, fmt.Errorf("date pattern %.80q: %w", pattern, err)
		}
		rest = rest[size:]
	}
	for range open {
		l.add(element{kind: optionalEnd})
	}
	return l, nil
}

func mustCompile(pattern string) *Layout {
	l, err := Compile(pattern)
	if err != nil {
		panic(err)
	}
	return l
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func repeats(text string) int { return len(text) - len(strings.TrimLeft(text, text[:1])) }

func (l *Layout) addQuoted(text string) (size int, err error) {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "''") {
			i++
		} else if text[i] == '\'' {
			if i == 1 {
				l.add(element{text: "'"})
			} else {
				l.add(element{text: strings.ReplaceAll(text[1:i], "''", "'")})
			}
			return i + 1, nil
		}
	}
	return 0, errors.New("a quote is never closed")
}

func (l *Layout) addLetters(text string) (size int, err error) {
	padding := 0
	if text[0] == 'p' {
		padding = repeats(text)
		if text = text[padding:]; text == "" || !isLetter(text[0]) {
			return 0, errors.New("p must come before another letter")
		}
	}
	letter, count := text[0], repeats(text)
	_, isField := fieldOfLetter[letter]
	counts, limited := allowedCounts[letter]
	if !isField && !limited {
		return 0, fmt.Errorf("%c is no pattern letter; put text in quotes", letter)
	}
	if count > 19 || limited && !strings.ContainsRune(counts, rune('0'+count)) {
		return 0, fmt.Errorf("%c cannot come %d times", letter, count)
	}
	e := zoneElement(letter, count)
	if isField {
		e = fieldElement(letter, count)
	}
	e.padTo = padding
	l.add(e)
	return padding + count, nil
}

func fieldElement(letter byte, count int) element {
	e := element{kind: numberElement, field: fieldOfLetter[letter], min: count, max: 19}
	among := func(letters string) bool { return strings.IndexByte(letters, letter) >= 0 }
	switch {
	case among("GEaB"), among("MLQqec") && count > 2:
		e.kind, e.style = wordElement, wordStyle(max(0, count-3))
		if e.field == localDayOfWeek {
			e.field = dayOfWeek
		}
	case letter == 'S':
		e.kind, e.max, e.sign = fractionElement, count, signNever
	case among("uyY") && count == 2:
		e.max, e.sign, e.reduced = 2, signNever, true
	case among("uyY") && count >= 4:
		e.sign = signIfWide
	case among("uyYg"):
	case among("AnN"):
		e.sign = signNever
	case letter == 'w':
		e.max, e.sign = 2, signNever
	case letter == 'D' && count > 1:
		e.max, e.sign = 3, signNever
	case count > 1, among("Wec"):
		e.max, e.sign = count, signNever
	}
	return e
}

func zoneElement(letter byte, count int) element {
	style := wordStyle(count / 4)
	switch {
	case letter == 'V':
		return element{kind: zoneIDElement}
	case letter == 'z', letter == 'v':
		return element{kind: zoneNameElement, style: style, generic: letter == 'v'}
	case letter == 'O', letter == 'Z' && count == 4:
		return element{kind: gmtOffsetElement, style: style}
	case letter == 'Z' && count < 4:
		return zoneElement('x', 2)
	}
	e := element{kind: offsetElement, offset: offsetStyle(count / 2), colons: count == 3 || count == 5, text: "Z"}
	if letter == 'x' {
		e.text = string(appendOffset(nil, 0, e.offset, e.colons))
	}
	return e
}

func (l *Layout) add(e element) {
	switch {
	case e.kind != numberElement && e.kind != fractionElement, e.padTo > 0:
		l.run = -1
	case l.run < 0:
		l.run = len(l.elements)
	case e.min == e.max && e.sign == signNever:
		l.elements[l.run].leaves += e.max
		e.fixed = true
	default:
		l.elements[l.run].leaves, l.elements[l.run].fixed = 0, true
		l.run = len(l.elements)
	}
	l.elements = append(l.elements, e)
}
