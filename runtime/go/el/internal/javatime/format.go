package javatime

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A moment is a local date and time.
type moment struct {
	usual [second + 1]int64
	// local counts seconds as if the zone were UTC.
	local, nano int64
}

func (m *moment) set(local, nano int64) {
	t := time.Unix(local, 0).UTC()
	y, mo, d := t.Date()
	h, mi, s := t.Clock()
	m.local, m.nano = local, nano
	m.usual = [...]int64{int64(y), int64(max(y, 1-y)), int64(mo), int64(d), int64(h), int64(mi), int64(s)}
}

func (m *moment) get(f field) int64 {
	if f <= second {
		return m.usual[f]
	}
	return m.derive(f)
}

func (m *moment) derive(f field) int64 {
	t := time.Unix(m.local, 0).UTC()
	hour, weekday := m.usual[hourOfDay], int64(t.Weekday())
	secondOfDay := hour*3600 + m.usual[minute]*60 + m.usual[second]
	switch f {
	case era:
		return min(max(m.usual[year], 0), 1)
	case quarter:
		return (m.usual[month] + 2) / 3
	case dayOfYear:
		return int64(t.YearDay())
	case dayOfWeek:
		return (weekday+6)%7 + 1
	case localDayOfWeek:
		return weekday + 1
	case alignedWeek:
		return (m.usual[dayOfMonth] + 6) / 7
	case weekOfMonth:
		return (m.usual[dayOfMonth] + 12 - weekday) / 7
	case weekOfYear:
		return int64(t.AddDate(0, 0, int(6-weekday)).YearDay()+6) / 7
	case weekBasedYear:
		return int64(t.AddDate(0, 0, int(6-weekday)).Year())
	case modifiedJulian:
		return (m.local-secondOfDay)/secondsPerDay + julianAtEpoch
	case amPM:
		return hour / 12
	case clockHourOfDay:
		return (hour+23)%24 + 1
	case hourOfAmPM:
		return hour % 12
	case clockHourOfAmPM:
		return (hour+11)%12 + 1
	case milliOfDay:
		return secondOfDay*1e3 + m.nano/1e6
	case nanoOfDay:
		return secondOfDay*1e9 + m.nano
	case dayPeriod:
		period := int64(0)
		for !inPeriod(period, secondOfDay/60) {
			period++
		}
		return period
	}
	return m.nano
}

const julianAtEpoch = 40587

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// Format prints a moment as it is in a zone. It fails only if a field is wider than its padding.
func (l *Layout) Format(t time.Time, zone *Zone) (string, error) {
	epochSecond := t.Unix()
	offset := zone.offsetAt(epochSecond)
	var m moment
	m.set(epochSecond+int64(offset), int64(t.Nanosecond()))
	out := make([]byte, 0, 64)
	for i := range l.elements {
		e, start := &l.elements[i], len(out)
		switch e.kind {
		case literalElement:
			if len(e.text) == 1 {
				out = append(out, e.text[0])
			} else {
				out = append(out, e.text...)
			}
		case numberElement:
			switch n := m.get(e.field); {
			case e.min == 2 && uint64(n) < 100:
				out = append(out, '0'+uint8(n)/10, '0'+uint8(n)%10)
			case e.min == 1 && uint64(n) < 10:
				out = append(out, '0'+uint8(n))
			case e.min == 4 && uint64(n) < 10000:
				high, low := uint8(uint16(n)/100), uint8(uint16(n)%100)
				out = append(out, '0'+high/10, '0'+high%10, '0'+low/10, '0'+low%10)
			default:
				out = e.appendNumber(out, n)
			}
		case fractionElement:
			out = appendDigits(out, m.nano/powersOfTen[9-e.min], e.min)
		case wordElement:
			words := vocabularies[e.field]
			out = append(out, words.styles[e.style][m.get(e.field)-words.first]...)
		case offsetElement:
			if offset == 0 || e.offset != offsetWithSeconds && offset/60 == 0 {
				out = append(out, e.text...)
			} else {
				out = appendOffset(out, offset, e.offset, e.colons)
			}
		case gmtOffsetElement:
			out = appendGMTOffset(out, offset, e.style)
		case zoneIDElement:
			out = append(out, zone.id...)
		case zoneNameElement:
			out = append(out, zone.name(epochSecond, e.style == fullStyle, e.generic)...)
		}
		if e.padTo > 0 {
			missing := e.padTo - (len(out) - start)
			if missing < 0 {
				return "", fmt.Errorf("date pattern %.80q: a field is wider than its padding", l.pattern)
			}
			out = slices.Insert(out, start, []byte(strings.Repeat(" ", missing))...)
		}
	}
	return string(out), nil
}

func (e *element) appendNumber(out []byte, n int64) []byte {
	switch {
	case e.reduced:
		n = max(n, -n) % 100
	case n < 0:
		out, n = append(out, '-'), -n
	case e.sign == signIfWide && e.min < len(powersOfTen) && n >= powersOfTen[e.min]:
		out = append(out, '+')
	}
	return appendDigits(out, n, e.min)
}

func appendDigits(out []byte, n int64, width int) []byte {
	var digits [20]byte
	first := len(digits)
	for rest := uint64(n); rest > 0 || len(digits)-first < width; rest /= 10 {
		first--
		digits[first] = '0' + byte(rest%10)
	}
	return append(out, digits[first:]...)
}

func appendOffset(out []byte, offset int, style offsetStyle, colons bool) []byte {
	sign, size := byte('+'), int64(offset)
	if offset < 0 {
		sign, size = '-', -size
	}
	parts := []int64{size / 3600, size / 60 % 60, size % 60}
	if style == offsetHours && parts[1] == 0 {
		parts = parts[:1]
	} else if style != offsetWithSeconds || parts[2] == 0 {
		parts = parts[:2]
	}
	out = append(out, sign)
	for i, part := range parts {
		if colons && i > 0 {
			out = append(out, ':')
		}
		out = appendDigits(out, part, 2)
	}
	return out
}

func appendGMTOffset(out []byte, offset int, style wordStyle) []byte {
	out = append(out, "GMT"...)
	if offset == 0 {
		return out
	}
	hours, parts := len(out)+1, offsetWithSeconds
	if style == shortStyle && offset%3600 == 0 {
		parts = offsetHours
	}
	if out = appendOffset(out, offset, parts, true); style == shortStyle && out[hours] == '0' {
		out = slices.Delete(out, hours, hours+1)
	}
	return out
}
