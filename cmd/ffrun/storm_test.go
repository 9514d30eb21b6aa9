package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsTopologyIsWritten(t *testing.T) {
	page, pageErr := os.ReadFile("../../docs/storm.md")
	example, exampleErr := os.ReadFile("../../examples/hbase/distribution-list.yaml")
	home := t.TempDir()
	if err := errors.Join(pageErr, exampleErr, os.WriteFile(filepath.Join(home, "flow.yaml"), example, 0o644)); err != nil {
		t.Fatal(err)
	}
	shell := exec.Command("sh", "-c", regexp.MustCompile(`(?m)^ffrun storm .*$`).FindString(string(page)))
	shell.Dir = home
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	topology, err := os.ReadFile(filepath.Join(home, "topology.yaml"))
	for _, want := range []string{"topology.workers: 4", `["/opt/ffrun","storm-task"`, "type: FIELDS"} {
		if !strings.Contains(string(topology), want) {
			t.Errorf("%s is not in the topology: %v\n%s", want, err, topology)
		}
	}
}
