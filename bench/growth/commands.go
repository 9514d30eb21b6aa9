package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// flatMiB is how much more memory ten times the input may take. It allows for the garbage collector's slack.
const flatMiB = 8

// A command is one use of ffgen. In its arguments, PACKAGE and FILES stand for the input,
// OUT for a place that does not exist yet, and URL for an `ffgen serve`.
type command struct {
	work, arguments string
	records         int // the usual number, which is lower where each is a file
}

var uses = []command{
	{"pack", "pack FILES", 500},
	{"unpack", "unpack -C OUT PACKAGE", 500},
	{"ls", "ls PACKAGE", 10_000},
	{"convert-v1", "convert --to v1 PACKAGE", 10_000},
	{"convert-jsonl", "convert --to jsonl PACKAGE", 10_000},
	{"send-listenhttp", "send URL --from v3 PACKAGE", 10_000},
	{"send-s2s", "send URL --port in --from v3 PACKAGE", 10_000},
}

func commands() {
	figures := "work\tsize\tusual_mib\ttenfold_mib\tflat\n"
	for _, use := range uses {
		for _, r := range []row{{"cli", use.work, records, use.records}, {"cli", use.work, attributes, 2000}, {"cli", use.work, content, 8 << 10}} {
			var client, server []float64
			r.compare(func(size int) job {
				places := writeInput(r.dimension, size, strings.Contains(use.arguments, "FILES"))
				use.run(places, func(process, peer *exec.Cmd) error {
					most, err := peakUntilExit(process)
					if client = append(client, most); peer != nil {
						server = append(server, peak(peer))
					}
					return err
				})
				return func() (took time.Duration) {
					use.run(places, func(process, _ *exec.Cmd) (err error) {
						took = timed(func() { err = process.Run() })
						return err
					})
					return took
				}
			})
			// A record's attributes are held in memory.
			if r.dimension != attributes {
				figures += figure(r.work, r.dimension, client) + figure(strings.Replace(r.work, "send", "serve", 1), r.dimension, server)
			}
		}
	}
	check(os.WriteFile(*memory, []byte(figures), 0o666))
	fmt.Fprint(os.Stderr, figures)
}

func figure(work, dimension string, peaks []float64) string {
	if len(peaks) == 0 {
		return ""
	}
	return fmt.Sprintf("%s\t%s\t%.1f\t%.1f\t%t\n", work, dimension, peaks[0], peaks[1], peaks[1]-peaks[0] < flatMiB)
}

// writeInput returns the paths of a package and, if asked, of its records as files. Both are made once.
func writeInput(dimension string, size int, asFiles bool) map[string]string {
	base := filepath.Join(*scratch, fmt.Sprint(dimension, size))
	places := map[string]string{"PACKAGE": base + ".pkg", "FILES": base, "OUT": filepath.Join(*scratch, "out")}
	if _, err := os.Stat(places["PACKAGE"]); err != nil {
		check(os.WriteFile(places["PACKAGE"], pack(nil, flowfile.V3, input(dimension, size)), 0o666))
	}
	if asFiles {
		check(exec.Command(*ffgen, "unpack", "--attributes", "-C", base, places["PACKAGE"]).Run())
	}
	return places
}

// run hands over the command, not yet started, and its server if it has one.
func (c command) run(places map[string]string, use func(process, server *exec.Cmd) error) {
	check(os.RemoveAll(places["OUT"]))
	var server *exec.Cmd
	if strings.Contains(c.arguments, "URL") {
		server = exec.Command(*ffgen, "serve", "--listen", "127.0.0.1:0", "--port", "in", "-o", places["OUT"])
		messages := bufio.NewReader(must(server.StderrPipe()))
		check(server.Start())
		defer func() { _, _ = server.Process.Kill(), server.Wait() }()
		places["URL"] = regexp.MustCompile(`http://[^/]+`).FindString(must(messages.ReadString('\n')))
		go func() { _, _ = io.Copy(io.Discard, messages) }()
	}
	process := exec.Command(*ffgen)
	for argument := range strings.FieldsSeq(c.arguments) {
		process.Args = append(process.Args, cmp.Or(places[argument], argument))
	}
	var said strings.Builder
	process.Stderr = &said
	if err := use(process, server); err != nil {
		check(fmt.Errorf("%s: %w\n%s", process, err, &said))
	}
}

// peakUntilExit polls, since the peak that the kernel reports at the exit includes that of the parent.
func peakUntilExit(process *exec.Cmd) (most float64, _ error) {
	check(process.Start())
	for now := peak(process); now > 0; now = peak(process) {
		most = now
		time.Sleep(time.Millisecond / 4)
	}
	return most, process.Wait()
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peak is the most MiB that a process has had resident, or 0 once it has exited.
func peak(process *exec.Cmd) float64 {
	match := peakLine.FindSubmatch(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid))))
	if match == nil {
		return 0
	}
	return must(strconv.ParseFloat(string(match[1]), 64)) / 1024
}
