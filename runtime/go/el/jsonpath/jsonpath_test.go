package jsonpath_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/el/jsonpath"
)

// NiFi judges the dialect, in conformance/el. It hides the kinds of error, so they are tested here.

func ExamplePath_ReadText() {
	path, err := jsonpath.Compile("$.items[?(@.n > 1)].sku", jsonpath.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(path.ReadText(`{"items": [{"sku": "a", "n": 1}, {"sku": "b", "n": 2}]}`))
	// Output: b <nil>
}

func TestKindsOfError(t *testing.T) {
	for _, c := range []struct {
		path, json string
		want       error
	}{
		{"$.b", `{"a": 1}`, jsonpath.ErrNotFound},
		{"$..b", `{"a": 1}`, nil},
		{"$.a.sum()", `{"a": []}`, jsonpath.ErrMismatch},
		{"$.a", `{"a": 1`, jsonpath.ErrInvalidJSON},
		{"$", strings.Repeat("[", 1001) + strings.Repeat("]", 1001), jsonpath.ErrInvalidJSON},
		{"$[0,0,0]", `["` + strings.Repeat("a", 1000) + `"]`, jsonpath.ErrLimit},
	} {
		path, err := jsonpath.Compile(c.path, jsonpath.Options{MaxBytes: 2000})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := path.ReadText(c.json); !errors.Is(err, c.want) {
			t.Errorf("%s on %.20s: got %v, want %v", c.path, c.json, err, c.want)
		}
	}
}
