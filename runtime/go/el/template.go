package el

import "strings"

// This file finds the expressions and parameters in text. NiFi's rules for $$ and ## depend on
// what else the text holds, and flows rely on the results, so they are followed case by case.

// A span is a piece of the source, and where it starts.
type span struct {
	text   string
	offset int
}

func (s span) from(start int) span     { return span{s.text[start:], s.offset + start} }
func (s span) cut(start, end int) span { return span{s.text[start:end], s.offset + start} }

// A piece is text followed by braces with their dollar signs.
type piece struct{ before, braces span }

// split finds each ${...}, or with escaped each $${...}. One that is never closed is plain text.
func split(source span, escaped bool) (pieces []piece, tail span) {
	text := source.text
	var last byte
	var depth, dollars, backslashes, done int
	start := -1
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case start >= 0 && (c == '\'' || c == '"') && (last != '\\' || backslashes%2 == 0):
			if i = closingQuote(text, i); i < 0 {
				return pieces, source.from(done)
			}
			continue
		case c == '{':
			if last == '$' && depth == 0 && (dollars%2 == 0) == escaped {
				if start = i - 1; escaped {
					start = i - dollars
				}
			}
			if start >= 0 {
				depth++
			}
		case c == '}' && depth == 0:
			continue
		case c == '}':
			if depth--; depth == 0 {
				pieces = append(pieces, piece{source.cut(done, max(done, start)), source.cut(start, i+1)})
				start, done = -1, i+1
			}
		case c == '$':
			dollars++
		case c == '\\':
			backslashes++
		default:
			dollars = 0
		}
		last = c
	}
	return pieces, source.from(done)
}

func closingQuote(text string, open int) int {
	backslashes := 0
	for i := open + 1; i < len(text); i++ {
		if text[i] == '\\' {
			backslashes++
		} else if text[i] == text[open] && (backslashes%2 == 0 || text[i-1] != '\\') {
			return i
		}
	}
	return -1
}

// template compiles a whole text.
func (c *compiler) template(source span) node {
	var parts []node
	pieces, tail := split(source, false)
	if len(pieces) == 0 {
		if pieces, tail = split(source, true); len(pieces) == 0 {
			return c.concatenate(c.plainText(nil, source.text, true))
		}
		for _, p := range pieces {
			parts = c.plainText(parts, halveLeadingDollars(p.before.text), true)
			parts = c.plainText(parts, halveLeadingDollars(p.braces.text), true)
		}
		return c.concatenate(c.plainText(parts, halveLeadingDollars(tail.text), true))
	}
	for _, p := range pieces {
		expression := c.expression(p.braces)
		before := halveLeadingDollars(p.before.text)
		if expression.isLookup && strings.Trim(before, "$") != "" {
			before = halveTrailingDollars(before)
		}
		parts = append(c.plainText(parts, before, false), expression)
	}
	return c.concatenate(c.plainText(parts, halveLeadingDollars(tail.text), false))
}

// halveLeadingDollars unescapes as far as the first brace.
func halveLeadingDollars(text string) string {
	head, _, _ := strings.Cut(text, "{")
	return strings.ReplaceAll(head, "$$", "$") + text[len(head):]
}

func halveTrailingDollars(text string) string {
	dollars := len(text) - len(strings.TrimRight(text, "$"))
	return text[:len(text)-dollars/2]
}

// plainText adds text that holds no expression, but may hold parameters.
func (c *compiler) plainText(parts []node, text string, sensitive bool) []node {
	add := func(s string) {
		if s != "" {
			parts = append(parts, constant(String, textValue(s)))
		}
	}
	var hashes, depth, done int
	oddDollars := false
	lastBrace := strings.LastIndexByte(text, '}')
	for i := 0; i <= lastBrace; i++ {
		switch char := text[i]; {
		case char == '#':
			hashes++
			continue
		case char == '$':
			oddDollars = !oddDollars
		case char == '{' && (depth > 0 || oddDollars && strings.HasSuffix(strings.TrimRight(text[:i], "}"), "$")):
			depth++
			continue
		case char == '}' && depth == 0:
			continue
		case char == '}':
			depth--
			oddDollars = oddDollars && depth > 0
		case char == '{' && hashes > 0:
			end := i + strings.IndexByte(text[i:], '}')
			name, valid := parameterName(text[i+1 : end])
			if hashes%2 == 1 && !valid {
				break
			}
			// NiFi drops the text that comes before an escaped reference. Here it is kept.
			add(text[done:max(done, i-hashes)] + strings.Repeat("#", hashes/2))
			if hashes%2 == 0 {
				add(strings.ReplaceAll(text[i:end+1], "##", "#"))
			} else {
				parts = append(parts, c.parameter(name, sensitive))
			}
			i, done = end, end+1
		}
		hashes = 0
	}
	add(text[done:])
	return parts
}

func parameterName(text string) (name string, valid bool) {
	if len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\'' {
		text = text[1 : len(text)-1]
	}
	return text, !strings.Contains(text, "'")
}

// literal compiles the inside of quotes, which may hold expressions but no parameters.
func (c *compiler) literal(source span) node {
	var parts []node
	pieces, tail := split(source, false)
	escaped := len(pieces) == 0
	if escaped {
		pieces, tail = split(source, true)
	}
	plain := func(text string) node { return literalNode(textValue(unescapeBackslashes(text))) }
	if len(pieces) == 0 {
		return plain(source.text)
	}
	defer c.descend(source.offset)()
	addText := func(text span) {
		if text.text != "" && escaped {
			parts = append(parts, plain(text.text))
		} else if text.text != "" {
			parts = append(parts, c.literal(text))
		}
	}
	for _, p := range pieces {
		var inner node
		if escaped {
			inner = plain(halveDollarsBeforeBraces(p.braces.text))
		} else if inner = c.expression(p.braces); inner.isLookup {
			p.before.text = halveTrailingDollars(p.before.text)
		}
		addText(p.before)
		parts = append(parts, c.convert(inner, String, p.braces.offset, "text"))
	}
	addText(tail)
	return c.concatenate(parts)
}

// halveDollarsBeforeBraces unescapes each run of dollar signs whose braces close on the same line.
func halveDollarsBeforeBraces(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		open := max(0, strings.LastIndexByte(line, '}'))
		for part := range strings.SplitAfterSeq(line[:open], "{") {
			if head, found := strings.CutSuffix(part, "{"); found {
				part = halveTrailingDollars(head) + "{"
			}
			out.WriteString(part)
		}
		out.WriteString(line[open:])
	}
	return out.String()
}

// unescapeBackslashes is NiFi's second pass over a literal. Unknown pairs stay, so that \d reaches a regex.
func unescapeBackslashes(text string) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		out.WriteString(before)
		if after == "" {
			return out.String()
		}
		if known := strings.IndexByte(`nr\`, after[0]); known >= 0 {
			out.WriteByte("\n\r\\"[known])
		} else {
			out.WriteString(text[len(before) : len(before)+2])
		}
		text = after[1:]
	}
}
