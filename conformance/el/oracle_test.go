package el

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/ffgen/ffgen/runtime/go/el"
)

// A question is an expression and the default time zone. The rest is the same for all.
type question struct {
	Expression string `json:"expression"`
	Zone       string `json:"zone,omitempty"`
}

// An answer is text, or the stage that failed: compile or evaluate.
type answer struct {
	Text  string `json:"text,omitempty"`
	Error string `json:"error,omitempty"`
}

func (a answer) String() string {
	if a.Error != "" {
		return "an error at " + a.Error
	}
	return fmt.Sprintf("%q", a.Text)
}

type flowFile struct{ el.Map }

func (flowFile) StateValue(key string) (string, bool) { return state.Get(key) }

func ours(t *testing.T, q question) answer {
	zone, err := time.LoadLocation(q.Zone)
	if err != nil {
		t.Fatal(err)
	}
	options := el.Options{Location: zone, Parameters: el.Map{}, SensitiveParameters: el.Map{}, Limits: el.Limits{RegexTime: time.Minute}}
	for name, value := range parameters {
		if strings.HasPrefix(name, "secret") {
			options.SensitiveParameters[name] = value
		} else {
			options.Parameters[name] = value
		}
	}
	e, err := el.Compile(q.Expression, options)
	if err != nil {
		return answer{Error: "compile"}
	}
	text, err := e.Text(flowFile{attributes})
	if err == nil {
		return answer{Text: text}
	}
	if strings.Contains(err.Error(), "panic: ") {
		t.Error(err)
	}
	return answer{Error: "evaluate"}
}

func askNiFi(t *testing.T, questions []question) []answer {
	java := os.Getenv("EL_ORACLE_JAVA")
	if java == "" {
		t.Skip("needs Java and NiFi's jars: run `make conformance-el`")
	}
	lines := []any{map[string]el.Map{"attributes": attributes, "parameters": parameters, "state": state}}
	for _, q := range questions {
		lines = append(lines, q)
	}
	// Java's regular expressions have no time limit of their own.
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	oracle := exec.CommandContext(ctx, java, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", os.Getenv("EL_ORACLE_CLASSPATH"), "Oracle")
	oracle.Stdin, oracle.Stderr, oracle.Env = bytes.NewReader(encodeLines(t, lines)), os.Stderr, []string{}
	output, err := oracle.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers := decodeLines[answer](t, output)
	if len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions", len(answers), len(questions))
	}
	return answers
}

func encodeLines[T any](t *testing.T, lines []T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func decodeLines[T any](t *testing.T, data []byte) (lines []T) {
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var line T
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			return lines
		} else if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
}
