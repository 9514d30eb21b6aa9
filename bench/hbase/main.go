//go:build linux

// Hbase times puts to a real HBase with our connector, gohbase and asynchbase, in turns, and prints the samples.
//
// Usage: hbase CLASSES, the folder of AsyncPuts.class. It needs scripts/isolated.
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"
	"golang.org/x/sync/errgroup"

	"github.com/ffgen/ffgen/bench/settings"
	"github.com/ffgen/ffgen/conformance/cluster"
	"github.com/ffgen/ffgen/conformance/jvm"
	"github.com/ffgen/ffgen/runtime/go/hbase"
)

// A subject puts rows into the table of its name, and returns the CPU time that its process has used so far.
type subject struct {
	name string
	put  func(rows int) (time.Duration, error)
}

var (
	ctx   = context.Background()
	value = make([]byte, 100)
)

func key(i int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(i)*0x9E3779B97F4A7C15) }

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	set, err := settings.Read()
	if err != nil || !set.Wants("hbase-put", "100B") && !set.Wants("hbase-put-cpu", "100B") {
		return err
	}
	server, err := cluster.StartHBase(cluster.HBaseOptions{FullSpeed: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	client, err := hbase.Open(hbase.Options{Quorum: server.Quorum})
	if err != nil {
		return err
	}
	defer client.Close(ctx)
	peer, err := asynchbase(server.Quorum)
	if err != nil {
		return err
	}
	subjects := []subject{ours(client), plain("gohbase", server.Quorum, 1000, 5000), plain("gohbase-defaults", server.Quorum, 100, 1000), peer}
	for _, s := range subjects {
		if err := server.CreateTable(s.name, "\x40", "\x80", "\xc0"); err != nil {
			return err
		}
	}
	rows := 250 * set.Milliseconds
	// The server's flushes and collections make single rounds differ by a factor of three.
	const warmUps, rounds = 5, 15
	for round := range warmUps + rounds*set.Forks {
		for i := range subjects {
			if err := measure(subjects[(round+i)%len(subjects)], rows, round >= warmUps); err != nil {
				return err
			}
		}
	}
	for _, s := range subjects {
		err = errors.Join(err, verify(client, s.name, rows))
	}
	return err
}

func measure(s subject, rows int, counts bool) error {
	before, beforeErr := s.put(0)
	start := time.Now()
	after, err := s.put(rows)
	if elapsed := time.Since(start); counts {
		iface := "go"
		if s.name == "asynchbase" {
			iface = "java"
		}
		fmt.Printf("%s\thbase-put\t100B\t%s\t%d\n", iface, s.name, int(elapsed)/rows)
		fmt.Printf("%s\thbase-put-cpu\t100B\t%s\t%d\n", iface, s.name, int(after-before)/rows)
	}
	return errors.Join(beforeErr, err)
}

func verify(client *hbase.Client, table string, rows int) error {
	for _, err := range client.Scan(ctx, hbase.Scan{Table: table}) {
		if rows--; err != nil {
			return err
		}
	}
	if rows != 0 {
		return fmt.Errorf("%s left %d rows out", table, rows)
	}
	return nil
}

func usedCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func ours(client *hbase.Client) subject {
	return subject{"ours", func(rows int) (time.Duration, error) {
		futures := make([]*hbase.Future, rows)
		for i := range futures {
			futures[i] = client.Submit(ctx, hbase.Call{Table: "ours", Row: key(i), Family: "f", Columns: []hbase.Column{{Qualifier: []byte("q"), Value: value}}})
		}
		_, err := hbase.WaitAll(ctx, futures)
		return usedCPU(), err
	}}
}

func plain(name, quorum string, queue, goroutines int) subject {
	client := gohbase.NewClient(quorum, gohbase.RpcQueueSize(queue))
	table, cells := []byte(name), map[string]map[string][]byte{"f": {"q": value}}
	return subject{name, func(rows int) (time.Duration, error) {
		var writers errgroup.Group
		for first := range min(goroutines, rows) {
			writers.Go(func() (err error) {
				for i := first; i < rows && err == nil; i += goroutines {
					put, _ := hrpc.NewPut(ctx, table, key(i), cells)
					_, err = client.Put(put)
				}
				return err
			})
		}
		err := writers.Wait()
		return usedCPU(), err
	}}
}

// asynchbase starts the Java peer at its first use, when its table exists. It ends with its input.
func asynchbase(quorum string) (subject, error) {
	lib, err := cluster.AsyncHBaseJars.Lib()
	java := exec.Command(jvm.Java(), "-Xmx1g", "-XX:+UseParallelGC", "-cp", os.Args[1]+":"+lib+"/*", "AsyncPuts", quorum, "asynchbase")
	java.Stderr = os.Stderr
	in, inErr := java.StdinPipe()
	out, outErr := java.StdoutPipe()
	return subject{"asynchbase", func(rows int) (cpu time.Duration, err error) {
		if java.Process == nil {
			if err := java.Start(); err != nil {
				return 0, err
			}
		}
		fmt.Fprintln(in, rows)
		_, err = fmt.Fscan(out, &cpu)
		return cpu, err
	}}, errors.Join(err, inErr, outErr)
}
