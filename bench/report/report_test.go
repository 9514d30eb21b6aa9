package main

import (
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestRatiosUseMediansAndLabelBaselines(t *testing.T) {
	dir := fstest.MapFS{
		"out/a.samples": {Data: []byte("go\tpack\ttiny\tours\t10\ngo\tpack\ttiny\tours\t900\ngo\tpack\ttiny\tours\t20\t0\t0\n" +
			"go\tpack\ttiny\tapache\t50\ngo\tunpack\ttiny\tours\t1\n")},
		"out/b.samples": {Data: []byte("java\tpack\ttiny\tnifi\t30\n")},
		"targets/a.tsv": {Data: []byte("# comment\ngo\tpack\t.*\tapache\t4\ngo\tpack\ttiny\tjava/nifi\t2\ngo\tpack\ttiny\tabsent\t2\n")},
	}
	all, err := readSamples(dir)
	if err != nil {
		t.Fatal(err)
	}
	comparisons, err := readComparisons(dir)
	if err != nil {
		t.Fatal(err)
	}
	want := "interface\twork\tsize\tours_ns\tpeer\tpeer_ns\tratio\ttarget\n" +
		"go\tpack\ttiny\t20.0\tapache\t50.0\t2.50\t4\n" +
		"go\tpack\ttiny\t20.0\tjava/nifi (baseline)\t30.0\t1.50\t2\n"
	if diff := cmp.Diff(want, ratios(compare(all, comparisons))); diff != "" {
		t.Error(diff)
	}
}
