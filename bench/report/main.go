// Command report compares the samples in out/ as targets/ says. It writes out/ratios.tsv, and out/details.tsv
// with the spread and the allocations of every subject, and prints the ratios.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"text/tabwriter"
)

// A row compares our time with one peer's.
type row struct {
	subject
	peer         string
	baseline     bool // the peer is in another language, or written by us
	ours, theirs *measurement
	target       float64
}

func (r row) ratio() float64 { return r.theirs.median() / r.ours.median() }

func (r row) missed() bool { return r.ratio() < r.target }

func (r row) label() string {
	if r.baseline {
		return strings.TrimSuffix(r.peer, "-baseline") + " (baseline)"
	}
	return r.peer
}

var toManual = flag.Bool("publish", false, "also write the tables and the chart of docs/performance.md")

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	all, err := readSamples(os.DirFS("."))
	if err != nil {
		return err
	}
	comparisons, err := readComparisons(os.DirFS("."))
	if err != nil {
		return err
	}
	rows := compare(all, comparisons)
	if err := os.WriteFile("out/ratios.tsv", []byte(ratios(rows)), 0o644); err != nil {
		return err
	}
	if err := os.WriteFile("out/details.tsv", []byte(details(all)), 0o644); err != nil {
		return err
	}
	if *toManual {
		return publish(rows)
	}
	return show(os.Stdout, rows)
}

// compare leaves out a comparison whose peer was not timed in this run.
func compare(all samples, comparisons []comparison) (rows []row) {
	for _, s := range all.order {
		for _, c := range comparisons {
			if s.name != "ours" || s.iface != c.iface || !c.work.MatchString(s.work) || !c.size.MatchString(s.size) {
				continue
			}
			peer := subject{s.iface, s.work, s.size, c.peer}
			if iface, name, ok := strings.Cut(c.peer, "/"); ok {
				peer.iface, peer.name = iface, name
			}
			if theirs := all.of[peer]; theirs != nil {
				baseline := peer.iface != s.iface || strings.HasSuffix(c.peer, "-baseline")
				rows = append(rows, row{s, c.peer, baseline, all.of[s], theirs, c.target})
			}
		}
	}
	return rows
}

func ratios(rows []row) string {
	var b strings.Builder
	b.WriteString("interface\twork\tsize\tours_ns\tpeer\tpeer_ns\tratio\ttarget\n")
	for _, r := range rows {
		fmt.Fprintf(&b, "%s\t%s\t%s\t%.1f\t%s\t%.1f\t%.2f\t%g\n", r.iface, r.work, r.size, r.ours.median(), r.label(), r.theirs.median(), r.ratio(), r.target)
	}
	return b.String()
}

func details(all samples) string {
	var b strings.Builder
	b.WriteString("interface\twork\tsize\tsubject\tmedian_ns\tspread\tsamples\tbytes\tallocations\n")
	for _, s := range all.order {
		m := all.of[s]
		fmt.Fprintf(&b, "%s\t%s\t%s\t%s\t%.1f\t%.3f\t%d\t%s\t%s\n", s.iface, s.work, s.size, s.name, m.median(), m.spread(), len(m.times), m.bytes, m.allocCount)
	}
	return b.String()
}

func show(out io.Writer, rows []row) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	missed := 0
	for i, line := range strings.Split(strings.TrimSpace(ratios(rows)), "\n") {
		if i > 0 && rows[i-1].missed() {
			line += "\tMISSED"
			missed++
		}
		fmt.Fprintln(table, line)
	}
	fmt.Fprintf(table, "\n%d rows, of which %d miss their target\n", len(rows), missed)
	return table.Flush()
}
