//go:build interop

package cluster_test

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ffgen/ffgen/conformance/cluster"
	"github.com/ffgen/ffgen/runtime/go/hbase"
	"github.com/ffgen/ffgen/runtime/go/hbase/hbasetest"
)

func call(kind hbase.Kind, table string, row int) hbase.Call {
	return hbase.Call{Kind: kind, Table: table, Row: fmt.Appendf(nil, "%06d", row), Family: "f", Columns: []hbase.Column{{Qualifier: []byte("q")}}, Amount: 1}
}

func submit(t *testing.T, client *hbase.Client, kind hbase.Kind, table string, from, to int) (futures []*hbase.Future) {
	for row := from; row < to; row++ {
		futures = append(futures, client.Submit(t.Context(), call(kind, table, row)))
	}
	return futures
}

func fill(t *testing.T, client *hbase.Client, table string, from, to int) {
	_, err := hbase.WaitAll(t.Context(), submit(t, client, hbase.Put, table, from, to))
	must(t, err)
}

func TestHBasePassesTheSuite(t *testing.T) {
	hbasetest.Run(t, realHBase(t, "suite", "scan/25", "scan/50", "scan/75"), "suite")
}

func TestHBaseScanOutlastsItsLease(t *testing.T) {
	client := realHBase(t, "lease")
	fill(t, client, "lease", 0, 100)
	next := 0
	for row, err := range client.Scan(t.Context(), hbase.Scan{Table: "lease", PageRows: 20}) {
		must(t, err)
		equal(t, call(hbase.Put, "", next).Row, row.Key())
		if next++; next == 40 {
			time.Sleep(3 * time.Second)
		}
	}
	equal(t, 100, next)
}

// A tally makes rounds of puts and increments until it is stopped.
type tally struct {
	puts, counted, unknown int
	stop                   func()
}

const counters = 200

func keepWriting(t *testing.T, client *hbase.Client, table string) *tally {
	stop := make(chan struct{})
	var writer sync.WaitGroup
	sums := &tally{stop: func() { close(stop); writer.Wait() }}
	writer.Go(func() {
		for {
			increments := submit(t, client, hbase.Increment, table, 0, counters)
			if _, err := hbase.WaitAll(t.Context(), submit(t, client, hbase.Put, table, counters+sums.puts, counters+sums.puts+100)); err != nil {
				t.Error(err)
				return
			}
			sums.puts += 100
			sums.add(t, increments)
			select {
			case <-stop:
				return
			default:
			}
		}
	})
	return sums
}

func (s *tally) add(t *testing.T, increments []*hbase.Future) {
	for _, future := range increments {
		if _, err := future.Wait(t.Context()); err == nil {
			s.counted++
		} else if errors.Is(err, hbase.ErrUnknown) {
			s.unknown++
		} else if !errors.Is(err, hbase.ErrTimeout) {
			t.Error(err)
		}
	}
}

func (s *tally) check(t *testing.T, client *hbase.Client, table string) {
	stored := 0
	for row, err := range client.Scan(t.Context(), hbase.Scan{Table: table, To: call(hbase.Get, "", counters).Row}) {
		must(t, err)
		count, err := hbase.Long.Deserialize(row[0].Value)
		must(t, err)
		stored += int(count.(int64))
	}
	t.Logf("%d puts; %d increments succeeded, %d were unknown, %d are stored", s.puts, s.counted, s.unknown, stored)
	if stored < s.counted || stored > s.counted+s.unknown {
		t.Error("an increment was lost or applied twice")
	}
}

func TestHBaseWritesSurviveMovesAndAKill(t *testing.T) {
	client := realHBase(t, "faults", "000100", "001000")
	fill(t, client, "faults", counters, counters+1)
	sums := keepWriting(t, client, "faults")
	must(t, server.Reopen("faults"))
	time.Sleep(time.Second)
	must(t, server.Restart())
	sums.stop()
	equal(t, counters+sums.puts, countRows(t, client, "faults"))
	sums.check(t, client, "faults")
}

func TestHBaseWritesSurviveASplitAndAMerge(t *testing.T) {
	client := realHBase(t, "reshaped", "000120", "000160")
	fill(t, client, "reshaped", counters, counters+1)
	sums := keepWriting(t, client, "reshaped")
	if said := runJava(t, "", "testdata/Reshape.java", server.Quorum, "reshaped", "000050"); !strings.Contains(said, "starts [, 000050, 000120]") {
		t.Error(said)
	}
	sums.stop()
	equal(t, counters+sums.puts, countRows(t, client, "reshaped"))
	sums.check(t, client, "reshaped")
}

// With a timeout this short, gohbase keeps dropping the link and sending again.
func TestHBaseIncrementIsExactOrUnknown(t *testing.T) {
	patient := realHBase(t, "hasty")
	var sums tally
	for timeout := 400 * time.Millisecond; timeout > 2*time.Millisecond; timeout = timeout * 3 / 4 {
		hasty := connect(t, hbase.Options{Quorum: server.Quorum, Timeout: timeout})
		for range 10 {
			sums.add(t, submit(t, hasty, hbase.Increment, "hasty", 0, counters))
		}
	}
	if sums.check(t, patient, "hasty"); sums.unknown == 0 {
		t.Error("no call was cut short")
	}
}

func TestHBaseThatDemandsKerberos(t *testing.T) {
	secure, err := cluster.StartHBase(cluster.HBaseOptions{Kerberos: true})
	must(t, err)
	defer func() { must(t, secure.Stop()) }()
	client := connect(t, hbase.Options{Quorum: secure.Quorum, Timeout: time.Minute})
	_, err = client.Do(t.Context(), call(hbase.Put, "any", 1))
	_, scanErr := client.Page(t.Context(), hbase.Scan{Table: "any"})
	if !errors.Is(err, hbase.ErrKerberos) || errors.Is(err, hbase.ErrUnknown) || !errors.Is(scanErr, hbase.ErrKerberos) {
		t.Fatal(err, scanErr)
	}
}

func TestHBaseWordCountIsExactThroughKills(t *testing.T) {
	client, home := realHBase(t, "words", "m"), t.TempDir()
	const rounds, repeats = 12, 1500
	flow := runExample(t, home, "word-count.yaml")
	for round := range rounds {
		status, body := request("POST", "http://127.0.0.1:8080/contentListener", strings.Repeat("To be, or not to be.\n", repeats))
		equal(t, "200 ", fmt.Sprint(status, " ", body))
		if round == rounds/2 {
			must(t, server.Restart())
		}
		time.Sleep(time.Duration(round) * 15 * time.Millisecond)
		flow.Kill()
		flow = runExample(t, home, "word-count.yaml")
	}
	// The queues keep their order, so all is counted once this word is.
	request("POST", "http://127.0.0.1:8080/contentListener", "Fin")
	await(t, "the last word", func() bool { return countRows(t, client, "words") == 5 })
	await(t, "its batch", func() bool {
		_, body := request("GET", "http://127.0.0.1:8081/?word=to", "")
		count, _ := strconv.Atoi(body)
		return count >= 2*rounds*repeats
	})
	flow.Kill()
	runExample(t, home, "word-count.yaml")
	request("POST", "http://127.0.0.1:8080/contentListener", "Encore")
	await(t, "one more word", func() bool { return countRows(t, client, "words") == 6 })
	for word, want := range map[string]int{"to": 2 * rounds * repeats, "be": 2 * rounds * repeats, "not": rounds * repeats, "fin": 1} {
		_, body := request("GET", "http://127.0.0.1:8081/?word="+word, "")
		equal(t, strconv.Itoa(want), body)
	}
	status, _ := request("GET", "http://127.0.0.1:8081/?word=question", "")
	equal(t, 404, status)
}

func TestHBaseDistributionList(t *testing.T) {
	client, home := realHBase(t, "lists"), t.TempDir()
	_, err := client.Do(t.Context(), hbase.Call{Table: "lists", Row: []byte("sales"), Family: "f", Columns: []hbase.Column{{Qualifier: []byte("ann")}, {Qualifier: []byte("bo")}}})
	must(t, err)
	runExample(t, home, "distribution-list.yaml")
	for _, list := range []string{"sales", "nobody"} {
		request("POST", "http://127.0.0.1:8080/contentListener", `{"list": "`+list+`"}`)
	}
	for _, folder := range []string{"out/ann", "out/bo", "undelivered"} {
		await(t, "a file in "+folder, func() bool {
			files, _ := os.ReadDir(home + "/" + folder)
			return len(files) == 1
		})
	}
}
