package javaregex_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/el/javaregex"
)

// Java itself judges the syntax, in conformance/el. These cover what only Go callers can reach.

func ExampleRegexp_Each() {
	re, err := javaregex.Compile(`(?<key>\p{L}+)=(\d+)?`, javaregex.Options{})
	if err != nil {
		panic(err)
	}
	err = re.Each("été=1 b=", func(m javaregex.Match) bool {
		key, _ := m.Group(re.GroupNames()["key"])
		number, given := m.Group(2)
		start, end, _ := m.Span(0)
		fmt.Printf("%s %q %t %d-%d\n", key, number, given, start, end)
		return true
	})
	fmt.Println(err)
	// Output:
	// été "1" true 0-7
	// b "" false 8-10
	// <nil>
}

func TestFlags(t *testing.T) {
	for flag, example := range map[javaregex.Flags][2]string{
		javaregex.CaseInsensitive:                         {"a.*", "Ab"},
		javaregex.CaseInsensitive | javaregex.UnicodeCase: {"é", "É"},
		javaregex.DotAll:                                  {"a.*", "a\nb"},
		javaregex.UnixLines:                               {".", "\r"},
		javaregex.Multiline:                               {"a$\n^b", "a\nb"},
		javaregex.Comments:                                {"a b # c", "ab"},
		javaregex.UnicodeCharacterClass:                   {`\w`, "é"},
		javaregex.Literal:                                 {`a+\E`, `a+\E`},
	} {
		for _, flags := range []javaregex.Flags{0, flag} {
			matched := false
			if re, err := javaregex.Compile(example[0], javaregex.Options{Flags: flags}); err == nil {
				matched, _ = re.Matches(example[1])
			}
			if matched != (flags != 0) {
				t.Errorf("%q on %q with flags %b: %t", example[0], example[1], flags, matched)
			}
		}
	}
}

func TestHugePatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{strings.Repeat("(", 1000), strings.Repeat(`\pL`, 1000), "[" + strings.Repeat(`\pL`, 2000) + "]"} {
		if _, err := javaregex.Compile(pattern, javaregex.Options{}); err == nil {
			t.Errorf("%.20s... compiled", pattern)
		}
	}
}
