package el

import (
	"errors"

	"github.com/ffgen/ffgen/runtime/go/el/internal/javatext"
	"github.com/ffgen/ffgen/runtime/go/el/jsonpath"
)

func (s *settings) compilePath(path string) (*jsonpath.Path, error) {
	return jsonpath.Compile(path, jsonpath.Options{RegexTime: s.RegexTime, MaxBytes: s.ResultBytes})
}

func isJSON(v value) bool {
	text := javatext.Trim(v.text)
	if text == "" {
		return false
	}
	ends := [2]byte{text[0], text[len(text)-1]}
	return (ends == [2]byte{'[', ']'} || ends == [2]byte{'{', '}'}) && jsonpath.Valid(text)
}

// orEmpty is NiFi's answer where a path finds nothing or does not suit the document.
func (s *settings) orEmpty(f *function, text string, err error) value {
	if err != nil && !errors.Is(err, jsonpath.ErrNotFound) && !errors.Is(err, jsonpath.ErrMismatch) {
		fail("%s: %w", f.name, err)
	}
	s.allow(len(text))
	return textValue(text)
}

func readJSON(c *call) evaluator {
	s, f, subject, path := c.settings, c.function, c.subject.eval, needed(c, 0, preparedEarly(c, 0, c.compilePath))
	return func(in scope) value {
		json := subject(in).text
		text, err := path(in).ReadText(json)
		return s.orEmpty(f, text, err)
	}
}

// editJSON builds a function that changes the document. Where the path finds nothing, the document is the answer.
func (c *call) editJSON(edit func(scope, *jsonpath.Path, *jsonpath.Value) error) evaluator {
	s, f, subject, path := c.settings, c.function, c.subject.eval, needed(c, 0, preparedEarly(c, 0, c.compilePath))
	for _, arg := range c.args[1:] {
		if arg.typ == Date || arg.typ == Instant || arg.joined {
			c.reject(arg.written.offset, "%s takes text, a number or a Boolean; wrap this in literal(...)", f.name)
		}
	}
	return func(in scope) value {
		document, err := jsonpath.Parse(subject(in).text)
		if err == nil {
			err = edit(in, path(in), document)
		}
		if err != nil && !errors.Is(err, jsonpath.ErrNotFound) {
			return s.orEmpty(f, "", err)
		}
		return s.orEmpty(f, document.JSON(), nil)
	}
}

func scalarOf(v value) jsonpath.Value { return jsonpath.Scalar(Value{value: v}.Native()) }

func deleteJSON(c *call) evaluator {
	return c.editJSON(func(_ scope, path *jsonpath.Path, document *jsonpath.Value) error { return path.Delete(document) })
}

func writeJSON(write func(*jsonpath.Path, *jsonpath.Value, jsonpath.Value) error) func(*call) evaluator {
	return func(c *call) evaluator {
		written := c.args[1].eval
		return c.editJSON(func(in scope, path *jsonpath.Path, document *jsonpath.Value) error {
			return write(path, document, scalarOf(written(in)))
		})
	}
}

// putJSON differs from the other edits: it writes any value as a string, and a path that finds nothing gives empty text.
func putJSON(c *call) evaluator {
	s, key, written := c.settings, c.required(1), c.args[2].eval
	return c.editJSON(func(in scope, path *jsonpath.Path, document *jsonpath.Value) error {
		key, v := s.print(key(in)), written(in)
		err := path.Put(document, key, scalarOf(textOrNull(s.print(v), !v.isNull())))
		if key == "" || errors.Is(err, jsonpath.ErrNotFound) {
			return jsonpath.ErrMismatch
		}
		return err
	})
}
