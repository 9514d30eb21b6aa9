package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
)

// The page's commands are run, and its Go must come from examples that are.
func TestNiFiPage(t *testing.T) {
	page, _ := os.ReadFile("../../docs/nifi.md")
	examples, _ := os.ReadFile("../../runtime/go/s2s/example_test.go")
	server := nifitest.NewServer(nifitest.Options{Port: "Sales", TLS: authority.Trusting(authority.Issue("nifi", "127.0.0.1"))})
	defer server.Close()
	server.Output.Add(flowfile.New(nil, "shop", "9"), flowfile.New(nil, "shop", "8"))
	folder := t.TempDir()
	if err := saveCertificates(folder); err != nil {
		t.Fatal(err)
	}
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if block[1] == "go" {
			if !strings.Contains(squeeze(string(examples)), squeeze(block[2])) {
				t.Errorf("no example has this code:\n%s", block[2])
			}
			continue
		}
		shell := exec.Command("sh", "-ec", block[2])
		shell.Dir, shell.Env = folder, append(os.Environ(), "NIFI="+server.URL)
		if output, err := shell.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, output)
		}
	}
	if got := server.Input.FlowFiles(); len(got) != 2 {
		t.Errorf("the commands sent %v", got)
	}
}
