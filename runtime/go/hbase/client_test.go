package hbase_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ffgen/ffgen/runtime/go/hbase"
	"github.com/ffgen/ffgen/runtime/go/hbase/hbasetest"
)

func open(t testing.TB, options hbase.Options) (*hbase.Client, *hbasetest.Memory) {
	memory := &hbasetest.Memory{}
	memory.CreateTable("t", "f", "g")
	options.Backend = memory
	client, err := hbase.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close(context.Background()) })
	return client, memory
}

func put(row string, size int) hbase.Call {
	return hbase.Call{Table: "t", Row: []byte(row), Family: "f", Columns: []hbase.Column{{Value: make([]byte, size)}}}
}

// slow makes each call take d, and counts those that were applied.
func slow(memory *hbasetest.Memory, d time.Duration) *atomic.Int32 {
	var applied atomic.Int32
	memory.Intercept(func(_ *hbase.Call, apply func() error) error {
		time.Sleep(d)
		applied.Add(1)
		return apply()
	})
	return &applied
}

func TestMemoryPassesTheSuite(t *testing.T) {
	client, _ := open(t, hbase.Options{})
	hbasetest.Run(t, client, "t")
}

func TestOnlyABusyClientBuffers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, memory := open(t, hbase.Options{FlushInterval: time.Second})
		start := time.Now()
		sentAt := map[string]time.Duration{}
		memory.Intercept(func(call *hbase.Call, apply func() error) error {
			if sentAt[string(call.Row)] = time.Since(start); string(call.Row) == "lone" {
				time.Sleep(10 * time.Second)
			}
			return apply()
		})
		urgent := put("urgent", 1)
		urgent.Unbuffered = true
		for _, call := range []hbase.Call{put("lone", 1), urgent, put("buffered", 1)} {
			client.Submit(t.Context(), call)
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		if len(sentAt) != 3 || sentAt["lone"] != 0 || sentAt["urgent"] != 0 || sentAt["buffered"] != time.Second {
			t.Error(sentAt)
		}
	})
}

func TestBoundsHoldCallersBack(t *testing.T) {
	for _, options := range []hbase.Options{{MaxCalls: 3}, {MaxBytes: 3500}} {
		synctest.Test(t, func(t *testing.T) {
			client, memory := open(t, options)
			slow(memory, time.Second)
			impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			for i := range 4 {
				future := client.Submit(impatient, put(strconv.Itoa(i), 1000))
				if i < 3 && impatient.Err() != nil {
					t.Fatal("held back below the bound")
				} else if i == 3 {
					if _, err := future.Wait(t.Context()); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, hbase.ErrUnknown) {
						t.Fatal(err)
					}
				}
			}
			if _, err := client.Do(t.Context(), put("patient", 1000)); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestDeadlineSaysWhetherAWriteMayHaveLanded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, memory := open(t, hbase.Options{Timeout: time.Second})
		applied := slow(memory, time.Minute)
		start := time.Now()
		first, second := client.Submit(t.Context(), put("r", 1)), client.Submit(t.Context(), put("r", 2))
		_, sent := first.Wait(t.Context())
		_, unsent := second.Wait(t.Context())
		if !errors.Is(sent, hbase.ErrUnknown) || !errors.Is(unsent, hbase.ErrTimeout) || errors.Is(unsent, hbase.ErrUnknown) || time.Since(start) != time.Second {
			t.Errorf("after %v: %v; %v", time.Since(start), sent, unsent)
		}
		if time.Sleep(time.Hour); applied.Load() != 1 {
			t.Errorf("%d were applied", applied.Load())
		}
	})
}

func TestCloseDrains(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, memory := open(t, hbase.Options{FlushInterval: time.Hour})
		applied := slow(memory, time.Millisecond)
		for i := range 100 {
			client.Submit(t.Context(), put(strconv.Itoa(i%7), 1))
		}
		if err := client.Close(t.Context()); err != nil || applied.Load() != 100 {
			t.Fatal(applied.Load(), err)
		}
		if _, err := client.Do(t.Context(), put("late", 1)); !errors.Is(err, hbase.ErrClosed) {
			t.Fatal(err)
		}
	})
}

func TestSharedClientLastsUntilTheLastRelease(t *testing.T) {
	_, memory := open(t, hbase.Options{})
	first, releaseFirst, _ := hbase.Shared("main", hbase.Options{Backend: memory})
	second, releaseSecond, _ := hbase.Shared("main", hbase.Options{})
	if _, _, err := hbase.Shared("main", hbase.Options{Backend: memory, MaxCalls: 1}); err == nil || first != second {
		t.Fatal("a cluster has two clients")
	}
	_, err := second.Do(t.Context(), put("r", 1))
	err = errors.Join(err, releaseFirst(t.Context()), releaseFirst(t.Context()))
	_, still := second.Do(t.Context(), put("r", 1))
	if err = errors.Join(err, still, releaseSecond(t.Context())); err != nil {
		t.Fatal(err)
	}
	if _, err := second.Do(t.Context(), put("r", 1)); !errors.Is(err, hbase.ErrClosed) {
		t.Fatal(err)
	}
}

// inQuarters answers each batch as four regions would, one after another.
type inQuarters struct {
	hbase.Backend
	batches atomic.Int32
}

func (b *inQuarters) Execute(ops []*hbase.Op, done func([]*hbase.Op)) {
	b.batches.Add(1)
	for region := range slices.Chunk(ops, (len(ops)+3)/4) {
		time.Sleep(time.Millisecond)
		b.Backend.Execute(region, done)
	}
}

func TestBatchesStayLargeAtTheBound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := &hbasetest.Memory{}
		memory.CreateTable("t", "f")
		backend := &inQuarters{Backend: memory}
		client, err := hbase.Open(hbase.Options{Backend: backend, MaxCalls: 200})
		if err != nil {
			t.Fatal(err)
		}
		for row := range 10000 {
			client.Submit(t.Context(), put(strconv.Itoa(row), 1))
		}
		if err := client.Close(t.Context()); err != nil || backend.batches.Load() > 150 {
			t.Errorf("%d batches, %v", backend.batches.Load(), err)
		}
	})
}
