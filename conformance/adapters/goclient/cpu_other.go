//go:build !unix

package goclient

import "time"

// cpuTime is not measured here, where the benchmarks cannot run.
func cpuTime() time.Duration { return 0 }
