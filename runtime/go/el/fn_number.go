package el

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// An order is the set of outcomes for which a comparison holds. NaN has none of them.
type order struct{ less, equal, greater bool }

func holds[T int64 | float64](o order, a, b T) bool {
	return o.less && a < b || o.equal && a == b || o.greater && a > b
}

func compare(o order) func(*call) evaluator {
	return func(c *call) evaluator {
		if arg := c.args[0]; arg.constant && arg.value().kind == Whole {
			subject, b := c.subject.eval, arg.value()
			return func(in scope) value {
				a := subject(in)
				if a.kind == Whole {
					return boolValue(holds(o, a.bits, b.bits))
				}
				return boolValue(!a.isNull() && holds(o, a.decimal(), b.decimal()))
			}
		}
		return relation(c, func(a, b value) bool {
			if a.kind == Whole && b.kind == Whole {
				return holds(o, a.bits, b.bits)
			}
			return holds(o, a.decimal(), b.decimal())
		})
	}
}

// arithmetic is whole unless one side is a decimal.
func arithmetic(whole func(a, b int64) int64, decimal func(a, b float64) float64) func(*call) evaluator {
	return func(c *call) evaluator {
		operand := c.args[0].eval
		return c.onSubject(null, func(in scope, a value) value {
			switch b := operand(in); {
			case b.isNull():
				return null
			case a.kind == Whole && b.kind == Whole:
				return wholeValue(whole(a.bits, b.bits))
			default:
				return decimalValue(decimal(a.decimal(), b.decimal()))
			}
		})
	}
}

func add[T int64 | float64](a, b T) T      { return a + b }
func subtract[T int64 | float64](a, b T) T { return a - b }
func multiply[T int64 | float64](a, b T) T { return a * b }
func divideDecimal(a, b float64) float64   { return a / b }
func divideWhole(a, b int64) int64         { return a / divisor(b) }
func remainder(a, b int64) int64           { return a % divisor(b) }

func divisor(n int64) int64 {
	if n == 0 {
		fail("division by zero")
	}
	return n
}

func unlessOverflow(result int64, overflow bool) int64 {
	if overflow {
		fail("the result does not fit in 64 bits")
	}
	return result
}

func addExact(a, b int64) int64      { return unlessOverflow(a+b, (a+b > a) != (b > 0)) }
func subtractExact(a, b int64) int64 { return unlessOverflow(a-b, (a-b < a) != (b > 0)) }

func multiplyExact(a, b int64) int64 {
	return unlessOverflow(a*b, b != 0 && (a*b/b != a || a == math.MinInt64 && b == -1))
}

func toRadix(c *call) evaluator {
	s, radix, width := c.settings, c.args[0].eval, c.arg(1, null)
	return c.onSubject(null, func(in scope, subject value) value {
		radix := radix(in)
		if radix.isNull() {
			return null
		}
		base := radix.int32()
		if base < 2 || base > 36 {
			base = 10
		}
		digits, width := strconv.FormatInt(subject.bits, base), width(in).int32()
		s.allow(width)
		return textValue(strings.Repeat("0", max(0, width-len(digits))) + digits)
	})
}

func fromRadix(c *call) evaluator {
	radix := c.args[0].eval
	return c.onSubject(null, func(in scope, subject value) value {
		radix := radix(in)
		if radix.isNull() {
			return null
		}
		n, err := strconv.ParseInt(strings.Map(asciiDigit, subject.text), radix.int32(), 64)
		if err != nil || radix.int32() == 0 {
			fail("fromRadix: %s is not a 64-bit number in radix %d", quote(subject.text), radix.bits)
		}
		return wholeValue(n)
	})
}

// asciiDigit maps the digits of other scripts, which Java's parsers accept, to ASCII.
func asciiDigit(r rune) rune {
	if r >= 'Ａ' && r <= 'ｚ' {
		return r - 'Ａ' + 'A'
	}
	if r > unicode.MaxASCII {
		for _, digits := range unicode.Nd.R16 {
			if r >= rune(digits.Lo) && r <= rune(digits.Hi) {
				return '0' + (r-rune(digits.Lo))%10
			}
		}
	}
	return r
}
