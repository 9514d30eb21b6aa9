package el_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/el/jsonpath"
)

var tight = el.Options{Limits: el.Limits{RegexTime: 50 * time.Millisecond, ResultBytes: 1 << 16, Calls: 100}}

// survive checks that an expression gives valid text or an ordinary error. A panic inside one is reported as "panic: ".
func survive(t *testing.T, text string, data el.Map) {
	got, err := evaluate(text, data, tight)
	if err != nil && strings.Contains(err.Error(), "panic: runtime") || !utf8.ValidString(got) {
		t.Errorf("%s with %q = %q, %v", text, data, got, err)
	}
}

func FuzzExpression(f *testing.F) {
	for _, function := range el.Functions() {
		f.Add(function.Example)
	}
	f.Add("$$${a} ##{b} #{'c d'} ${'e' # f\n}")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "ip") || strings.Contains(text, "hostname") {
			return // These may ask a name server.
		}
		survive(t, text, sample)
	})
}

// fuzzParser feeds a subject and an argument, as data, to functions that parse them.
func fuzzParser(f *testing.F, subject, argument string, expressions ...string) {
	f.Add(subject, argument)
	f.Fuzz(func(t *testing.T, subject, argument string) {
		if utf8.ValidString(subject) && utf8.ValidString(argument) {
			for _, text := range expressions {
				survive(t, text, el.Map{"s": subject, "a": argument})
			}
		}
	})
}

func FuzzRegex(f *testing.F) {
	fuzzParser(f, "ab $1 ${n} é", `(?i)(?<n>[a-c&&[^b]]\p{L}{1,2}+)\k<n>?|\Q.\E\b\x{e9}$`, "${s:matches(${a})}", "${s:replaceAll(${a}, ${s})}")
}

func FuzzDate(f *testing.F) {
	fuzzParser(f, "Sat 2024-03-09  5:15.123 PM+01:00 CET", "EEE yyyy-MM-dd pph:mm[.SSS] aXXX z",
		"${s:toDate(${a})}", "${s:toInstant(${a}, 'UTC')}", "${s:length():format(${a})}", "${s:isValidDate(${a}, 'CET')}", "${s:plusDuration(${a})}", "${s:formatInstant('O', ${a})}")
}

func FuzzJSONPath(f *testing.F) {
	fuzzParser(f, sample["order"], `$..items[?(@.n > 1 && @['sku'] in ['a', b] || !(@.x =~ /a/i))][0:2].sum($.id, 1)`,
		"${s:jsonPath(${a})}", "${s:jsonPathDelete(${a})}", "${s:jsonPathAdd(${a}, 1)}", "${s:jsonPathPut(${a}, 'k', 1)}")
}

func FuzzEscapes(f *testing.F) {
	fuzzParser(f, `&#x41;&eacute;\u00e9\101%41`, "0x1.8p1",
		"${s:unescapeHtml4()}", "${s:unescapeJson()}", "${s:urlDecode()}", "${s:base64Decode()}", "${a:toDecimal()}", "${s:UUID5(${a})}")
}

// FuzzJSON holds the decoder to what encoding/json accepts, and to its own output.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, -2.50e3, "\u00e9\n", null], "a": {"b": true}}`)
	f.Fuzz(func(t *testing.T, text string) {
		text = "[" + text + "]"
		document, err := jsonpath.Parse(text)
		if err != nil {
			if len(text) < 1000 && json.Valid([]byte(text)) {
				t.Errorf("%s: %v", text, err)
			}
			return
		}
		printed := document.JSON()
		if again, err := jsonpath.Parse(printed); err != nil || again.JSON() != printed || !json.Valid([]byte(printed)) {
			t.Errorf("%s prints as %s, which does not read back: %v", text, printed, err)
		}
	})
}
