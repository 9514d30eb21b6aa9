package el

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
)

// converter returns NiFi's implicit conversion of values that are not null, or nil if the types do not allow one.
func (s *settings) converter(from, to Type) func(value) value {
	switch {
	case to == String:
		return func(v value) value { return textValue(s.print(v)) }
	case to == Boolean && from == String:
		return func(v value) value { return boolValue(readsAs(v.text, "true")) }
	case to == Boolean, from == Boolean, to == Decimal && from == Instant:
		return nil
	case to == Number:
		return toNumber
	case to == Whole:
		return afterNumber(func(n value) value { return wholeValue(n.whole()) })
	case to == Decimal:
		return afterNumber(func(n value) value { return decimalValue(n.decimal()) })
	case to == Date:
		return s.toDate
	}
	return toInstant
}

func (s *settings) print(v value) string {
	if v.kind <= String {
		return v.text
	}
	return s.printOther(v)
}

func (s *settings) printOther(v value) string {
	switch v.kind {
	case Boolean:
		return strconv.FormatBool(v.isTrue())
	case Whole:
		return strconv.FormatInt(v.bits, 10)
	case Decimal:
		return javatext.FormatDouble(v.decimal())
	}
	return s.printTime(v)
}

func readsAs(text, word string) bool { return javatext.EqualFold(javatext.Trim(text), word) }

func afterNumber(convert func(value) value) func(value) value {
	return func(v value) value {
		if v = toNumber(v); v.isNull() {
			return null
		}
		return convert(v)
	}
}

func toNumber(v value) value {
	switch v.kind {
	case String:
		return parseNumber(v.text)
	case Date:
		return wholeValue(v.bits)
	case Instant:
		return wholeValue(sinceEpoch(v, 1e3))
	}
	return v
}

// sinceEpoch counts an instant in units of which a second has perSecond.
func sinceEpoch(instant value, perSecond int64) int64 {
	return addExact(multiplyExact(instant.bits, perSecond), int64(instant.nanos)/(1e9/perSecond))
}

// NiFi wants digits after a point, and a point before an exponent: "1." and "1e3" are no numbers.
var (
	hexWhole     = regexp.MustCompile(`^0[xX][[:xdigit:]]+$`)
	otherDecimal = regexp.MustCompile(`^(Infinity|\d*\.\d+[eE][-+]?\d+|0[xX]([[:xdigit:]]+\.?[[:xdigit:]]*[pP][-+]?\d+|\.[[:xdigit:]]+([pP][-+]?\d+)?))$`)
)

// parseNumber returns null for text that is no number.
func parseNumber(text string) value {
	if n, ok := parseDigits(text); ok {
		return wholeValue(n)
	}
	text = javatext.Trim(text)
	unsigned := trimSign(text)
	rest := trimDigits(unsigned)
	switch {
	case unsigned == "":
		return null
	case rest == "" || rest[0]|0x20 == 'x' && hexWhole.MatchString(unsigned):
		return parseWhole(text, rest == "")
	case unsigned == "NaN":
		return decimalValue(math.NaN())
	case len(rest) > 1 && rest[0] == '.' && trimDigits(rest[1:]) == "", otherDecimal.MatchString(unsigned):
		f, err := strconv.ParseFloat(text, 64)
		if err != nil && !math.IsInf(f, 0) {
			fail("%s is not a number", quote(text))
		}
		return decimalValue(f)
	}
	return null
}

// parseDigits reads the usual number, a run of digits that cannot overflow, in a fraction of the time that strconv takes.
func parseDigits(text string) (n int64, ok bool) {
	if text == "" || len(text) > 18 {
		return 0, false
	}
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		n = n*10 + int64(text[i]-'0')
	}
	return n, true
}

func parseWhole(text string, decimal bool) value {
	if decimal {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return wholeValue(n)
		}
	}
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		fail("%s does not fit in 64 bits", quote(text))
	}
	return wholeValue(n)
}

func trimSign(text string) string {
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		return text[1:]
	}
	return text
}

func trimDigits(text string) string {
	for text != "" && isDigit(text[0]) {
		text = text[1:]
	}
	return text
}

func isDigit(c byte) bool { return c-'0' <= 9 }
