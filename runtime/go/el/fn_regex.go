package el

import (
	"fmt"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
	"github.com/ffgen/ffgen/runtime/go/el/javaregex"
)

func (s *settings) compileRegex(pattern string) (*javaregex.Regexp, error) {
	return javaregex.Compile(pattern, javaregex.Options{Timeout: s.RegexTime, MaxBytes: s.ResultBytes})
}

func regexTest(test func(*javaregex.Regexp, string) (bool, error)) func(*call) evaluator {
	return func(c *call) evaluator {
		pattern := preparedEarly(c, 0, c.compileRegex)
		return c.onSubject(boolValue(false), func(in scope, subject value) value {
			pattern, ok := pattern(in)
			return boolValue(ok && must(test(pattern, subject.text)))
		})
	}
}

func regexReplace(count int) func(*call) evaluator {
	return func(c *call) evaluator {
		f, pattern, replacement := c.function, needed(c, 0, prepared(c, 0, c.compileRegex)), c.args[1].eval
		return c.onSubject(null, func(in scope, subject value) value {
			pattern, replacement := pattern(in), replacement(in)
			// Java minds a null replacement at once in replaceFirst, and in replaceAll only when something matches.
			if replacement.isNull() && (count == 1 || must(pattern.Find(subject.text))) {
				f.failOnNull(1)
			}
			return textValue(must(pattern.Replace(subject.text, replacement.text, count)))
		})
	}
}

type mapping struct {
	pattern     *javaregex.Regexp
	replacement string
}

// parseMappings reads pattern:replacement pairs. NiFi passes over a pair with a blank side or a bad pattern.
func (s *settings) parseMappings(text string) (mappings []mapping, err error) {
	if javatext.IsBlank(text) {
		return nil, nil
	}
	for _, pair := range dropEmptyTail(strings.Split(text, ",")) {
		sides := dropEmptyTail(strings.Split(javatext.Trim(pair), ":"))
		if len(sides) < 2 {
			return nil, fmt.Errorf("%s is not pattern:replacement", quote(pair))
		}
		if pattern, err := s.compileRegex(sides[0]); err == nil && !javatext.IsBlank(sides[0]) && !javatext.IsBlank(sides[1]) {
			mappings = append(mappings, mapping{pattern, sides[1]})
		}
	}
	return mappings, nil
}

func replaceByPattern(c *call) evaluator {
	if arg := c.args[0]; arg.constant && arg.value().isNull() {
		return c.subject.eval
	}
	mappings := preparedEarly(c, 0, c.parseMappings)
	return c.onSubject(null, func(in scope, subject value) value {
		mappings, _ := mappings(in)
		for _, m := range mappings {
			if must(m.pattern.Matches(subject.text)) {
				return textValue(m.replacement)
			}
		}
		return subject
	})
}
