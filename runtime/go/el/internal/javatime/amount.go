package javatime

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// An Amount is a count of one unit of time.
type Amount struct {
	count int64
	unit
}

// A unit has one of its sizes set, or none for the nanosecond. Days and months follow the calendar.
type unit struct{ seconds, days, months int64 }

var (
	units = map[string]unit{
		"nanosecond": {}, "second": {seconds: 1}, "minute": {seconds: 60}, "hour": {seconds: 3600},
		"day": {days: 1}, "week": {days: 7}, "month": {months: 1}, "year": {months: 12},
	}
	amountShape = regexp.MustCompile(`^[\s\v]*(\d+)[\s\v]+([a-zA-Z]+?)[sS]?[\s\v]*$`)
)

// ParseAmount reads text such as "2 weeks".
func ParseAmount(text string) (Amount, error) {
	if m := amountShape.FindStringSubmatch(text); m != nil {
		count, err := strconv.ParseInt(m[1], 10, 64)
		if unit, known := units[strings.ToLower(m[2])]; known && err == nil {
			return Amount{count, unit}, nil
		}
	}
	return Amount{}, fmt.Errorf("%.80q is not a duration; write a count of nanoseconds, seconds, minutes, hours, days, weeks, months or years, such as '2 weeks'", text)
}

// Add moves a moment by the amount, forwards if sign is 1 and backwards if it is -1.
func (a Amount) Add(t time.Time, sign int64, zone *Zone) (time.Time, error) {
	count := sign * a.count
	if a.unit == (unit{}) {
		return t.Add(time.Duration(count)), nil
	}
	const secondsPerMonth = 2629746
	span := float64(count) * float64(a.seconds+a.days*secondsPerDay+a.months*secondsPerMonth)
	if end := float64(t.Unix()) + span; max(end, -end) > maxYear*12*secondsPerMonth {
		return t, errors.New("the date is out of range")
	}
	if a.seconds != 0 {
		return time.Unix(t.Unix()+count*a.seconds, int64(t.Nanosecond())), nil
	}
	offset := zone.offsetAt(t.Unix())
	local := t.Unix() + int64(offset) + count*a.days*secondsPerDay
	if a.months != 0 {
		y, m, d := time.Unix(local, 0).UTC().Date()
		months := int64(m) + count*a.months
		day := min(epochDay(int64(y), months, int64(d)), epochDay(int64(y), months+1, 0))
		local += (day - epochDay(int64(y), int64(m), int64(d))) * secondsPerDay
	}
	if earlier, later, _ := zone.offsetsFor(local); offset != later {
		offset = earlier
	}
	return time.Unix(local-int64(offset), int64(t.Nanosecond())), nil
}
