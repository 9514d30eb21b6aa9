//go:build interop

package cluster_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/conformance/cluster"
	"github.com/ffgen/ffgen/conformance/jvm"
	"github.com/ffgen/ffgen/runtime/go/hbase"
	"github.com/ffgen/ffgen/runtime/go/hbase/hbasetest"
)

func runJava(t *testing.T, input string, sourceAndArgs ...string) string {
	hbaseLib, err := cluster.HBaseJars.Lib()
	stormLib, stormErr := cluster.StormJars.Lib()
	must(t, errors.Join(err, stormErr))
	java := exec.Command(jvm.Java(), "-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", stormLib+"/*:"+hbaseLib+"/*")
	java.Args = append(java.Args, sourceAndArgs...)
	java.Stdin, java.Stderr = strings.NewReader(input), os.Stderr
	output, err := java.Output()
	must(t, err)
	return string(output)
}

func askJava(t *testing.T, questions []string) (answers [][]byte) {
	for line := range strings.Lines(runJava(t, strings.Join(questions, "\n"), "testdata/Oracle.java")) {
		answer, err := hex.DecodeString(strings.TrimSpace(line))
		must(t, err)
		answers = append(answers, answer)
	}
	return answers
}

func TestHBaseSerializersMatchJava(t *testing.T) {
	serializers := map[string]hbase.Serializer{
		"boolean": hbase.Boolean, "short": hbase.Short, "int": hbase.Int, "long": hbase.Long, "float": hbase.Float, "double": hbase.Double, "string": hbase.String,
	}
	questions := []string{
		"boolean true", "boolean false", "short -32768", "short 258", "int -2", "int 2147483647", "long -9223372036854775808", "long 9007199254740993",
		"float 0.1", "float -0.0", "float NaN", "float 3.4028235E38", "double 0.1", "double NaN", "double -Infinity", "double 1.0E21", "string Nîmes 😀",
	}
	answers := askJava(t, questions)
	for i, question := range questions {
		kind, text, _ := strings.Cut(question, " ")
		written, err := serializers[kind].Serialize(text)
		read, readErr := serializers[kind].Deserialize(answers[i])
		again, againErr := serializers[kind].Serialize(read)
		if must(t, errors.Join(err, readErr, againErr)); string(written) != string(answers[i]) || string(again) != string(written) || hbase.Text(read) != text {
			t.Errorf("%s: Java wrote %x, we wrote %x and %x, and read %v", question, answers[i], written, again, read)
		}
	}
}

// We write batch 1, Storm's serializers read that and write batch 2, and we read that.
func TestHBaseStateCarriesOverFromTrident(t *testing.T) {
	var memory hbasetest.Memory
	memory.CreateTable("t", "f")
	client := connect(t, hbase.Options{Backend: &memory})
	modes := []hbase.Mode{hbase.Opaque, hbase.Transactional, hbase.NonTransactional}
	state := func(mode hbase.Mode) *hbase.MapState[any] {
		return hbase.NewMapState[any](client, hbase.MapOptions{Mode: mode, Table: "t", Family: "f", Qualifier: "q"})
	}
	var questions []string
	for _, mode := range modes {
		first := state(mode)
		first.Begin(1)
		must(t, first.Put(t.Context(), map[string]any{mode.String(): []any{2, 2.0, int64(9007199254740993), "a/b <é>\u2028\"😀"}}))
		result, err := client.Do(t.Context(), hbase.Call{Kind: hbase.Get, Scope: hbase.WholeRow, Table: "t", Row: []byte(mode.String())})
		must(t, err)
		questions = append(questions, fmt.Sprintf("%s %s", mode, result.Cells[0].Value))
	}
	answers := askJava(t, questions)
	for i, mode := range modes {
		_, err := client.Do(t.Context(), hbase.Call{Table: "t", Row: []byte("java"), Family: "f", Columns: []hbase.Column{{Qualifier: []byte("q"), Value: answers[i]}}})
		values, getErr := state(mode).Get(t.Context(), "java")
		stored, decodeErr := mode.Decode(answers[i])
		must(t, errors.Join(err, getErr, decodeErr))
		equal(t, []any{json.Number("3"), json.Number("4.0"), json.Number("9007199254740994"), "a/b <é>\u2028\"😀!"}, values["java"])
		equal(t, string(answers[i]), string(mode.Encode(stored)))
		equal(t, mode != hbase.NonTransactional, stored.TxID == 2)
	}
}
