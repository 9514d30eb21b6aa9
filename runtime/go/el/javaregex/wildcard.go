package javaregex

import "strings"

// wildcardPieces splits a pattern such as sales-.*\.csv at each .*, or returns nil if it has any other syntax.
// Flows choose files with such patterns more than with any other, and they need no engine.
func wildcardPieces(pattern string) []string {
	pieces := []string{""}
	start := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case strings.HasPrefix(pattern[i:], ".*"):
			pieces = append(pieces, "")
			i++
			start = i + 1
			continue
		case c == '\\' && i+1 < len(pattern) && strings.IndexByte(`.-+*?$^()[]{}|/`, pattern[i+1]) >= 0:
			i++
		case strings.IndexByte(`\.+*?$^()[]{}|`, c) >= 0:
			return nil
		}
		pieces[len(pieces)-1] = pattern[start : i+1]
	}
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, `\`, "")
	}
	return pieces
}

// isOneASCIILine reports whether .* can match any part of the text.
func isOneASCIILine(text string) bool {
	for i := range len(text) {
		if c := text[i]; c-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

func matchesPieces(text string, pieces []string) bool {
	text, ok := strings.CutPrefix(text, pieces[0])
	if len(pieces) == 1 {
		return ok && text == ""
	}
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, text, ok = strings.Cut(text, pieces[i])
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}
