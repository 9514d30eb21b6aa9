package dotnet

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/ffgen/ffgen/generator/backend"
)

// indent shifts a block of lines, and drops its last line end so that a template can supply it.
func indent(spaces int, text string) string {
	return strings.TrimSuffix(backend.Indent(spaces, text), "\n")
}

// notice returns the opening comment's text, safe in both a C# comment and an XML one.
func notice(source string) string {
	source = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, source)
	return backend.Notice(strings.ReplaceAll(source, "--", "-?"))
}

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// quote returns a C# string literal.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case escapes[r] != "":
			b.WriteString(escapes[r])
		case unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04X`, unit)
			}
		}
	}
	return b.String() + `"`
}

// byteSpan returns an expression that converts to ReadOnlySpan<byte>.
func byteSpan(data []byte) string {
	if isPlainText(data) {
		return quote(string(data)) + "u8"
	}
	return "[" + hexBytes(data) + "]"
}

func isPlainText(data []byte) bool {
	return !strings.ContainsFunc(string(data), func(r rune) bool { return r < ' ' || r > '~' })
}

func hexBytes(data []byte) string {
	words := make([]string, len(data))
	for i, b := range data {
		words[i] = fmt.Sprintf("0x%02X", b)
	}
	return strings.Join(words, ", ")
}

var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// docElement returns the lines of one element of an XML doc comment, such as `param name="x"`.
// Where the IDL has no comment, it gives the IDL's name.
func docElement(opening, text, idlName string) string {
	tag, _, _ := strings.Cut(opening, " ")
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return ' ' // C# ends a line at more characters than \n, and XML forbids others
		}
		return r
	}, text))
	if text = xmlEscaper.Replace(text); text == "" {
		text = "<c>" + xmlEscaper.Replace(idlName) + "</c> in the IDL."
	}
	if !strings.Contains(text, "\n") {
		return "/// <" + opening + ">" + text + "</" + tag + ">"
	}
	lines := strings.Split("<"+opening+">\n"+text+"\n</"+tag+">", "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc("/// "+line, unicode.IsSpace)
	}
	return strings.Join(lines, "\n")
}
