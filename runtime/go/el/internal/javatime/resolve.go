package javatime

import (
	"cmp"
	"fmt"
	"time"
)

const maxYear = 999_999_999

// ranges holds the least and the greatest value of each field.
var ranges = [fieldCount][2]int64{
	year: {-maxYear, maxYear}, yearOfEra: {1, maxYear + 1}, month: {1, 12}, dayOfMonth: {1, 31}, era: {0, 1}, quarter: {1, 4},
	dayOfYear: {1, 366}, dayOfWeek: {1, 7}, localDayOfWeek: {1, 7}, alignedWeek: {1, 5}, weekOfMonth: {0, 6}, weekOfYear: {1, 53},
	weekBasedYear: {-maxYear, maxYear}, modifiedJulian: {-365 * maxYear, 365 * maxYear},
	hourOfDay: {0, 23}, minute: {0, 59}, second: {0, 59}, nano: {0, 1e9 - 1}, amPM: {0, 1}, hourOfAmPM: {0, 11},
	clockHourOfDay: {0, 24}, clockHourOfAmPM: {0, 12}, milliOfDay: {0, secondsPerDay*1e3 - 1}, nanoOfDay: {0, secondsPerDay*1e9 - 1},
	dayPeriod: {0, 5}, offsetSeconds: {-maxOffset, maxOffset},
}

// inRange checks those of the fields that are present.
func (f *fields) inRange(checked ...field) bool {
	for _, which := range checked {
		if n := f.getOr(which, ranges[which][0]); n < ranges[which][0] || n > ranges[which][1] {
			return false
		}
	}
	return true
}

func daysIn(y, m int64) int64 {
	if m != 2 {
		return 30 + (m+m/8)%2
	}
	if y%4 == 0 && (y%100 != 0 || y%400 == 0) {
		return 29
	}
	return 28
}

// epochDay lets the day run over into other months.
func epochDay(y, m, d int64) int64 {
	return time.Date(int(y), time.Month(m), int(d), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

// sinceSunday counts from 0 to 6.
func sinceSunday(epochDay int64) int64 { return ((epochDay+4)%7 + 7) % 7 }

// A resolution is Java's "smart" reading of fields: a whole date and a whole time where they can be had.
// The fields that went into those are gone, and the rest have been checked against them.
type resolution struct {
	fields
	hasDate, hasTime bool
	day              int64
	secondOfDay      int64
	nano             int64
}

func (r *resolution) resolve() bool {
	if !r.resolveYear() || !r.resolveDate() || !r.resolveHour() || !r.resolveTime() || !r.inRange(offsetSeconds) {
		return false
	}
	if r.present&^(1<<offsetSeconds) == 0 {
		return true
	}
	var m moment
	m.set(r.day*secondsPerDay+r.secondOfDay%secondsPerDay, r.nano)
	for which := range dayPeriod {
		ofTime := which >= amPM || which >= hourOfDay && which <= second
		if r.has(which) && (ofTime && r.hasTime || !ofTime && r.hasDate) && r.values[which] != m.get(which) {
			return false
		}
	}
	return true
}

func (r *resolution) resolveYear() bool {
	if !r.inRange(yearOfEra, era) {
		return false
	}
	if !r.has(yearOfEra) {
		return true
	}
	y := r.take(yearOfEra)
	if r.has(era) && r.take(era) == 0 || r.getOr(year, 1) <= 0 {
		y = 1 - y
	}
	return r.set(year, y)
}

func (r *resolution) resolveDate() bool {
	if !r.inRange(localDayOfWeek) {
		return false
	}
	if r.has(localDayOfWeek) {
		r.set(dayOfWeek, (r.take(localDayOfWeek)+5)%7+1) // In Java the number overrules a name.
	}
	ok := true
	uses := func(needed ...field) bool {
		if r.hasDate = r.has(needed...); r.hasDate {
			ok = r.inRange(needed...)
		}
		return r.hasDate && ok
	}
	switch {
	case uses(modifiedJulian):
		r.day = r.take(modifiedJulian) - julianAtEpoch
	case ok && uses(year, month, dayOfMonth):
		y, m := r.take(year), r.take(month)
		r.day = epochDay(y, m, min(r.take(dayOfMonth), daysIn(y, m)))
	case ok && uses(year, month, alignedWeek, dayOfWeek):
		r.day = epochDay(r.take(year), r.take(month), r.take(alignedWeek)*7-6)
		r.day += (r.take(dayOfWeek) + 7 - sinceSunday(r.day)) % 7
	case ok && uses(year, dayOfYear):
		r.day = epochDay(r.values[year], 1, r.take(dayOfYear))
	case ok && uses(year, month, weekOfMonth, dayOfWeek):
		first := epochDay(r.take(year), r.take(month), 1)
		r.day = first - sinceSunday(first) + (r.take(weekOfMonth)-1)*7 + r.take(dayOfWeek)%7
	case ok && uses(weekBasedYear, weekOfYear, dayOfWeek):
		y := r.take(weekBasedYear)
		first, next := epochDay(y, 1, 1), epochDay(y+1, 1, 1)
		r.day = min(first-sinceSunday(first)+(r.take(weekOfYear)-1)*7, next-sinceSunday(next)-7) + r.take(dayOfWeek)%7
	}
	return ok
}

// resolveHour turns the other ways to give a time into hours, minutes, seconds and nanoseconds.
func (r *resolution) resolveHour() bool {
	if r.present>>amPM&^(1<<(nano-amPM)|1<<(offsetSeconds-amPM)) == 0 {
		return true
	}
	ok := r.inRange(clockHourOfDay, clockHourOfAmPM, hourOfAmPM, amPM, nanoOfDay, milliOfDay)
	setClock := func(seconds, nanos int64) bool {
		return r.set(hourOfDay, seconds/3600) && r.set(minute, seconds/60%60) && r.set(second, seconds%60) && r.set(nano, nanos)
	}
	if r.has(clockHourOfDay) {
		ok = ok && r.set(hourOfDay, r.take(clockHourOfDay)%24)
	}
	if r.has(clockHourOfAmPM) {
		ok = ok && r.set(hourOfAmPM, r.take(clockHourOfAmPM)%12)
	}
	if r.has(amPM, hourOfAmPM) {
		ok = ok && r.set(hourOfDay, r.take(amPM)*12+r.take(hourOfAmPM))
	}
	if r.has(nanoOfDay) {
		n := r.take(nanoOfDay)
		ok = ok && setClock(n/1e9, n%1e9)
	}
	if r.has(milliOfDay) {
		n := r.take(milliOfDay)
		ok = ok && setClock(n/1e3, n%1e3*1e6+r.getOr(nano, 0)%1e6)
	}
	if r.has(dayPeriod, hourOfAmPM) {
		hour := r.take(hourOfAmPM)
		if inPeriod(r.take(dayPeriod), (hour+12)*60+r.getOr(minute, 0)) {
			hour += 12
		}
		ok = ok && r.set(hourOfDay, hour)
	}
	if r.has(hourOfDay) || r.has(minute) || r.has(second) || r.has(nano) {
		return ok && (!r.has(dayPeriod, hourOfDay) || inPeriod(r.values[dayPeriod], r.values[hourOfDay]*60+r.getOr(minute, 0)))
	}
	// A part of the day, given alone, means its middle.
	if r.has(dayPeriod) {
		bounds := periodMinutes[r.take(dayPeriod)]
		return ok && setClock((bounds[0]+bounds[1])/2*60, 0)
	}
	return ok && (!r.has(amPM) || r.set(hourOfDay, r.take(amPM)*12+6))
}

func (r *resolution) resolveTime() bool {
	r.hasTime = r.has(hourOfDay) && (r.has(minute) || !r.has(second)) && (r.has(second) || !r.has(nano))
	r.secondOfDay = r.getOr(hourOfDay, 0)*3600 + r.getOr(minute, 0)*60 + r.getOr(second, 0)
	if r.has(second) {
		r.nano = r.getOr(nano, 0)
	}
	endOfDay := r.hasTime && r.values[hourOfDay] == 24 && r.secondOfDay == secondsPerDay && r.nano == 0
	ok := r.inRange(minute, second, nano) && (endOfDay || r.inRange(hourOfDay))
	if r.hasTime {
		r.present &^= 1<<hourOfDay | 1<<minute | 1<<second | 1<<nano
	}
	return ok
}

// moment places the local time in the offset or zone that was read, or else in the given one.
func (r *resolution) moment(zone *Zone, standardTime bool) time.Time {
	local := r.day*secondsPerDay + r.secondOfDay
	if r.has(offsetSeconds) {
		return time.Unix(local-r.values[offsetSeconds], r.nano)
	}
	offset, later, _ := cmp.Or(r.zone, zone).offsetsFor(local)
	if standardTime {
		offset = later
	}
	return time.Unix(local-int64(offset), r.nano)
}

func impossible(text string) error { return fmt.Errorf("%.80q is not a possible date and time", text) }

// ParseLenient reads text as NiFi's toDate does. What is missing comes from 1970-01-01 00:00.
func (l *Layout) ParseLenient(text string, zone *Zone) (time.Time, error) {
	in := reader{rest: text, lenient: true}
	if err := l.read(&in); err != nil {
		return time.Time{}, err
	}
	r := resolution{fields: in.fields}
	if !r.resolve() {
		return time.Time{}, impossible(text)
	}
	if !r.hasDate {
		y, m, d := r.getOr(year, 1970), r.getOr(month, 1), r.getOr(dayOfMonth, 1)
		if !r.inRange(year, month, dayOfMonth) || d > daysIn(y, m) {
			return time.Time{}, impossible(text)
		}
		r.day, r.secondOfDay = epochDay(y, m, d), r.secondOfDay%secondsPerDay
	}
	return r.moment(zone, false), nil
}

// ParseStrict reads text as NiFi's toInstant does. It must hold a whole date and a time.
func (l *Layout) ParseStrict(text string, zone *Zone) (time.Time, error) {
	return l.parseWhole(reader{rest: text}, zone)
}

func (l *Layout) parseWhole(in reader, zone *Zone) (time.Time, error) {
	text := in.rest
	if err := l.read(&in); err != nil {
		return time.Time{}, err
	}
	r := resolution{fields: in.fields}
	if !r.resolve() {
		return time.Time{}, impossible(text)
	}
	if !r.hasDate || !r.hasTime {
		return time.Time{}, fmt.Errorf("%.80q lacks a whole date and a time, which an instant needs", text)
	}
	return r.moment(zone, r.standardTime), nil
}

// IsValid is NiFi's isValidDate: the text fits, its day exists and, given a zone, the clocks did not skip its time.
// Nothing else is checked, so that an hour of 25 passes where there is no zone.
func (l *Layout) IsValid(text string, zone *Zone) bool {
	r := reader{rest: text, lenient: true}
	if l.read(&r) != nil {
		return false
	}
	if !r.has(month, dayOfMonth) {
		return true
	}
	y, m, d := r.getOr(year, r.getOr(yearOfEra, 2000)), r.values[month], r.values[dayOfMonth]
	if !r.inRange(year, yearOfEra, month, dayOfMonth) || d > daysIn(y, m) {
		return false
	}
	hasHour := r.has(hourOfDay) || r.has(hourOfAmPM) || r.has(clockHourOfAmPM)
	if zone == nil || !hasHour || !isLetter(zone.id[0]) || zone.id == UTC.id {
		return true
	}
	if !r.inRange(hourOfDay, hourOfAmPM, clockHourOfAmPM, amPM, minute, second) || r.getOr(clockHourOfAmPM, 1) == 0 {
		return false
	}
	hour := r.getOr(hourOfDay, r.getOr(amPM, 0)*12+r.getOr(hourOfAmPM, r.values[clockHourOfAmPM]%12))
	_, _, inGap := zone.offsetsFor(epochDay(y, m, d)*secondsPerDay + hour*3600 + r.getOr(minute, 0)*60 + r.getOr(second, 0))
	return !inGap
}
