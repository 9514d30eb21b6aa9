package python

import (
	"fmt"
	"strings"
	"unicode"
)

// quote returns a str literal.
func quote(text string) string {
	mark := quoteMark(text)
	return string(mark) + escape([]rune(text), mark, unicode.MaxRune) + string(mark)
}

// quoteBytes returns a bytes literal.
func quoteBytes(data string) string {
	runes := make([]rune, len(data))
	for i := range len(data) {
		runes[i] = rune(data[i])
	}
	mark := quoteMark(data)
	return "b" + string(mark) + escape(runes, mark, unicode.MaxASCII) + string(mark)
}

// quoteMark chooses as Python's formatters do: double quotes, unless single ones need fewer escapes.
func quoteMark(text string) rune {
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		return '\''
	}
	return '"'
}

// escape leaves as they are only the printable characters up to most.
func escape(runes []rune, mark, most rune) string {
	var b strings.Builder
	for _, r := range runes {
		switch {
		case r == mark || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r <= most && unicode.IsPrint(r):
			b.WriteRune(r)
		case r == '\n' && most > unicode.MaxASCII:
			b.WriteString(`\n`)
		case r <= 0xFF:
			fmt.Fprintf(&b, `\x%02x`, r)
		case r <= 0xFFFF:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return b.String()
}

// docstring returns text as a docstring and a line end, or nothing if the text is blank.
func docstring(text string) string {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\t", "    ")), "\n")
	margin := len(text) * 4
	for i, line := range lines {
		lines[i] = escape([]rune(strings.TrimRightFunc(line, unicode.IsSpace)), '\\', unicode.MaxRune)
		if i > 0 && lines[i] != "" {
			margin = min(margin, len(lines[i])-len(strings.TrimLeft(lines[i], " ")))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	body := strings.ReplaceAll(strings.Join(lines, "\n"), `"""`, `""\x22`)
	switch {
	case body == "":
		return ""
	case len(lines) > 1:
		body += "\n"
	case strings.HasSuffix(body, `"`):
		body += " "
	}
	if strings.HasPrefix(body, `"`) {
		body = " " + body
	}
	return `"""` + body + `"""` + "\n"
}
