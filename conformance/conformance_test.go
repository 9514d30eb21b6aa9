package conformance_test

import (
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/generator/backend"
)

// TestMain lets the test binary stand in for an adapter, which does what each request tells it to.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "adapter" {
		os.Exit(m.Run())
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch _, order, _ := strings.Cut(lines.Text(), " "); order {
		case "":
			fmt.Println("ok say/buffer say/stream")
		case "crash":
			fmt.Fprintln(os.Stderr, "out of \x1b[31mcheese")
			os.Exit(3)
		case "leave":
			return
		case "hang":
			time.Sleep(time.Hour)
		default:
			fmt.Println(order)
		}
	}
}

func obedient(role conformance.Role) conformance.Adapter {
	adapter := conformance.FromCommand("toy", os.Args[0], "adapter")
	adapter.Role = role
	return adapter
}

func order(name, text string) conformance.Case {
	return conformance.Case{Name: name, Op: "say/buffer", OneMode: true, Check: func(s *conformance.Session) error {
		_, err := s.Result(text)
		return err
	}}
}

func run(t *testing.T, options conformance.Options, cases ...conformance.Case) *conformance.Report {
	options.Suites = []conformance.Suite{{Name: "s", Cases: cases}}
	if options.Adapters == nil {
		options.Adapters = []conformance.Adapter{obedient(conformance.Outsider)}
	}
	return conformance.Run(t.Context(), options)
}

func wantOutcomes(t *testing.T, report *conformance.Report, want ...string) {
	t.Helper()
	var got []string
	for _, result := range report.Results {
		got = append(got, result.Case+" "+[]string{"passed", "failed", "skipped", "differs"}[result.Outcome])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func wantPrinted(t *testing.T, report *conformance.Report, texts ...string) {
	t.Helper()
	var out strings.Builder
	if err := report.Print(&out); err != nil {
		t.Fatal(err)
	}
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			t.Errorf("%q is missing from\n%s", text, &out)
		}
	}
}

func TestCrashFailsItsCaseAndTheRunGoesOn(t *testing.T) {
	report := run(t, conformance.Options{}, order("a", "crash"), order("b", "ok"), order("c", "leave"), order("d", "ok"))
	wantOutcomes(t, report, "start/hello passed", "s/a failed", "s/b passed", "s/c failed", "s/d passed")
	wantPrinted(t, report, "FAIL toy s/a", "exit status 3", "out of \ufffd[31mcheese", "exit status 0", "2 of 4 FAILED")
	if report.Err() == nil {
		t.Error("the run passed")
	}
}

func TestAdapterThatKeepsCrashingIsGivenUp(t *testing.T) {
	crash := order("a", "crash")
	report := run(t, conformance.Options{}, crash, crash, crash, order("b", "ok"), order("c", "ok"))
	wantOutcomes(t, report, "start/hello passed", "s/a failed", "s/a failed", "s/a failed", "s/b failed")
}

func TestSilenceFails(t *testing.T) {
	// On a busy machine even the greeting may be too slow, which is silence too.
	report := run(t, conformance.Options{Timeout: 500 * time.Millisecond}, order("a", "hang"))
	wantPrinted(t, report, "silent for 500ms", "FAILED")
}

func TestRepliesOutsideTheProtocolFail(t *testing.T) {
	report := run(t, conformance.Options{}, order("a", "Starting up"), order("b", "unsupported"), order("c", "failed oops"))
	wantOutcomes(t, report, "start/hello passed", "s/a failed", "s/b failed", "s/c failed")
}

func TestModesAndFilter(t *testing.T) {
	pass := func(*conformance.Session) error { return nil }
	cases := []conformance.Case{{Name: "all", Op: "say", Check: pass}, {Name: "one", Op: "say/stream", Check: pass}, {Name: "other", Op: "sing"}}
	wantOutcomes(t, run(t, conformance.Options{}, cases...),
		"start/hello passed", "s/all/buffer passed", "s/all/stream passed", "s/one/stream passed", "s/other skipped")
	wantOutcomes(t, run(t, conformance.Options{Filter: regexp.MustCompile("s/all/stream")}, cases...), "start/hello passed", "s/all/stream passed")
	if run(t, conformance.Options{Filter: regexp.MustCompile("other")}, cases...).Err() == nil {
		t.Error("a run that judged nothing passed")
	}
}

func TestOurOwnSDKsMustOfferEverything(t *testing.T) {
	report := run(t, conformance.Options{Adapters: []conformance.Adapter{obedient(conformance.SDK)}}, order("a", "ok"))
	wantPrinted(t, report, "does not offer unpack/buffer")
}

func TestDifferences(t *testing.T) {
	differences, err := conformance.ParseDifferences("# It is\n# lenient.\ntoy s/[ab]\nother s/c\n")
	if err != nil {
		t.Fatal(err)
	}
	report := run(t, conformance.Options{Adapters: []conformance.Adapter{obedient(conformance.Reference)}, Differences: differences},
		order("a", "failed"), order("b", "ok"), order("c", "failed"), order("ab", "failed"), order("d", "unsupported"))
	wantOutcomes(t, report, "start/hello passed", "s/a differs", "s/b failed", "s/c failed", "s/ab failed", "s/d skipped")
	wantPrinted(t, report, "it passes, but is listed as a difference: It is lenient.")
	if _, err := conformance.ParseDifferences("toy s/a\n"); err == nil {
		t.Error("a difference without a reason was accepted")
	}
}

func TestJUnit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "results.xml")
	if err := run(t, conformance.Options{}, order("a", "ok"), order("b", "failed <&>")).WriteJUnit(file); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Suite struct {
			Tests    int      `xml:"tests,attr"`
			Failures int      `xml:"failures,attr"`
			Details  []string `xml:"testcase>failure"`
		} `xml:"testsuite"`
	}
	text, _ := os.ReadFile(file)
	if err := xml.Unmarshal(text, &got); err != nil || got.Suite.Tests != 3 || got.Suite.Failures != 1 || !strings.Contains(got.Suite.Details[0], "<&>") {
		t.Errorf("%v in\n%s", err, text)
	}
}

func TestMissingToolchainFails(t *testing.T) {
	t.Setenv("FFGEN_TOY", "")
	adapter := conformance.Adapter{Name: "toy", Prepare: func(context.Context) (adapters.Command, error) {
		_, err := adapters.Tool("FFGEN_TOY", "no-such-compiler")
		return adapters.Command{}, err
	}}
	report := run(t, conformance.Options{Adapters: []conformance.Adapter{adapter}}, order("a", "ok"))
	wantOutcomes(t, report, "start/hello failed")
	wantPrinted(t, report, "no-such-compiler was not found: install it, or set FFGEN_TOY to its path")
}

func TestBuildsAreKeptByContent(t *testing.T) {
	cache := t.TempDir()
	prepare := func(source string, step ...string) (string, error) {
		command, err := adapters.Recipe{
			Name:  "toy",
			Files: func(adapters.Input) []backend.File { return []backend.File{{Path: "src/a", Content: []byte(source)}} },
			Build: func() ([]adapters.Command, error) { return []adapters.Command{{Args: step}}, nil },
			Start: func() (adapters.Command, error) { return adapters.Command{}, nil },
		}.Prepare(t.Context(), cache, adapters.Input{})
		return command.Dir, err
	}
	first, err := prepare("one", "go", "version")
	witness := filepath.Join(first, "witness")
	if err := errors.Join(err, os.WriteFile(witness, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	again, _ := prepare("one", "go", "version")
	if _, err := os.Stat(witness); err != nil || again != first {
		t.Errorf("the same input was built again, in %s", again)
	}
	if changed, _ := prepare("two", "go", "version"); changed == first {
		t.Error("a change was not built")
	}
	for range 2 {
		if _, err := prepare("one", "go", "nonsense"); err == nil || !strings.Contains(err.Error(), "unknown command") {
			t.Errorf("a failed build gave %v", err)
		}
	}
}
