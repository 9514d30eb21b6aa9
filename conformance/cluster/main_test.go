//go:build interop

package cluster_test

import (
	"context"
	"flag"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/conformance/cluster"
	"github.com/ffgen/ffgen/conformance/jvm"
	"github.com/ffgen/ffgen/runtime/go/hbase"
)

var (
	ffrun  = flag.String("ffrun", "", "the absolute path of the program")
	server *cluster.HBase
)

func TestMain(m *testing.M) {
	m.Run()
	if server != nil {
		if err := server.Stop(); err != nil {
			log.Print(err)
		}
	}
}

// realHBase starts the server that the tests share, whose scanner leases are short, and adds a table to it.
func realHBase(t *testing.T, table string, splits ...string) *hbase.Client {
	if server == nil {
		var err error
		server, err = cluster.StartHBase(cluster.HBaseOptions{Properties: map[string]string{
			"hbase.client.scanner.timeout.period": "2000", "hbase.server.thread.wakefrequency": "500",
		}})
		must(t, err)
	}
	must(t, server.CreateTable(table, splits...))
	return connect(t, hbase.Options{Quorum: server.Quorum, Timeout: 5 * time.Minute})
}

func connect(t *testing.T, options hbase.Options) *hbase.Client {
	client, err := hbase.Open(options)
	must(t, err)
	t.Cleanup(func() { _ = client.Close(context.Background()) })
	return client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%.2000s", diff)
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	must(t, jvm.Await(what, 5*time.Minute, func() (bool, error) { return holds(), nil }))
}

func countRows(t *testing.T, client *hbase.Client, table string) (count int) {
	for _, err := range client.Scan(t.Context(), hbase.Scan{Table: table}) {
		must(t, err)
		count++
	}
	return count
}

// request returns the status, which is 0 while nothing listens, and the body.
func request(method, url, body string) (int, string) {
	r, _ := http.NewRequest(method, url, strings.NewReader(body))
	r.Close = true
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}

// runExample starts ffrun in home on one of the examples, with our server as its quorum.
func runExample(t *testing.T, home, name string) *jvm.Process {
	text, err := os.ReadFile("../../examples/hbase/" + name)
	must(t, err)
	must(t, os.WriteFile(home+"/"+name, []byte(strings.ReplaceAll(string(text), "127.0.0.1:2181", server.Quorum)), 0o644))
	process, err := jvm.Start(home, "log", *ffrun, name)
	must(t, err)
	t.Cleanup(process.Kill)
	must(t, process.AwaitStart(func(log []byte) (bool, error) { return strings.Contains(string(log), "msg=started"), nil }))
	return process
}
