package main

import "testing"

func TestOnlyALargeHeapGetsLessRoom(t *testing.T) {
	for live, want := range map[uint64]int{0: 100, 24 << 20: 100, 48 << 20: 50, 1 << 40: 35} {
		if got := gcPercent(live); got != want {
			t.Errorf("%d live bytes give %d%%, want %d%%", live, got, want)
		}
	}
}
