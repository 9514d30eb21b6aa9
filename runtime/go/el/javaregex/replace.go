package javaregex

import (
	"errors"
	"fmt"
	"strings"
)

// Replace replaces the first count matches, or all if count is negative.
// In the replacement $1 and ${name} stand for groups, and a backslash makes the next character plain.
// As in Java, a mistake in the replacement shows only when something matches.
func (re *Regexp) Replace(text, replacement string, count int) (string, error) {
	if count == 0 {
		return text, nil
	}
	in := newInput(text)
	defer in.release()
	out, done := in.output[:0], -1
	var mistake error
	err := re.each(in, func(m Match) bool {
		start, end, _ := m.Span(0)
		out, mistake = re.expand(append(out, text[max(done, 0):start]...), replacement, m)
		done = end
		count--
		return mistake == nil && count != 0
	})
	switch {
	case err != nil:
		return "", err
	case mistake != nil:
		return "", fmt.Errorf("replacement %.80q: %w", replacement, mistake)
	case done < 0:
		return text, nil
	}
	in.output = append(out, text[done:]...)
	return string(in.output), nil
}

func (re *Regexp) expand(out []byte, replacement string, m Match) ([]byte, error) {
	for i := 0; i < len(replacement) && len(out) <= re.options.MaxBytes; i++ {
		switch c := replacement[i]; c {
		case '\\':
			if i++; i == len(replacement) {
				return out, errors.New("it ends in a backslash")
			}
			out = append(out, replacement[i])
		case '$':
			group, size := re.reference(replacement[i+1:])
			if size == 0 {
				return out, errors.New(`$ must be followed by the number or {name} of a group; write \$ for a dollar sign`)
			}
			text, _ := m.Group(group)
			out, i = append(out, text...), i+size
		default:
			out = append(out, c)
		}
	}
	if len(out) > re.options.MaxBytes {
		return out, fmt.Errorf("%w: the result would be longer than %d bytes", ErrLimit, re.options.MaxBytes)
	}
	return out, nil
}

// reference reads a {name}, or as many digits as still make the number of a group. The size is 0 if there is neither.
func (re *Regexp) reference(text string) (group, size int) {
	if strings.HasPrefix(text, "{") {
		name, _, closed := strings.Cut(text[1:], "}")
		if group, known := re.names[name]; known && closed {
			return group, len(name) + 2
		}
	}
	for ; size < len(text) && text[size]-'0' <= 9 && group*10+int(text[size]-'0') <= re.groups; size++ {
		group = group*10 + int(text[size]-'0')
	}
	return group, size
}
