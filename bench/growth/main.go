// Growth does each job at its usual size and at ten times that, and prints the time for one unit of each as
// samples: `ours` for the large job, and `tenth-baseline` for the usual one. Peak memory goes to a file. It needs Linux.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/ffgen/ffgen/bench/settings"
)

var (
	ffgen   = flag.String("ffgen", "", "the binary to measure")
	sdks    = flag.String("sdks", "python-mypyc java dotnet", "the adapters to time")
	scratch = flag.String("scratch", "", "a directory to create, fill and remove")
	memory  = flag.String("memory", "", "the file for the peak memory of the commands")

	wanted = must(settings.Read())
)

const (
	factor     = 10
	iterations = 3
)

func main() {
	flag.Parse()
	for _, part := range []func(){codecs, commands, engine, otherSDKs} {
		check(os.RemoveAll(*scratch))
		check(os.MkdirAll(*scratch, 0o777))
		part()
	}
	check(os.RemoveAll(*scratch))
}

func check(err error) {
	if err != nil {
		log.Panic(err) // so that servers are stopped
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// A job does its work once, and returns the time of the part that counts.
type job func() time.Duration

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// A row is one kind of work, and the dimension in which it grows.
type row struct {
	iface, work string
	dimension   string
	usual       int
}

func (r row) wanted() bool { return wanted.Wants("grow-"+r.work, r.dimension) }

// compare lets the two sizes take turns. The first iteration warms up.
func (r row) compare(prepare func(size int) job) {
	if !r.wanted() {
		return
	}
	usual, large := prepare(r.usual), prepare(factor*r.usual)
	for i := range 1 + wanted.Forks*iterations {
		tenth, ours := mean(usual)/float64(r.usual), mean(large)/float64(factor*r.usual)
		if i > 0 {
			r.sample("tenth-baseline", tenth)
			r.sample("ours", ours)
		}
	}
}

// mean repeats a job for a quarter of BENCH_MS, so that a short one pays for its share of garbage collection.
func mean(do job) float64 {
	runtime.GC()
	var total, runs float64
	for start := time.Now(); runs == 0 || 4*time.Since(start).Milliseconds() < int64(wanted.Milliseconds); runs++ {
		total += float64(do())
	}
	return total / runs
}

func (r row) sample(subject string, nanoseconds float64) {
	fmt.Printf("%s\tgrow-%s\t%s\t%s\t%.1f\n", r.iface, r.work, r.dimension, subject, nanoseconds)
}
