package el

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	update = flag.Bool("update", false, "rewrite the record from NiFi's answers")
	seed   = flag.Uint64("seed", 1, "the seed of the random expressions")
	count  = flag.Int("expressions", 20_000, "how many fresh expressions to try")
)

const recordFile = "testdata/answers.jsonl"

type exchange struct {
	question
	answer
}

func readFile(t *testing.T, name string) []byte {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func recordedQuestions(t *testing.T) (questions []question) {
	for line := range strings.Lines(string(readFile(t, "testdata/expressions.txt"))) {
		if line = strings.TrimRight(line, "\r\n"); line == "" || strings.HasPrefix(line, "//") {
			continue
		}
		if unquoted, err := strconv.Unquote(line); err == nil && line[0] == '"' {
			line = unquoted
		}
		questions = append(questions, question{Expression: line})
	}
	for _, d := range differences {
		questions = append(questions, question{Expression: d.expression})
	}
	return append(append(questions, questionsPerFunction()...), randomQuestions(1, 2000)...)
}

func judge(t *testing.T, q question, nifi answer) {
	t.Helper()
	got := ours(t, q)
	for _, d := range differences {
		if q == (question{Expression: d.expression}) {
			if got != d.ours || got == nifi {
				t.Errorf("%s is listed as giving %v unlike NiFi, but gives %v where NiFi gives %v", d.expression, d.ours, got, nifi)
			}
			return
		}
	}
	if got != nifi {
		t.Errorf("%s %s\n ours: %v\n NiFi: %v", q.Expression, q.Zone, got, nifi)
	}
}

func TestAgainstRecord(t *testing.T) {
	var asked []question
	for _, e := range decodeLines[exchange](t, readFile(t, recordFile)) {
		asked = append(asked, e.question)
		judge(t, e.question, e.answer)
	}
	if diff := cmp.Diff(asked, recordedQuestions(t)); diff != "" {
		t.Errorf("the record is stale; run `make el-record`:\n%.2000s", diff)
	}
}

func TestRecordAgainstNiFi(t *testing.T) {
	questions := recordedQuestions(t)
	exchanges := make([]exchange, len(questions))
	for i, a := range askNiFi(t, questions) {
		exchanges[i] = exchange{questions[i], a}
	}
	if *update {
		if err := os.WriteFile(recordFile, encodeLines(t, exchanges), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(decodeLines[exchange](t, readFile(t, recordFile)), exchanges, cmp.AllowUnexported(exchange{})); diff != "" {
		t.Errorf("the record (-) is not what NiFi says (+):\n%s", diff)
	}
}

func TestFreshAgainstNiFi(t *testing.T) {
	questions := randomQuestions(*seed, *count)
	answers := askNiFi(t, questions)
	t.Logf("%d expressions; repeat them with -seed %d", len(questions), *seed)
	for i, q := range questions {
		judge(t, q, answers[i])
	}
}
