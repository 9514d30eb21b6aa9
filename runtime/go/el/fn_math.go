package el

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/ffgen/ffgen/runtime/go/el/internal/exactmath"
	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
)

// These are the methods of java.lang.Math. NiFi chooses one by its name and the exact types of its arguments,
// so that a whole number has no square root.

var wholeMethods = map[string]func(int64) int64{
	"abs":            func(a int64) int64 { return max(a, -a) },
	"absExact":       func(a int64) int64 { return max(a, subtractExact(0, a)) },
	"negateExact":    func(a int64) int64 { return subtractExact(0, a) },
	"incrementExact": func(a int64) int64 { return addExact(a, 1) },
	"decrementExact": func(a int64) int64 { return subtractExact(a, 1) },
	"toIntExact":     func(a int64) int64 { return unlessOverflow(a, a != int64(int32(a))) },
}

var wholePairMethods = map[string]func(a, b int64) int64{
	"addExact": addExact, "subtractExact": subtractExact, "multiplyExact": multiplyExact,
	"divideExact": exactly(divideWhole), "floorDivExact": exactly(floorDivide), "ceilDivExact": exactly(ceilDivide),
	"floorDiv": floorDivide, "ceilDiv": ceilDivide,
	"floorMod":             func(a, b int64) int64 { return a - floorDivide(a, b)*b },
	"ceilMod":              func(a, b int64) int64 { return a - ceilDivide(a, b)*b },
	"max":                  func(a, b int64) int64 { return max(a, b) },
	"min":                  func(a, b int64) int64 { return min(a, b) },
	"multiplyHigh":         func(a, b int64) int64 { return unsignedHigh(a, b) - a>>63&b - b>>63&a },
	"unsignedMultiplyHigh": unsignedHigh,
}

var decimalMethods = map[string]func(float64) float64{
	"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "rint": math.RoundToEven, "sqrt": math.Sqrt, "cbrt": exactmath.Cbrt,
	"exp": exactmath.Exp, "expm1": exactmath.Expm1, "log": exactmath.Log, "log10": exactmath.Log10, "log1p": exactmath.Log1p,
	"sin": exactmath.Sin, "cos": exactmath.Cos, "tan": exactmath.Tan, "asin": exactmath.Asin, "acos": exactmath.Acos, "atan": exactmath.Atan,
	"sinh": exactmath.Sinh, "cosh": exactmath.Cosh, "tanh": exactmath.Tanh,
	"signum":    signum,
	"ulp":       ulp,
	"nextUp":    func(a float64) float64 { return math.Nextafter(a, math.Inf(1)) },
	"nextDown":  func(a float64) float64 { return math.Nextafter(a, math.Inf(-1)) },
	"toRadians": func(a float64) float64 { return a * (math.Pi / 180) },
	"toDegrees": func(a float64) float64 { return a * (180 / math.Pi) },
}

var decimalPairMethods = map[string]func(a, b float64) float64{
	"pow": exactmath.Pow, "atan2": exactmath.Atan2, "hypot": exactmath.Hypot, "IEEEremainder": math.Remainder,
	"copySign": math.Copysign, "nextAfter": math.Nextafter,
	"max": func(a, b float64) float64 { return max(a, b) },
	"min": func(a, b float64) float64 { return min(a, b) },
}

func floorDivide(a, b int64) int64 {
	if remainder(a, b) != 0 && a^b < 0 {
		return a/b - 1
	}
	return a / b
}

func ceilDivide(a, b int64) int64 {
	if remainder(a, b) != 0 {
		return floorDivide(a, b) + 1
	}
	return a / b
}

func exactly(divide func(a, b int64) int64) func(a, b int64) int64 {
	return func(a, b int64) int64 { return unlessOverflow(divide(a, b), a == math.MinInt64 && b == -1) }
}

func unsignedHigh(a, b int64) int64 {
	high, _ := bits.Mul64(uint64(a), uint64(b))
	return int64(high)
}

func signum(a float64) float64 {
	if a == 0 || math.IsNaN(a) {
		return a
	}
	return math.Copysign(1, a)
}

func binaryExponent(a float64) int64 { return int64(math.Float64bits(a)>>52&0x7ff) - 1023 }

func ulp(a float64) float64 {
	if math.IsNaN(a) || math.IsInf(a, 0) {
		return math.Abs(a)
	}
	return math.Ldexp(1, int(max(binaryExponent(a), -1022))-52)
}

// roundHalfUp avoids adding a half, which would itself be rounded.
func roundHalfUp(a float64) int64 {
	floor := math.Floor(a)
	if a-floor >= 0.5 {
		floor++
	}
	return javatext.Truncate(floor)
}

// applyMath calls a method. The second argument is null if there is none.
func applyMath(method string, a, b value) value {
	switch types := [2]Type{a.kind, b.kind}; {
	case types == [2]Type{Null, Null} && method == "random":
		return decimalValue(rand.Float64())
	case types == [2]Type{Whole, Null} && wholeMethods[method] != nil:
		return wholeValue(wholeMethods[method](a.bits))
	case types == [2]Type{Whole, Whole} && wholePairMethods[method] != nil:
		return wholeValue(wholePairMethods[method](a.bits, b.bits))
	case types == [2]Type{Decimal, Null} && decimalMethods[method] != nil:
		return decimalValue(decimalMethods[method](a.decimal()))
	case types == [2]Type{Decimal, Null} && method == "round":
		return wholeValue(roundHalfUp(a.decimal()))
	case types == [2]Type{Decimal, Null} && method == "getExponent":
		return wholeValue(binaryExponent(a.decimal()))
	case types == [2]Type{Decimal, Decimal} && decimalPairMethods[method] != nil:
		return decimalValue(decimalPairMethods[method](a.decimal(), b.decimal()))
	case types == [2]Type{Decimal, Whole} && method == "scalb":
		return decimalValue(math.Ldexp(a.decimal(), b.int32()))
	case b.isNull():
		fail("math: java.lang.Math has no method %s for a %v; most need toDecimal() first", quote(method), a.kind)
	}
	fail("math: java.lang.Math has no method %s for a %v and a %v; most need two decimals", quote(method), a.kind, b.kind)
	return null
}

func callMath(c *call) evaluator {
	method, operands := c.args[0].eval, evaluatorsOf(c.args[1:])
	if c.function.on != Null {
		operands = append([]evaluator{c.subject.eval}, operands...)
	}
	return func(in scope) value {
		method := method(in)
		if method.isNull() {
			return null
		}
		var numbers [2]value
		for i, operand := range operands {
			if numbers[i] = operand(in); numbers[i].isNull() {
				return null
			}
		}
		return applyMath(method.text, numbers[0], numbers[1])
	}
}
