// Package words is the adapter's side of the protocol, for adapters written in Go.
package words

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Words is one request and its reply. A request that is not well formed makes its methods panic.
type Words struct {
	Request, Mode string
	rest, reply   []string
}

// Serve answers requests until standard input ends. An error from answer is turned into the whole reply by describe.
func Serve(answer func(*Words) error, describe func(error) string) {
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<30)
	for requests.Scan() {
		w := &Words{rest: strings.Fields(requests.Text()), reply: []string{"ok"}}
		w.Request, w.Mode, _ = strings.Cut(w.Next(), "/")
		if err := answer(w); err != nil {
			w.reply = []string{describe(err)}
		}
		fmt.Println(strings.Join(w.reply, " "))
	}
}

// Failed returns the reply for an error that is not about the data.
func Failed(err error) string { return "failed " + strconv.QuoteToASCII(err.Error()) }

// Hex returns the word for BYTES or TEXT.
func Hex[T string | []byte](data T) string { return "x" + hex.EncodeToString([]byte(data)) }

// Must returns the value that a word was parsed into.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// More reports whether any of the request is left.
func (w *Words) More() bool { return len(w.rest) > 0 }

// Next takes a word.
func (w *Words) Next() string {
	word := w.rest[0]
	w.rest = w.rest[1:]
	return word
}

// Skip takes the next word if it is this one.
func (w *Words) Skip(word string) bool { return w.rest[0] == word && w.Next() != "" }

// Number takes a number.
func (w *Words) Number() int64 { return Must(strconv.ParseInt(w.Next(), 10, 64)) }

// Bytes takes BYTES.
func (w *Words) Bytes() []byte { return Must(hex.DecodeString(w.Next()[1:])) }

// Text takes TEXT.
func (w *Words) Text() string {
	if w.Skip("surrogate") {
		return "\xed\xa0\x80"
	}
	return string(w.Bytes())
}

// Say adds words to the reply.
func (w *Words) Say(words ...any) {
	for _, word := range words {
		w.reply = append(w.reply, fmt.Sprint(word))
	}
}
