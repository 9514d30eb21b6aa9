package el

import (
	"time"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
	"github.com/ffgen/ffgen/runtime/go/el/internal/javatime"
)

func (s *settings) printTime(v value) string {
	if v.kind == Date {
		return javatime.FormatDate(v.time(), s.zone())
	}
	return javatime.FormatInstant(v.time())
}

func dateOf(t time.Time) value { return dateValue(sinceEpoch(instantValue(t), 1e3)) }

// epochMillis reads a number, or text that is all digits.
func epochMillis(v value) (int64, bool) {
	if v.kind != String {
		return v.whole(), true
	}
	text := javatext.Trim(v.text)
	if n, ok := parseDigits(text); ok {
		return n, true
	}
	if text == "" || trimDigits(text) != "" {
		return 0, false
	}
	return parseWhole(text, true).bits, true
}

// toDate is the implicit conversion. NiFi has none from an instant, nor the other way round, and gives null.
func (s *settings) toDate(v value) value {
	if v.kind == Instant {
		return null
	}
	if millis, ok := epochMillis(v); ok {
		return dateValue(millis)
	}
	return dateOf(must(javatime.ParseDate(javatext.Trim(v.text), s.zone())))
}

func toInstant(v value) value {
	if v.kind == Date {
		return null
	}
	if millis, ok := epochMillis(v); ok {
		return instantValue(time.UnixMilli(millis))
	}
	return instantValue(must(javatime.ParseInstant(javatext.Trim(v.text))))
}

func now(*call) evaluator {
	return func(scope) value { return dateValue(time.Now().UnixMilli()) }
}

// orDefault makes an absent or null zone the default one.
func (c *call) orDefault(get func(scope) (*javatime.Zone, bool)) func(scope) *javatime.Zone {
	fallback := c.zone()
	return func(in scope) *javatime.Zone {
		if zone, ok := get(in); ok {
			return zone
		}
		return fallback
	}
}

// patternAndZone prepares the first two arguments. NiFi checks the zone early only if it checks the pattern early.
func (c *call) patternAndZone() (func(scope) (*javatime.Layout, bool), func(scope) (*javatime.Zone, bool)) {
	if c.args[0].literal {
		return preparedEarly(c, 0, javatime.Compile), preparedEarly(c, 1, javatime.LoadZone)
	}
	return prepared(c, 0, javatime.Compile), prepared(c, 1, javatime.LoadZone)
}

func formatDate(c *call) evaluator {
	layout, zone := c.patternAndZone()
	return c.formatTime(needed(c, 0, layout), c.orDefault(zone))
}

func formatInstant(c *call) evaluator {
	return c.formatTime(needed(c, 0, prepared(c, 0, javatime.Compile)), needed(c, 1, prepared(c, 1, javatime.LoadZone)))
}

func (c *call) formatTime(layout func(scope) *javatime.Layout, zone func(scope) *javatime.Zone) evaluator {
	s := c.settings
	return c.onSubject(null, func(in scope, subject value) value {
		text := must(layout(in).Format(subject.time(), zone(in)))
		s.allow(len(text))
		return textValue(text)
	})
}

// fromEpochMillis builds toDate and toInstant where there is no text to read by a pattern. It returns nil otherwise.
func (c *call) fromEpochMillis(wrap func(millis int64) value) evaluator {
	if len(c.args) > 0 && c.subject.typ == String {
		return nil
	}
	c.subject = c.convert(c.subject, Whole, c.offset, "the subject of "+c.function.name)
	return c.onSubject(null, func(_ scope, subject value) value { return wrap(subject.bits) })
}

func parseDate(c *call) evaluator {
	if eval := c.fromEpochMillis(dateValue); eval != nil {
		return eval
	}
	layout, optionalZone := c.patternAndZone()
	zone := c.orDefault(optionalZone)
	return c.onSubject(null, func(in scope, subject value) value {
		if layout, ok := layout(in); ok {
			return dateOf(must(layout.ParseLenient(subject.text, zone(in))))
		}
		return null
	})
}

func parseInstant(c *call) evaluator {
	if len(c.args) == 1 {
		c.reject(c.offset, "toInstant needs a zone as well as a pattern")
	}
	if eval := c.fromEpochMillis(func(millis int64) value { return toInstant(wholeValue(millis)) }); eval != nil {
		return eval
	}
	layout, zone := prepared(c, 0, javatime.Compile), needed(c, 1, prepared(c, 1, javatime.LoadZone))
	return c.onSubject(null, func(in scope, subject value) value {
		if layout, ok := layout(in); ok {
			return instantValue(must(layout.ParseStrict(subject.text, zone(in))))
		}
		return null
	})
}

func epochUnits(perSecond int64) func(*call) evaluator {
	return func(c *call) evaluator {
		if c.subject.typ != Instant {
			c.reject(c.offset, "the subject of %s must be an Instant; call toInstant first", c.function.name)
		}
		return c.onSubject(null, func(_ scope, subject value) value { return wholeValue(sinceEpoch(subject, perSecond)) })
	}
}

// shift builds the functions that add or subtract a duration. Instants follow the calendar of UTC.
func shift(sign int64) func(*call) evaluator {
	return func(c *call) evaluator {
		amount := needed(c, 0, preparedEarly(c, 0, javatime.ParseAmount))
		zone, wrap := c.orDefault(preparedEarly(c, 1, javatime.LoadZone)), dateOf
		if c.function.on == Instant {
			zone, wrap = func(scope) *javatime.Zone { return javatime.UTC }, instantValue
		}
		return c.onSubject(null, func(in scope, subject value) value {
			return wrap(must(amount(in).Add(subject.time(), sign, zone(in))))
		})
	}
}

func isValidDate(c *call) evaluator {
	c.patternAndZone() // A bad literal is refused. A bad pattern or zone from the data makes the answer false.
	pattern, zoneID, compileLayout := c.args[0].eval, c.arg(1, null), keepLatest(javatime.Compile)
	return c.onSubject(boolValue(false), func(in scope, subject value) value {
		pattern := pattern(in)
		layout, err := compileLayout(pattern.text)
		var zone *javatime.Zone
		if id := zoneID(in); err == nil && !id.isNull() {
			zone, err = javatime.LoadZone(id.text)
		}
		return boolValue(!pattern.isNull() && err == nil && layout.IsValid(javatext.Trim(subject.text), zone))
	})
}

func isValidInstant(v value) bool {
	_, err := javatime.ParseInstant(javatext.Trim(v.text))
	return err == nil
}
