package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A subject is one implementation doing one job.
type subject struct{ iface, work, size, name string }

// A measurement is all the samples of a subject.
type measurement struct {
	times             []float64
	bytes, allocCount string // of the last sample; empty where the language does not count them
}

func (m *measurement) median() float64 {
	sorted := slices.Sorted(slices.Values(m.times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// spread is half the range of the samples, as a share of their median.
func (m *measurement) spread() float64 {
	return (slices.Max(m.times) - slices.Min(m.times)) / 2 / m.median()
}

// samples keeps its subjects in the order in which they were measured.
type samples struct {
	order []subject
	of    map[subject]*measurement
}

func readSamples(dir fs.FS) (samples, error) {
	all := samples{of: map[subject]*measurement{}}
	err := eachLine(dir, "out/*.samples", func(cells []string) error {
		s := subject{cells[0], cells[1], cells[2], cells[3]}
		if all.of[s] == nil {
			all.of[s], all.order = new(measurement), append(all.order, s)
		}
		m, optional := all.of[s], append(cells[5:], "", "")
		time, err := strconv.ParseFloat(cells[4], 64)
		m.times, m.bytes, m.allocCount = append(m.times, time), optional[0], optional[1]
		return err
	})
	return all, err
}

// A comparison names the peer and the target of the subjects that it matches.
type comparison struct {
	iface      string
	work, size *regexp.Regexp
	peer       string
	target     float64
}

func readComparisons(dir fs.FS) (all []comparison, err error) {
	err = eachLine(dir, "targets/*.tsv", func(cells []string) (err error) {
		c := comparison{iface: cells[0], peer: cells[3]}
		if c.work, err = regexp.Compile("^(?:" + cells[1] + ")$"); err != nil {
			return err
		}
		if c.size, err = regexp.Compile("^(?:" + cells[2] + ")$"); err != nil {
			return err
		}
		c.target, err = strconv.ParseFloat(cells[4], 64)
		all = append(all, c)
		return err
	})
	return all, err
}

// eachLine passes on the cells of each line that is not blank or a comment. There are five or more.
func eachLine(dir fs.FS, pattern string, use func(cells []string) error) error {
	files, err := fs.Glob(dir, pattern)
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := fs.ReadFile(dir, file)
		if err != nil {
			return err
		}
		for i, line := range strings.Split(string(text), "\n") {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			cells := strings.Split(line, "\t")
			if len(cells) < 5 {
				return fmt.Errorf("%s:%d: fewer than five columns", file, i+1)
			} else if err := use(cells); err != nil {
				return fmt.Errorf("%s:%d: %w", file, i+1, err)
			}
		}
	}
	return nil
}
