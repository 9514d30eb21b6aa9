// Package settings reads what `make bench` passes to each suite.
package settings

import (
	"errors"
	"os"
	"regexp"
	"strconv"
)

// Settings holds BENCH_FORKS, BENCH_MS and BENCH_FILTER.
type Settings struct {
	Forks, Milliseconds int
	Filter              *regexp.Regexp
}

// Read takes the settings from the environment.
func Read() (Settings, error) {
	forks, forksErr := strconv.Atoi(os.Getenv("BENCH_FORKS"))
	ms, msErr := strconv.Atoi(os.Getenv("BENCH_MS"))
	filter, err := regexp.Compile(os.Getenv("BENCH_FILTER"))
	return Settings{forks, ms, filter}, errors.Join(forksErr, msErr, err)
}

// Wants reports whether a row is to be timed.
func (s Settings) Wants(work, size string) bool { return s.Filter.MatchString(work + "/" + size) }
