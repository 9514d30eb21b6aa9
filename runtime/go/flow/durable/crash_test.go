package durable

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

const victimVariable = "DURABLE_TEST_VICTIM"

// TestVictim is the process that TestKills kills. It also ends if its parent does.
func TestVictim(t *testing.T) {
	path := os.Getenv(victimVariable)
	if path == "" {
		t.Skip("runs only under TestKills")
	}
	fmt.Println(0)
	_, f := openLedger(t, path, Options{ProvenanceBytes: 1 << 20}, func(issued int) { fmt.Println(issued) })
	must(t, f.Start())
	_, _ = os.Stdin.Read(make([]byte, 1))
}

// A seed picks how many commits each victim makes and how soon it then dies. One in five dies while it recovers.
func TestKills(t *testing.T) {
	t.Parallel()
	path, acknowledged := t.TempDir(), 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		victim := exec.Command(os.Args[0], "-test.run=^TestVictim$")
		victim.Env = append(os.Environ(), victimVariable+"="+path)
		_, err := victim.StdinPipe()
		must(t, err)
		out, err := victim.StdoutPipe()
		must(t, err)
		must(t, victim.Start())
		lines := bufio.NewScanner(out)
		for left := max(random.IntN(25)-4, 0); lines.Scan(); left-- {
			acknowledged = max(acknowledged, number(lines.Text()))
			if left == 0 {
				time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
				must(t, victim.Process.Kill())
			}
		}
		if err := victim.Wait(); victim.ProcessState.Exited() && victim.ProcessState.ExitCode() != 1 {
			t.Fatalf("seed %d: the victim ended by itself: %v", seed, err)
		}
		if seed%4 == 3 {
			s, f := openLedger(t, path, Options{}, nil)
			audit(t, s, f, acknowledged)
			must(t, s.Close())
		}
	}
	if acknowledged < 2000 {
		t.Errorf("only %d FlowFiles were issued", acknowledged)
	}
}

// A power cut also loses what was written and not synced. Each comes just before a seeded write to the disk.
func TestPowerCuts(t *testing.T) {
	t.Parallel()
	disk, acknowledged := vfs.NewCrashableMem(), 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		var writes, issued atomic.Int64
		writes.Store(1 + random.Int64N(250))
		before, cut := disk, make(chan struct{})
		watched := errorfs.Wrap(before, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if op.Kind.ReadOrWrite() == errorfs.OpIsWrite && writes.Add(-1) == 0 {
				acknowledged = max(acknowledged, int(issued.Load()))
				disk = before.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: random.IntN(3) * 50, RNG: random})
				close(cut)
			}
			return nil
		}))
		s, f := openLedger(t, "data", Options{fs: watched, ProvenanceBytes: 64 << 10}, func(n int) { issued.Store(int64(n)) })
		must(t, f.Start())
		<-cut
		must(t, errors.Join(f.Stop(context.Background()), s.Close()))

		s, f = openLedger(t, "data", Options{fs: disk.CrashClone(vfs.CrashCloneCfg{})}, nil)
		audit(t, s, f, acknowledged)
		must(t, s.Close())
	}
}

// When another program takes the last of the space, writes fail with no warning.
func TestWritesThatFail(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		var writes, issued atomic.Int64
		writes.Store(rand.New(rand.NewPCG(seed, 3)).Int64N(400))
		disk := vfs.NewCrashableMem()
		var armed atomic.Bool
		full := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if armed.Load() && op.Kind.ReadOrWrite() == errorfs.OpIsWrite && writes.Add(-1) < 0 {
				return syscall.ENOSPC
			}
			return nil
		}))
		s, f := openLedger(t, "data", Options{fs: full}, func(n int) { issued.Store(int64(n)) })
		armed.Store(true)
		must(t, f.Start())
		flowtest.Eventually(t, "the disk to fill", func() bool { return writes.Load() < 0 })
		if err := errors.Join(f.Stop(context.Background()), s.Close()); !errors.Is(err, store.ErrFailed) {
			t.Fatalf("seed %d: the store ended with %v", seed, err)
		}
		s, f = openLedger(t, "data", Options{fs: disk.CrashClone(vfs.CrashCloneCfg{})}, nil)
		audit(t, s, f, int(issued.Load()))
		must(t, s.Close())
	}
}

// Pebble changes to a new log when its memory table is full, and when the store closes.
func TestEachStepOfAChangeOfLogsMayFail(t *testing.T) {
	for _, failing := range []errorfs.OpKind{errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpFileSyncData} {
		for _, sends := range []int{0, 100} {
			var armed atomic.Bool
			disk := vfs.NewMem()
			disk.TestingSetDiskUsage(vfs.DiskUsage{TotalBytes: 32 << 20, AvailBytes: 32 << 20})
			r := newRig(t, "data", Options{NoSync: true, fs: errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
				if armed.Load() && op.Kind == failing && strings.HasSuffix(op.Path, ".log") {
					return syscall.EIO
				}
				return nil
			}))})
			must(t, r.send("first"))
			armed.Store(true)
			var err error
			for i := 0; i < sends && err == nil; i++ {
				err = r.send(strings.Repeat("x", smallContent))
			}
			if err = errors.Join(err, r.store.Close()); !errors.Is(err, store.ErrFailed) {
				t.Errorf("operation %d, after %d sends: %v", failing, sends, err)
			}
		}
	}
}

func TestANearlyFullDiskRefusesSourcesAndDrains(t *testing.T) {
	disk := vfs.NewMem()
	room := vfs.DiskUsage{TotalBytes: 1 << 30, AvailBytes: 1 << 29}
	disk.TestingSetDiskUsage(room)
	r := newRig(t, "data", Options{fs: disk})
	must(t, r.send("kept", large))
	disk.TestingSetDiskUsage(vfs.DiskUsage{TotalBytes: 1 << 30, AvailBytes: 1 << 20})
	for _, content := range []string{"refused", large} {
		same(t, true, errors.Is(r.send(content), store.ErrFull))
	}
	same(t, []string{"kept", large}, r.contents("work"))
	must(t, r.run("work", drop(2)))
	disk.TestingSetDiskUsage(room)
	must(t, r.send("later"))
	same(t, []string{"later"}, r.contents("work"))
}
