package javaregex

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	end = rune(-1)
	// quoted marks a rune that came from between \Q and \E.
	quoted = rune(1 << 24)

	maxNesting    = 200
	maxTranslated = 1 << 20
)

// A translator rewrites a pattern so that no flag and no shorthand is left whose meaning differs between the engines.
type translator struct {
	rest     []rune
	flags    Flags
	depth    int
	groups   int
	names    map[string]int
	out      []byte
	gathered int // intervals in all classes
	result   string
	highest  int // the highest group that is referred back to
}

type syntaxError struct{ error }

func (t *translator) fail(format string, args ...any) {
	panic(syntaxError{fmt.Errorf(format, args...)})
}

func translate(pattern string, flags Flags) (t *translator, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case syntaxError:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	if flags&UnicodeCharacterClass != 0 {
		flags |= UnicodeCase
	}
	t = &translator{rest: markQuoted([]rune(pattern), flags&Literal != 0), flags: flags, names: map[string]int{}}
	if t.alternatives(); len(t.rest) > 0 {
		return nil, errors.New("a ) closes nothing")
	}
	// Java lets a pattern refer to a group that it lacks, and the reference then never matches.
	t.result = string(t.out) + strings.Repeat("((?!))?", max(0, t.highest-t.groups))
	return t, nil
}

func markQuoted(pattern []rune, literal bool) []rune {
	var out []rune
	inside := literal
	for i := 0; i < len(pattern); i++ {
		next := end
		if pattern[i] == '\\' && i+1 < len(pattern) && !literal {
			next = pattern[i+1]
		}
		switch {
		case inside && next == 'E', !inside && next == 'Q':
			inside = !inside
			i++
		case inside:
			out = append(out, pattern[i]|quoted)
		case next != end:
			out = append(out, '\\', next)
			i++
		default:
			out = append(out, pattern[i])
		}
	}
	return out
}

func (t *translator) has(flag Flags) bool { return t.flags&flag != 0 }

func (t *translator) peekRaw() rune {
	if len(t.rest) == 0 {
		return end
	}
	return t.rest[0]
}

func (t *translator) nextRaw() rune {
	r := t.peekRaw()
	if r != end {
		t.rest = t.rest[1:]
	}
	return r
}

// peek skips white space and comments, if the flags allow them.
func (t *translator) peek() rune {
	for inComment := false; t.has(Comments) && len(t.rest) > 0; t.nextRaw() {
		r := t.rest[0]
		inComment = (inComment || r == '#') && !t.lineBreaks().has(r)
		if !inComment && !asciiSpace.has(r) {
			break
		}
	}
	return t.peekRaw()
}

func (t *translator) next() rune {
	t.peek()
	return t.nextRaw()
}

func (t *translator) accept(r rune) bool { return t.peek() == r && t.nextRaw() == r }

func (t *translator) write(text string) {
	if t.out = append(t.out, text...); len(t.out) > maxTranslated {
		t.fail("it is too large")
	}
}

func (t *translator) descend() func() {
	if t.depth++; t.depth > maxNesting {
		t.fail("it nests more than %d deep", maxNesting)
	}
	return func() { t.depth-- }
}

func (t *translator) alternatives() {
	for r := t.peek(); r != end && r != ')'; r = t.peek() {
		if t.accept('|') {
			t.write("|")
		} else if t.atom() {
			t.quantifier()
		}
	}
}

// atom writes one unit that a quantifier can follow, or reports false after a change of flags.
func (t *translator) atom() bool {
	if t.peek() == '{' {
		t.write("(?:)")
		return true
	}
	switch r := t.next(); r {
	case '(':
		return t.group()
	case '[':
		t.write(t.class(true).String())
	case '\\':
		t.escape()
	case '.':
		if t.has(DotAll) {
			t.write("(?s:.)")
		} else {
			t.write(t.lineBreaks().not().String())
		}
	case '^':
		t.write(t.lineStart())
	case '$':
		t.write(t.lineEnd(t.has(Multiline)))
	case '*', '+', '?':
		t.fail("%c has nothing to repeat", r)
	default:
		t.write(t.folded(single(r &^ quoted)).String())
	}
	return true
}

func (t *translator) lineBreaks() set {
	if t.has(UnixLines) {
		return single('\n')
	}
	return lineBreaks
}

const notInsideCRLF = `(?!(?<=\r)\n)`

func (t *translator) lineStart() string {
	switch {
	case !t.has(Multiline):
		return `(?:\A)`
	case t.has(UnixLines):
		return `(?:(?<![^\n])(?!\z))`
	}
	return `(?:(?<!` + lineBreaks.not().String() + `)` + notInsideCRLF + `(?!\z))`
}

func (t *translator) lineEnd(anyLine bool) string {
	switch {
	case t.has(UnixLines) && anyLine:
		return `(?m:$)`
	case t.has(UnixLines):
		return `(?:\Z)`
	case anyLine:
		return `(?:(?!` + lineBreaks.not().String() + `)` + notInsideCRLF + `)`
	}
	return `(?:\z|(?=\r\n\z|` + lineBreaks.String() + `\z)` + notInsideCRLF + `)`
}

func (t *translator) quantifier() {
	switch r := t.peek(); r {
	case '*', '+', '?':
		t.write(string(t.next()))
	case '{':
		t.next()
		least, ok := t.count()
		if !ok {
			t.fail(`{ must start a count such as {2,3}; write \{ for a brace`)
		}
		t.write("{" + strconv.Itoa(least))
		if t.accept(',') {
			t.write(",")
			if most, bounded := t.count(); bounded && most < least {
				t.fail("the counts in {%d,%d} are in the wrong order", least, most)
			} else if bounded {
				t.write(strconv.Itoa(most))
			}
		}
		if !t.accept('}') {
			t.fail("a { is never closed")
		}
		t.write("}")
	default:
		return
	}
	if r := t.peek(); r == '?' || r == '+' {
		t.write(string(t.next()))
	}
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func (t *translator) count() (n int, ok bool) {
	for isDigit(t.peek()) {
		if n, ok = n*10+int(t.next()-'0'), true; n > math.MaxInt32 {
			t.fail("a count is too large")
		}
	}
	return n, ok
}

func (t *translator) group() bool {
	defer t.descend()()
	outer := t.flags
	switch {
	case !t.accept('?'):
		t.groups++
		t.write("(")
	case slices.Contains([]rune(":=!>"), t.peek()):
		t.write("(?" + string(t.next()))
	case !t.accept('<'):
		if t.inlineFlags(); t.accept(')') {
			return false
		}
		if !t.accept(':') {
			t.fail("unknown flag or kind of group after (?")
		}
		t.write("(?:")
	case t.peek() == '=' || t.peek() == '!':
		t.write("(?<" + string(t.next()))
	default:
		name := t.groupName()
		if t.names[name] != 0 {
			t.fail("two groups are named %s", name)
		}
		t.groups++
		t.names[name] = t.groups
		t.write("(")
	}
	if t.alternatives(); !t.accept(')') {
		t.fail("a ( is never closed")
	}
	t.write(")")
	t.flags = outer
	return true
}

func (t *translator) inlineFlags() {
	for on := true; ; t.next() {
		switch flag := FlagOf(t.peek()); {
		case on && t.peek() == '-':
			on = false
		case flag == 0:
			return
		case on:
			t.flags |= flag
		default:
			t.flags &^= flag
		}
	}
}

func (t *translator) groupName() string {
	var name []rune
	for r := t.peek(); r < unicode.MaxASCII && (unicode.IsLetter(r) || isDigit(r) && name != nil); r = t.peek() {
		name = append(name, t.next())
	}
	if name == nil || !t.accept('>') {
		t.fail("a group's name must be a letter, then letters or digits, and end with >")
	}
	return string(name)
}

// escape translates what follows a backslash outside a class.
func (t *translator) escape() {
	switch r := t.peekRaw(); {
	case r == 'A', r == 'z', r == 'G', r == 'X':
		t.write(`(?:\` + string(t.nextRaw()) + `)`)
	case r == 'Z':
		t.nextRaw()
		t.write(t.lineEnd(false))
	case r == 'R':
		t.nextRaw()
		t.write(`(?:\r\n|` + verticalSpace.String() + `)`)
	case r == 'b', r == 'B':
		t.wordBoundary(t.nextRaw() == 'b')
	case r == 'k':
		if t.nextRaw(); !t.accept('<') {
			t.fail(`\k must be followed by <name>`)
		}
		name := t.groupName()
		if t.names[name] == 0 {
			t.fail("no earlier group is named %s", name)
		}
		t.backReference(t.names[name])
	case r != '0' && isDigit(r):
		group := int(t.nextRaw() - '0')
		for isDigit(t.peek()) && group*10+int(t.peek()-'0') <= t.groups {
			group = group*10 + int(t.next()-'0')
		}
		t.backReference(group)
	default:
		class, r := t.escaped()
		if r != end {
			class = t.folded(single(r))
		}
		t.write(class.String())
	}
}

func (t *translator) wordBoundary(wanted bool) {
	if len(t.rest) > 1 && t.rest[0] == '{' && t.rest[1] == 'g' {
		t.fail(`\b{g} is not supported`)
	}
	word := asciiWord.String()
	if t.has(UnicodeCharacterClass) {
		word = `\w`
	}
	// Java also counts an accent as part of a word when it sits on a letter or a digit.
	before, after := `(?<=`+word+`|[\p{L}\p{Nd}]\p{Mn}+)`, `(?=`+word+`|\p{Mn}(?<=[\p{L}\p{Nd}]\p{Mn}+))`
	boundary := `(?(` + before + `)(?!` + after + `)|` + after + `)`
	if !wanted {
		boundary = `(?!` + boundary + `)`
	}
	t.write(boundary)
}

func (t *translator) backReference(group int) {
	t.highest = max(t.highest, group)
	if t.has(CaseInsensitive) {
		t.write(fmt.Sprintf(`(?i:\k<%d>)`, group))
	} else {
		t.write(fmt.Sprintf(`\k<%d>`, group))
	}
}
