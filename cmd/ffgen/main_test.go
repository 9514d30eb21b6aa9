package main

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ffgen": main}) }

// TestScripts runs the program as a process of its own, as a shell would.
func TestScripts(t *testing.T) {
	corpus, err := filepath.Abs("../../../shared/corpus")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CORPUS", corpus)
			env.Setenv("GOCACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Condition: func(string) (bool, error) { // the only one of our own is [corpus]
			_, err := os.Stat(corpus)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"unhex":   rewrite(unhex),
			"cut":     rewrite(cut),
			"gzip":    rewrite(compress),
			"windows": rewrite(saveOnWindows),
			"files":   listTree,
		},
	})
}

// exits CODE PROGRAM ARG... runs a program that must exit with the code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], exit)
	}
}

// rewrite makes a command NAME FILE ARG... that changes a file in place.
func rewrite(change func(content string, args []string) ([]byte, error)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		changed, err := change(ts.ReadFile(args[0]), args[1:])
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), changed, 0o666))
	}
}

// unhex reads hexadecimal digits, 'text' without spaces, and # comments.
func unhex(content string, _ []string) ([]byte, error) {
	var digits strings.Builder
	for line := range strings.Lines(content) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			if word[0] == '\'' {
				word = hex.EncodeToString([]byte(strings.Trim(word, "'")))
			}
			digits.WriteString(word)
		}
	}
	return hex.DecodeString(digits.String())
}

// cut drops a number of bytes from the end.
func cut(content string, args []string) ([]byte, error) {
	n, err := strconv.Atoi(args[0])
	return []byte(content[:len(content)-n]), err
}

func compress(content string, _ []string) ([]byte, error) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := io.WriteString(w, content)
	err = errors.Join(err, w.Close())
	return compressed.Bytes(), err
}

func saveOnWindows(content string, _ []string) ([]byte, error) {
	return []byte("\uFEFF" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\r\n")), nil
}

// listTree prints the files below a directory, hidden ones too, on one line.
func listTree(ts *testscript.TestScript, _ bool, args []string) {
	var names []string
	top := ts.MkAbs(args[0])
	ts.Check(filepath.WalkDir(top, func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, filepath.ToSlash(name[len(top)+1:]))
		}
		return err
	}))
	_, err := io.WriteString(ts.Stdout(), strings.Join(names, " ")+"\n")
	ts.Check(err)
}
