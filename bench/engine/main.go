// Engine times one flow in ffrun and in a real NiFi, and measures ffrun's start-up and memory.
//
// Usage: engine FFRUN SAMPLES
//
// It prints the figures that are not times, and writes them beside SAMPLES. It needs Linux, and scripts/isolated.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/ffgen/ffgen/bench/settings"
)

const (
	work       = "generate-update-route"
	iterations = 3
)

// The flow of both sides: 1 KiB in batches of 1,000, one expression, one rule, and one task each.
const (
	updated   = "${filename:toUpper()}"
	condition = "${label:isEmpty():not()}"
)

type suite struct {
	settings.Settings
	ffrun            string
	samples, figures io.Writer
	// window is one iteration, which must span many commits and, in NiFi, many updates of its counters.
	window time.Duration
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: engine FFRUN SAMPLES")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ffrun, path string) error {
	asked, err := settings.Read()
	if err != nil {
		return err
	}
	var samples, figures strings.Builder
	s := &suite{asked, ffrun, &samples, io.MultiWriter(&figures, os.Stdout), time.Duration(25*asked.Milliseconds) * time.Millisecond}
	fmt.Fprintln(s.figures, "figure\tvalue\tunit\ttarget\tmet")
	for range s.Forks {
		for _, step := range []func() error{s.oursDurable, s.oursInMemory, s.nifi, s.start} {
			if err := step(); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(s.idle(), s.million()); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(path, []byte(samples.String()), 0o666),
		os.WriteFile(strings.TrimSuffix(path, ".samples")+"-figures.tsv", []byte(figures.String()), 0o666),
	)
}

func (s *suite) sample(work, size, subject string, ns float64) {
	fmt.Fprintf(s.samples, "engine\t%s\t%s\t%s\t%.1f\n", work, size, subject, ns)
}

// figure reports a value that should be below its target, if it has one.
func (s *suite) figure(name string, value float64, unit string, target float64) {
	fmt.Fprintf(s.figures, "%s\t%.1f\t%s\t%g\t%t\n", name, value, unit, target, target == 0 || value < target)
}

// rate reads a counter of FlowFiles over some windows, and returns the nanoseconds for one FlowFile in each.
func (s *suite) rate(warmUp time.Duration, count func() (float64, error)) (each []float64, _ error) {
	time.Sleep(warmUp)
	for range iterations {
		before, err := count()
		if err != nil {
			return nil, err
		}
		began, after := time.Now(), before
		for pause := s.window; after == before; pause = 100 * time.Millisecond {
			if time.Sleep(pause); time.Since(began) > s.window+time.Minute {
				return nil, errors.New("the flow has stalled")
			}
			if after, err = count(); err != nil {
				return nil, err
			}
		}
		each = append(each, float64(time.Since(began))/(after-before))
	}
	return each, nil
}
