package flow

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var quantity = regexp.MustCompile(`^(\d+(?:\.\d+)?)\s*([a-z]*)$`)

var durationUnits = units(map[string]int64{
	"ns nano nanos nanosecond nanoseconds":     int64(time.Nanosecond),
	"ms milli millis millisecond milliseconds": int64(time.Millisecond),
	"s sec secs second seconds":                int64(time.Second),
	"m min mins minute minutes":                int64(time.Minute),
	"h hr hrs hour hours":                      int64(time.Hour),
	"d day days":                               int64(24 * time.Hour),
	"w wk wks week weeks":                      int64(7 * 24 * time.Hour),
})

var sizeUnits = units(map[string]int64{"b": 1, "kb kib": 1 << 10, "mb mib": 1 << 20, "gb gib": 1 << 30, "tb tib": 1 << 40})

func units(spellings map[string]int64) map[string]int64 {
	factors := map[string]int64{}
	for names, factor := range spellings {
		for name := range strings.FieldsSeq(names) {
			factors[name] = factor
		}
	}
	return factors
}

// ParseDuration reads a time as NiFi writes it, such as "30 sec" or "1.5 hours".
func ParseDuration(text string) (time.Duration, error) {
	n, err := parseQuantity(text, durationUnits, `a time such as "30 sec"`)
	return time.Duration(n), err
}

// ParseSize reads a size as NiFi writes it, such as "10 MB". As there, a KB is 1,024 bytes.
func ParseSize(text string) (int64, error) {
	return parseQuantity(text, sizeUnits, `a size such as "10 MB"`)
}

func parseQuantity(text string, factors map[string]int64, want string) (int64, error) {
	if match := quantity.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); match != nil {
		number, _ := strconv.ParseFloat(match[1], 64)
		factor, known := factors[match[2]]
		if total := number * float64(factor); (known || number == 0 && match[2] == "") && total < math.MaxInt64 {
			return int64(math.Round(total)), nil
		}
	}
	return 0, fmt.Errorf("%q is not %s", text, want)
}

// ParseBool reads true or false, in any letter case.
func ParseBool(text string) (bool, error) {
	if isTrue := strings.EqualFold(text, "true"); isTrue || strings.EqualFold(text, "false") {
		return isTrue, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}
