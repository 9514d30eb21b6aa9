package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// gcPercent lets a small heap double between collections, as Go does. A large one is mostly the index
// of long queues, which makes no garbage, so it gets less room.
func gcPercent(live uint64) int {
	const room, least = 24 << 20, 35
	return int(min(max(100*room/max(live, 1), least), 100))
}

// paceCollector applies gcPercent after each collection, unless the user has set GOGC.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
		paceCollector()
	}, struct{}{})
}
