//go:build interop

package cluster_test

import (
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ffgen/ffgen/conformance/cluster"
	"github.com/ffgen/ffgen/runtime/go/hbase"
)

func TestStormLosesNothingThroughKills(t *testing.T) {
	const step = 2000
	client := realHBase(t, "source")
	realHBase(t, "target", "004000")
	realHBase(t, "shards")
	storm, err := cluster.StartStorm(false)
	must(t, err)
	data := t.TempDir()
	defer func() {
		if t.Failed() {
			t.Log(storm.Log())
		}
		must(t, storm.Stop())
	}()
	topology, err := exec.Command(*ffrun, "storm", "testdata/copy.yaml", "--data", data, "--timeout", "10 sec").Output()
	must(t, err)
	must(t, storm.Submit(topology))

	rows := 0
	addRows := func() {
		// The scan only moves forward, so the rows must appear in order.
		for end := rows + step; rows < end; rows++ {
			_, err := client.Do(t.Context(), call(hbase.Put, "source", rows))
			must(t, err)
		}
	}
	counted := func() (sum int, each []int) {
		state := hbase.NewMapState[int](client, hbase.MapOptions{Mode: hbase.NonTransactional, Table: "shards", Family: "f", Qualifier: "n"})
		counts, err := state.Get(t.Context(), strings.Split("0123456789", "")...)
		must(t, err)
		for _, count := range counts {
			sum, each = sum+count, append(each, count)
		}
		return sum, each
	}
	awaitCopy := func() {
		await(t, "every row", func() bool {
			_, each := counted()
			return len(each) == 10 && slices.Min(each) >= rows/10 && countRows(t, client, "target") == rows
		})
		sum, _ := counted()
		t.Logf("%s: %d rows are copied, and %d counted", time.Now().Format(time.TimeOnly), rows, sum)
	}
	// inMidRun freezes a bolt, so that tuples are certain to be under way when the fault strikes.
	inMidRun := func(fault func(frozen cluster.Task)) {
		await(t, "the tasks", func() bool { return len(storm.Tasks("write")) == 2 && len(storm.Tasks("scan")) == 1 })
		frozen := storm.Tasks("write")[0]
		must(t, syscall.Kill(frozen.Process, syscall.SIGSTOP))
		before, _ := counted()
		addRows()
		await(t, "the other bolt's work", func() bool { now, _ := counted(); return now > before })
		if countRows(t, client, "target") == rows {
			t.Fatal("no tuple is under way")
		}
		fault(frozen)
		awaitCopy()
	}

	addRows()
	awaitCopy()
	inMidRun(func(frozen cluster.Task) { must(t, syscall.Kill(frozen.Process, syscall.SIGKILL)) })
	inMidRun(func(frozen cluster.Task) {
		must(t, syscall.Kill(storm.Tasks("scan")[0].Worker, syscall.SIGKILL))
		_ = syscall.Kill(frozen.Process, syscall.SIGCONT) // it may have gone with the worker
	})
	inMidRun(func(frozen cluster.Task) {
		server.Kill()
		must(t, syscall.Kill(frozen.Process, syscall.SIGCONT))
		must(t, server.Restart())
	})
}
