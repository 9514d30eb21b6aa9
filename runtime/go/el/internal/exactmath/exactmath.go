// Package exactmath has elementary functions that round to the nearest double for arguments of ordinary size.
//
// Java's nearly always do so, and Go's often miss by a digit that shows: its Log10(1000) is 2.9999999999999996.
// Each function here starts from Go's answer, keeps it at the extremes, and otherwise refines it in double precision twice over.
package exactmath

import "math"

// A wide number is the sum of two doubles, the second much the smaller.
type wide struct{ high, low float64 }

var (
	one    = wide{1, 0}
	ln2    = wide{math.Ln2, 2.3190468138462996e-17}
	ln10   = wide{math.Ln10, -2.1707562233822494e-16}
	halfPi = wide{math.Pi / 2, 6.123233995736766e-17}
)

func sum(a, b float64) wide {
	s := a + b
	part := s - a
	return wide{s, (a - (s - part)) + (b - part)}
}

func of(a float64) wide { return wide{a, 0} }

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return sum(s.high, s.low+a.low+b.low)
}

func (a wide) minus(b wide) wide { return a.plus(wide{-b.high, -b.low}) }

func (a wide) times(b wide) wide {
	p := float64(a.high * b.high)
	return sum(p, math.FMA(a.high, b.high, -p)+a.high*b.low+a.low*b.high)
}

func (a wide) over(b wide) wide {
	q := a.high / b.high
	return sum(q, a.minus(b.times(of(q))).high/b.high)
}

func exp(x wide) wide {
	twos := math.Round(x.high / math.Ln2)
	x = x.minus(ln2.times(of(twos)))
	result := one
	for n := 20.0; n > 0; n-- {
		result = one.plus(result.times(x).over(of(n)))
	}
	return wide{math.Ldexp(result.high, int(twos)), math.Ldexp(result.low, int(twos))}
}

// log takes one step of Newton's method.
func log(x wide) wide {
	guess := math.Log(x.high)
	return of(guess).plus(x.times(exp(of(-guess))).minus(one))
}

func sinCos(angle float64) (sin, cos wide) {
	quarters := math.Round(angle / (math.Pi / 2))
	x := of(angle).minus(halfPi.times(of(quarters)))
	square := x.times(x)
	sin, cos = one, one
	for n := 26.0; n > 0; n -= 2 {
		sin, cos = one.minus(sin.times(square).over(of(n*(n+1)))), one.minus(cos.times(square).over(of(n*(n-1))))
	}
	sin = sin.times(x)
	for range int64(quarters) & 3 {
		sin, cos = cos, wide{}.minus(sin)
	}
	return sin, cos
}

func within(x, least, most float64) bool { return math.Abs(x) > least && math.Abs(x) < most }

func ordinary(x float64) bool { return within(x, 1e-150, 1e150) }

// refined uses precise where the argument is within the bounds and the rough result is ordinary.
func refined(rough func(float64) float64, least, most float64, precise func(x float64) wide) func(float64) float64 {
	return func(x float64) float64 {
		if y := rough(x); !within(x, least, most) || !within(y, 1e-290, 1e290) {
			return y
		}
		return precise(x).high
	}
}

// angleOf corrects a guess at the angle of the point (x, y).
func angleOf(guess float64, y, x wide) wide {
	sin, cos := sinCos(guess)
	return of(guess).plus(y.times(cos).minus(x.times(sin)).over(x.times(cos).plus(y.times(sin))))
}

func sqrt(x wide) wide {
	root := of(math.Sqrt(x.high))
	return root.plus(x.minus(root.times(root)).over(root.plus(root)))
}

func otherSide(x float64) wide { return sqrt(sum(1, -x).times(sum(1, x))) }

func sinh(x float64) wide { return exp(of(x)).minus(exp(of(-x))).times(of(0.5)) }
func cosh(x float64) wide { return exp(of(x)).plus(exp(of(-x))).times(of(0.5)) }

// These are the functions of package math that have the same names.
var (
	Exp   = refined(math.Exp, 0, 700, func(x float64) wide { return exp(of(x)) })
	Expm1 = refined(math.Expm1, 1e-10, 700, func(x float64) wide { return exp(of(x)).minus(one) })
	Log   = refined(math.Log, 1e-290, 1e290, func(x float64) wide { return log(of(x)) })
	Log10 = refined(math.Log10, 1e-290, 1e290, func(x float64) wide { return log(of(x)).over(ln10) })
	Log1p = refined(math.Log1p, 1e-10, 1e290, func(x float64) wide { return log(sum(1, x)) })
	Sinh  = refined(math.Sinh, 1e-10, 600, sinh)
	Cosh  = refined(math.Cosh, 0, 600, cosh)
	Tanh  = refined(math.Tanh, 1e-10, 600, func(x float64) wide { return sinh(x).over(cosh(x)) })
	Sin   = refined(math.Sin, 0, 1e13, func(x float64) wide { sin, _ := sinCos(x); return sin })
	Cos   = refined(math.Cos, 0, 1e13, func(x float64) wide { _, cos := sinCos(x); return cos })
	Tan   = refined(math.Tan, 0, 1e13, func(x float64) wide { return wide.over(sinCos(x)) })
	Asin  = refined(math.Asin, 0, 1, func(x float64) wide { return angleOf(math.Asin(x), of(x), otherSide(x)) })
	Acos  = refined(math.Acos, 0, 1, func(x float64) wide { return angleOf(math.Acos(x), otherSide(x), of(x)) })
	Atan  = refined(math.Atan, 0, 1e150, func(x float64) wide { return angleOf(math.Atan(x), of(x), one) })
	Cbrt  = refined(math.Cbrt, 1e-290, 1e290, func(x float64) wide {
		root := of(math.Cbrt(x))
		return root.plus(of(x).over(root.times(root)).minus(root).over(of(3)))
	})
)

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Atan2(y, x)
	}
	return angleOf(math.Atan2(y, x), of(y), of(x)).high
}

// Hypot is the distance of the point (x, y) from the origin.
func Hypot(x, y float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Hypot(x, y)
	}
	return sqrt(of(x).times(of(x)).plus(of(y).times(of(y)))).high
}

// Pow is x to the power y. Unlike Go, Java has no answer for 1 to a power that is not finite.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	switch {
	case math.Abs(x) == 1 && (math.IsInf(y, 0) || math.IsNaN(y)):
		return math.NaN()
	case y == 2:
		return x * x
	case !within(x, 1e-290, 1e290) || !within(rough, 1e-290, 1e290) || math.Abs(x) == 1:
		return rough
	}
	return math.Copysign(exp(log(of(math.Abs(x))).times(of(y))).high, rough)
}
