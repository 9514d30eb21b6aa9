package javatime

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// The forms in which NiFi prints dates and instants, and reads them, when it is given no pattern.
var (
	printedDate = mustCompile("EEE MMM dd HH:mm:ss zzz y")
	slashedDate = mustCompile("yyyy/MM/dd HH:mm:ss[.SSS]")
	isoSeconds  = mustCompile("uuuu-MM-dd'T'HH:mm:ss")
	isoInstant  = mustCompile("uuuu-MM-dd'T'HH:mm[:ss[.S]]XXX")
	mailInstant = mustCompile("[EEE, ]d MMM uuuu HH:mm[:ss] ['GMT'][xx]")

	printedShape = regexp.MustCompile(`^([a-zA-Z]{3} ){2}\d\d \d\d:\d\d:\d\d .* \d{4}$`)
	slashedShape = regexp.MustCompile(`^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d{3})?$`)
	isoShape     = regexp.MustCompile(`(?i)^(\d{4}|-\d{4,}|\+\d{5,})-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{0,9})?)?(Z|[-+]\d\d(:\d\d){0,2})$`)
	mailShape    = regexp.MustCompile(`(?i)^([a-z]{3}, |\d, )?\d+ ([a-z]{3}|\d+) .* (GMT|[-+]\d+)$`)
)

// FormatDate is java.util.Date's toString.
func FormatDate(t time.Time, zone *Zone) string {
	text, _ := printedDate.Format(t, zone)
	return text
}

// FormatInstant is java.time.Instant's toString.
func FormatInstant(t time.Time) string {
	text, _ := isoSeconds.Format(t, UTC)
	fraction := fmt.Sprintf(".%09d", t.Nanosecond())
	for strings.HasSuffix(fraction, "000") {
		fraction = fraction[:len(fraction)-3]
	}
	return text + strings.TrimSuffix(fraction, ".") + "Z"
}

// ParseDate reads text that is used as a date.
func ParseDate(text string, zone *Zone) (time.Time, error) {
	switch {
	case slashedShape.MatchString(text):
		return slashedDate.ParseLenient(text, zone)
	case printedShape.MatchString(text):
		return printedDate.parseWhole(reader{rest: text, lenient: true}, zone)
	}
	return time.Time{}, fmt.Errorf("%.80q is not a date; read it with toDate(pattern) first", text)
}

// ParseInstant reads text that is used as an instant: ISO 8601 with an offset, or RFC 1123.
func ParseInstant(text string) (time.Time, error) {
	switch {
	case isoShape.MatchString(text):
		return isoInstant.parseWhole(reader{rest: strings.Replace(text, "23:59:60", "23:59:59", 1), lenient: true}, UTC)
	case mailShape.MatchString(text):
		return mailInstant.parseWhole(reader{rest: text, lenient: true}, UTC)
	}
	return time.Time{}, fmt.Errorf("%.80q is not an instant; read it with toInstant(pattern, zone) first", text)
}
