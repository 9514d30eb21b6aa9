package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

func TestCountWords(t *testing.T) {
	r := flowtest.New(t, countWords, nil)
	r.Enqueue("one two three")
	r.Run()
	if got := r.Expect(flow.Success, 1)[0].Attributes.Value("words"); got != "3" {
		t.Errorf("counted %s", got)
	}
}

func TestAFileIsReadAndLogged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(path, []byte("hello flow"), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var logged strings.Builder
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := run(ctx, filepath.Dir(path), flow.Options{Store: new(store.Memory), Logger: slog.New(slog.NewTextHandler(&logged, nil))}); err != nil {
			t.Fatal(err)
		}
		if !regexp.MustCompile(`^.*filename=note.txt .*words=2 .*payload="hello flow"\n$`).MatchString(logged.String()) {
			t.Errorf("logged %s", &logged)
		}
	})
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("the file is still there: %v", err)
	}
}

func TestTheManualQuotesThisCode(t *testing.T) {
	var texts [3]string
	for i, name := range []string{"../../docs/embedding.md", "main.go", "main_test.go"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = string(data)
	}
	quotes := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(texts[0], -1)
	for _, quote := range quotes {
		if !strings.Contains(texts[1]+texts[2], quote[1]) {
			t.Errorf("this is not in the example:\n%s", quote[1])
		}
	}
	if len(quotes) == 0 {
		t.Error("the manual quotes nothing")
	}
}
