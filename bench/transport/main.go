// Command transport times Site-to-Site sends, and prints the samples. Each SDK's client and NiFi's own send to one real
// NiFi, taking turns so that all meet the same server. NiFi's client also sends to `ffgen serve`, which stores durably.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/ffgen/ffgen/bench/settings"
	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/interop"
	"github.com/ffgen/ffgen/conformance/nifi"
	"github.com/ffgen/ffgen/conformance/transports"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const (
	cache      = "build/adapters"
	port       = "bench"
	perBatch   = 1000
	iterations = 3
)

type bench struct {
	settings.Settings
	files   []*flowfile.FlowFile
	batches int // in an iteration
	// The URLs of NiFi, of our server, and of one that drops what it gets, on which clients warm up.
	nifi, ours, void string
	turn             sync.Mutex
}

func main() {
	if err := run(transports.Self()); err != nil {
		log.Fatal(err)
	}
}

func run(self conformance.Adapter) error {
	asked, settingsErr := settings.Read()
	input, inputErr := os.ReadFile("bench/out/inputs/typical.v3")
	files, filesErr := transport.ReadAll(flowfile.NewBytesReader(input, flowfile.V3).All())
	clients, clientsErr := interop.SDKs(cache, "python-mypyc", "java", "dotnet")
	folder, folderErr := os.MkdirTemp("", "bench")
	defer os.RemoveAll(folder)
	if err := errors.Join(settingsErr, inputErr, filesErr, clientsErr, folderErr); err != nil {
		return err
	}
	// A JVM counts its CPU time in steps of 10 ms, so an iteration must be much longer than in other suites.
	b := &bench{Settings: asked, files: files, batches: max(1, asked.Milliseconds/2)}
	if !b.wanted("http") && !b.wanted("raw") {
		return nil
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var err error
	if b.ours, err = serve(ctx, filepath.Join(folder, "out.pkg")); err != nil {
		return err
	}
	if b.void, err = serve(ctx, os.DevNull); err != nil {
		return err
	}
	server, err := nifi.Start(nifi.Options{FullSpeed: true})
	if err != nil {
		return err
	}
	defer func() { _ = server.Stop() }()
	flow := server.NewFlow()
	drop := flow.Processor("org.apache.nifi.processors.attributes.UpdateAttribute", nil,
		nifi.Object{"autoTerminatedRelationships": []string{"success"}, "runDurationMillis": 25})
	flow.Connect(flow.InputPort(port), drop, nifi.Object{"backPressureObjectThreshold": 0, "backPressureDataSizeThreshold": "1 TB"})
	b.nifi = server.URL

	err = errors.Join(flow.Run(), play(ctx, b.warmServers, self))
	for forks := b.Forks; forks > 0 && err == nil; forks-- {
		err = play(ctx, b.measure, append(clients, self, interop.Official(cache))...)
	}
	return err
}

func serve(ctx context.Context, output string) (url string, _ error) {
	server := exec.CommandContext(ctx, "build/ffgen", "serve", "--listen", "127.0.0.1:0", "--port", port, "-o", output)
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	messages, err := server.StderrPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		return "", err
	}
	first, _ := bufio.NewReader(messages).ReadString('\n')
	if url = regexp.MustCompile(`http://[^/]+`).FindString(first); url == "" {
		return "", errors.New(first)
	}
	return url, nil
}

func play(ctx context.Context, scenario func(*transports.Driver), clients ...conformance.Adapter) error {
	only := transports.Case("send", scenario)
	only.OneMode = true
	report := conformance.Run(ctx, conformance.Options{
		Adapters: clients, Suites: []conformance.Suite{{Name: "bench", Cases: []conformance.Case{only}}}, Timeout: 10 * time.Minute})
	if err := report.Err(); err != nil {
		return errors.Join(err, report.Print(os.Stderr))
	}
	return nil
}

func (b *bench) wanted(kind string) bool {
	return b.Wants("s2s-"+kind+"-cpu", "typical") || b.Wants("s2s-"+kind+"-send", "typical") || b.Wants("s2s-"+kind+"-serve", "typical")
}

// flood returns the nanoseconds for a record, on the clock and of the client's CPU.
func (b *bench) flood(d *transports.Driver, url, kind string, batches int) (elapsed, cpu float64) {
	b.turn.Lock()
	defer b.turn.Unlock()
	options := transports.Options{"url": url, "port": port}
	if kind == "raw" {
		options["raw"] = "true"
	}
	d.Open("s2s", options)
	d.Flood(perBatch, 1, b.files) // finds the port and connects
	passed, used := d.Flood(perBatch, batches, b.files)
	records := float64(batches * perBatch)
	return float64(passed) / records, float64(used) / records
}

func (b *bench) warmServers(d *transports.Driver) {
	for _, kind := range []string{"http", "raw"} {
		b.flood(d, b.ours, kind, 1)
		b.flood(d, b.nifi, kind, 5*b.batches)
	}
}

func (b *bench) measure(d *transports.Driver) {
	language, official := strings.TrimSuffix(d.Session.Name, "-mypyc"), d.Session.Role != conformance.SDK && d.Session.Name != "go"
	for _, kind := range []string{"http", "raw"} {
		if !b.wanted(kind) || kind == "raw" && language != "go" && !official {
			continue
		}
		sample := func(language, work, subject string, nanoseconds float64) {
			fmt.Printf("%s\ts2s-%s-%s\ttypical\t%s\t%.1f\n", language, kind, work, subject, nanoseconds)
		}
		b.flood(d, b.void, kind, 15*b.batches)
		for range iterations {
			elapsed, cpu := b.flood(d, b.nifi, kind, b.batches)
			if !official {
				sample(language, "send", "ours", elapsed)
				sample(language, "cpu", "ours", cpu)
				continue
			}
			sample("java", "send", "nifi-client", elapsed)
			sample("java", "cpu", "nifi-client", cpu)
			sample("cli", "serve", "nifi", elapsed)
			elapsed, _ = b.flood(d, b.ours, kind, b.batches)
			sample("cli", "serve", "ours", elapsed)
		}
	}
}
