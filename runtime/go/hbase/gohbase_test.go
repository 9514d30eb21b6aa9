package hbase_test

import (
	"bytes"
	"errors"
	"net"
	"runtime"
	"testing"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/hbase"
)

func TestAbsentClusterTimesOutAndLeavesNothingRunning(t *testing.T) {
	keeper, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer keeper.Close()
	go func() {
		for link, err := keeper.Accept(); err == nil; link, err = keeper.Accept() {
			link.Close()
		}
	}()
	client, err := hbase.Open(hbase.Options{Quorum: keeper.Addr().String(), Timeout: 100 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Do(t.Context(), put("r", 1))
	_, scanErr := client.Page(t.Context(), hbase.Scan{Table: "t"})
	if !errors.Is(err, hbase.ErrTimeout) || errors.Is(err, hbase.ErrUnknown) || !errors.Is(scanErr, hbase.ErrTimeout) {
		t.Error(err, scanErr)
	}
	if err := client.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	stacks := make([]byte, 1<<20)
	flowtest.Eventually(t, "gohbase's goroutines to end", func() bool {
		return !bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("github.com/tsuna/gohbase"))
	})
}
