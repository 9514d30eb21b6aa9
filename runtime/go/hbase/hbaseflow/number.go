package hbaseflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/hbase"
)

// parseNumber writes an integer or a double as Trident's JSON has it.
func parseNumber(text string) (json.Number, error) {
	text = strings.TrimSpace(text)
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return "", fmt.Errorf("%.80q is not a number", text)
	} else if n, ok := new(big.Int).SetString(text, 10); ok {
		return json.Number(n.String()), nil
	}
	return double(x)
}

func double(x float64) (json.Number, error) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return "", fmt.Errorf("%v is not a finite number", x)
	}
	return json.Number(hbase.Text(x)), nil
}

// combine is exact for integers of any size.
func combine(function string, a, b json.Number) (json.Number, error) {
	m, wholeA := new(big.Int).SetString(string(a), 10)
	n, wholeB := new(big.Int).SetString(string(b), 10)
	var order int
	if adds := function == "count" || function == "sum"; wholeA && wholeB {
		if order = m.Cmp(n); adds {
			return json.Number(m.Add(m, n).String()), nil
		}
	} else {
		x, errA := a.Float64()
		y, errB := b.Float64()
		if err := cmp.Or(errA, errB); err != nil {
			return "", err
		} else if order = cmp.Compare(x, y); adds {
			return double(x + y)
		}
	}
	if (order < 0) == (function == "min") {
		return a, nil
	}
	return b, nil
}
