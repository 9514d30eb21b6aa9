package flow_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

// These tests run on synctest's clock, which moves only while every goroutine sleeps.

func pause(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// timed records the seconds at which a processor had work.
func timed(seconds *[]float64, handle flow.Each) flow.Each {
	begin := time.Now()
	return func(s *flow.Session, f *flow.FlowFile) error {
		*seconds = append(*seconds, time.Since(begin).Seconds())
		return handle(s, f)
	}
}

func TestArrivalWakesAndNothingPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var triggers atomic.Int64
		f := start(t, chain(flow.Func(func(ctx context.Context, s *flow.Session) error {
			triggers.Add(1)
			return pass.Trigger(ctx, s)
		})))
		pause(time.Hour)
		send(t, f, "a")
		synctest.Wait()
		expect(t, f, flow.Success, "a")
		pause(time.Hour)
		same(t, 1, triggers.Load())
	})
}

func TestSchedules(t *testing.T) {
	for name, c := range map[string]struct {
		set  func(*flow.Node)
		want []float64
	}{
		"timer": {func(n *flow.Node) { n.Period = 7 * time.Second }, []float64{0, 7, 14}},
		"cron":  {func(n *flow.Node) { n.Cron = "5/20 * * * * ?" }, []float64{5, 25, 45}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var seconds []float64
				d := chain(timed(&seconds, pass))
				c.set(d.Node("work"))
				send(t, start(t, d), "a", "b", "c")
				pause(time.Hour)
				same(t, c.want, seconds)
			})
		})
	}
}

func TestASourceThatIdlesOrFailsYields(t *testing.T) {
	for _, result := range []error{nil, errors.New("broken")} {
		synctest.Test(t, func(t *testing.T) {
			var triggers atomic.Int64
			var d flow.Definition
			d.Add("source", trigger(func(*flow.Session) error { triggers.Add(1); return result }), nil, flow.Success, flow.Failure)
			start(t, &d)
			pause(9500 * time.Millisecond)
			same(t, 10, triggers.Load())
		})
	}
}

func TestPenaltyDelaysOneAndYieldDelaysAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seconds []float64
		f := start(t, chain(timed(&seconds, func(s *flow.Session, f *flow.FlowFile) error {
			if f.Value("n") == "yield" {
				s.Yield(0)
			} else if len(seconds) == 1 {
				panic("the first attempt")
			}
			return pass(s, f)
		})))
		for _, n := range []string{"penalty", "yield", "next"} {
			send(t, f, n)
			synctest.Wait()
		}
		pause(time.Hour)
		same(t, []float64{0, 0, 1, 30}, seconds)
		expect(t, f, flow.Success, "yield", "next", "penalty")
	})
}

func TestRetryRestoresTheInputAndBacksOff(t *testing.T) {
	for yield, want := range map[bool][]float64{false: {0, 30, 90, 190, 290}, true: {0, 1, 3, 7, 15}} {
		synctest.Test(t, func(t *testing.T) {
			var seconds []float64
			var counts []string
			d := chain(timed(&seconds, func(s *flow.Session, f *flow.FlowFile) error {
				counts = append(counts, f.Value("retryCount.work"))
				f.Set("marks", f.Value("marks")+"x")
				s.Transfer(s.Clone(f), flow.Failure)
				return pass(s, f)
			}))
			d.Node("work").Retry = flow.Retry{Relationships: []string{flow.Failure}, Count: 4, MaxBackoff: 100 * time.Second, YieldProcessor: yield}
			f := start(t, d)
			send(t, f, "a")
			pause(time.Hour)
			same(t, want, seconds)
			same(t, []string{"", "1", "2", "3", "4"}, counts)
			for _, queue := range []string{flow.Success, flow.Failure} {
				expect(t, f, queue, "a")
				got := peek(t, f, queue)[0].Attributes
				same(t, "x", got.Value("marks")+got.Value("retryCount.work"))
			}
		})
	}
}

func TestRetryOfAMergeReturnsAllItsInputs(t *testing.T) {
	d := chain(flow.Func(func(_ context.Context, s *flow.Session) error {
		a, b, apart := s.Get(), s.Get(), s.Get()
		s.Transfer(s.Create(a, b), flow.Failure)
		s.Remove(a)
		s.Transfer(b, flow.Success)
		s.Transfer(apart, flow.Success)
		s.Transfer(s.Create(), flow.Failure)
		return nil
	}))
	d.Node("work").Retry.Relationships = []string{flow.Failure}
	f := build(t, d, nil)
	send(t, f, "a", "b", "apart")
	must(t, f.RunOnce(t.Context(), "work"))
	expect(t, f, "input", "a", "b")
	expect(t, f, flow.Success, "apart")
	expect(t, f, flow.Failure, "")
}

func TestTasksOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := chain(flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
			time.Sleep(time.Second)
			return pass(s, f)
		}))
		d.Node("work").Tasks = 4
		f := start(t, d)
		send(t, f, numbers(8)...)
		pause(2 * time.Second)
		same(t, 8, len(peek(t, f, flow.Success)))
	})
}

func TestStopAndStartOneProcessor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, other := start(t, chain(pass)), start(t, chain(pass))
		must(t, f.StopProcessor(t.Context(), "work"))
		send(t, f, "a")
		send(t, other, "b")
		pause(time.Hour)
		expect(t, f, "input", "a")
		expect(t, other, flow.Success, "b")
		must(t, f.StartProcessor("work"))
		synctest.Wait()
		expect(t, f, flow.Success, "a")
	})
}

func TestDrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := chain(flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
			time.Sleep(time.Second)
			if f.Value("n") == "bad" {
				return errors.New("broken")
			}
			return pass(s, f)
		}))
		d.Node("end").Stopped = false
		f := start(t, d)
		send(t, f, numbers(5)...)
		must(t, f.Wait(t.Context()))
		same(t, 5, f.Stats().Processors["end"].In)

		send(t, f, "bad", "good")
		begin := time.Now()
		same(t, true, errors.Is(f.Drain(within(t, 20*time.Second)), flow.ErrUnfinished))
		same(t, 2*time.Second, time.Since(begin))
		same(t, 6, f.Stats().Processors["end"].In)
		expect(t, f, "input", "bad")
		same(t, true, errors.Is(f.Send(t.Context(), "in", file("late")), flow.ErrStopped))
	})
}
