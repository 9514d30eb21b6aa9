package el

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ffgen/ffgen/runtime/go/el/javaregex"
)

// ErrLimit is wrapped by the error of an evaluation that reached one of its [Limits].
var ErrLimit = javaregex.ErrLimit

// A CompileError is a mistake of syntax or type.
type CompileError struct {
	Source string
	// Offset counts the bytes of Source that precede the mistake.
	Offset  int
	Message string
}

// Position returns the line and the column of the mistake, counting characters from 1.
func (e *CompileError) Position() (line, column int) {
	before := e.Source[:e.Offset]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// Error gives the place and the message, then the line with a mark under the column.
func (e *CompileError) Error() string {
	const around = 100
	line, column := e.Position()
	place := fmt.Sprintf("column %d", column)
	if strings.Contains(e.Source, "\n") {
		place = fmt.Sprintf("line %d, %s", line, place)
	}
	start := strings.LastIndexByte(e.Source[:e.Offset], '\n') + 1
	text, _, _ := strings.Cut(e.Source[start:], "\n")
	shown := []rune(strings.ReplaceAll(strings.TrimRight(text, "\r"), "\t", " "))
	first := min(max(0, column-1-around), len(shown))
	shown = shown[first:min(len(shown), column+around)]
	return fmt.Sprintf("%s: %s\n  %s\n  %*s", place, e.Message, string(shown), column-first, "^")
}

// An EvalError is a failure that depends on the data, such as a division by zero or text that is no date.
type EvalError struct {
	Source string
	Err    error
}

func (e *EvalError) Error() string { return fmt.Sprintf("%s: %v", shorten(e.Source, 200), e.Err) }

func (e *EvalError) Unwrap() error { return e.Err }

// A failure unwinds an evaluation as far as the method of Expression that began it,
// so that the usual path carries no error from call to call.
type failure struct{ error }

func fail(format string, args ...any) {
	panic(failure{fmt.Errorf(format, args...)})
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return result
}

// quote shows data in a message.
func quote(text string) string { return strconv.Quote(shorten(text, 80)) }

func shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "..."
}
