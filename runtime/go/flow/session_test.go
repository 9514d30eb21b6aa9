package flow_test

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

func trigger(work func(s *flow.Session) error) *flow.Type {
	return kind(flow.Func(func(_ context.Context, s *flow.Session) error { return work(s) }))
}

func TestCoreAttributes(t *testing.T) {
	r := flowtest.New(t, trigger(func(s *flow.Session) error {
		f := s.Create()
		f.Set("uuid", "mine")
		f.Delete("uuid")
		f.Delete("filename")
		f.DeleteFunc(func(string) bool { return true })
		s.Transfer(f, flow.Success)
		return nil
	}), nil)
	must(t, r.RunOnce())
	got := r.Expect(flow.Success, 1)[0].Attributes
	id := got.Value("uuid")
	same(t, map[string]string{"uuid": id, "filename": id, "path": "./"}, got.Map())
	if !regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(id) {
		t.Errorf("%q is not a version 4 UUID", id)
	}
}

func TestInheritance(t *testing.T) {
	r := flowtest.New(t, trigger(func(s *flow.Session) error {
		a, b := s.Get(), s.Get()
		child, merged := s.Create(a), s.Create(a, b)
		same(t, a.LineageStart(), merged.LineageStart())
		s.Transfer(child, flow.Success)
		s.Transfer(merged, flow.Success)
		s.Remove(a)
		s.Remove(b)
		return nil
	}), nil)
	r.Enqueue("a", "filename", "f", "path", "p/", "both", "1", "differs", "a", "discard.reason", "x", "alternate.identifier", "y")
	r.Enqueue("b", "filename", "f", "path", "p/", "both", "1", "differs", "b")
	must(t, r.RunOnce())
	out := r.Expect(flow.Success, 2)
	child, merged := out[0].Attributes, out[1].Attributes
	same(t, map[string]string{"uuid": child.Value("uuid"), "filename": "f", "path": "p/", "both": "1", "differs": "a"}, child.Map())
	same(t, map[string]string{"uuid": merged.Value("uuid"), "filename": merged.Value("uuid"), "path": "./", "both": "1"}, merged.Map())
	same(t, 0, len(out[0].Content))
}

func TestAnyFaultRestoresTheInput(t *testing.T) {
	for want, fault := range map[string]func(*flow.Session, *flow.FlowFile) error{
		"broken":                  func(*flow.Session, *flow.FlowFile) error { return errors.New("broken") },
		"panic: oops":             func(*flow.Session, *flow.FlowFile) error { panic("oops") },
		"neither transferred nor": func(s *flow.Session, f *flow.FlowFile) error { s.Create(f); return nil },
		`no relationship "suxess"`: func(s *flow.Session, f *flow.FlowFile) error {
			s.Transfer(f, "suxess")
			return nil
		},
		"being read or written": func(s *flow.Session, f *flow.FlowFile) error {
			return s.Read(f, func(*io.SectionReader) error { return s.Commit() })
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := flowtest.New(t, trigger(func(s *flow.Session) error {
				f := s.Get()
				f.Set("k", "changed")
				must(t, s.SetContent(f, []byte("changed")))
				s.SetState("position", "1")
				s.Transfer(s.Clone(f), flow.Success)
				s.Transfer(f, flow.Success)
				return fault(s, f)
			}), nil)
			r.Enqueue("content", "k", "v")
			before := r.Input()[0]
			if err := r.RunOnce(); err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("got %v", err)
			}
			after := r.Input()[0]
			same(t, before.FlowFile, after.FlowFile)
			same(t, false, after.PenalizedUntil.IsZero())
			r.Expect(flow.Success, 0)
			same(t, 0, len(r.State())+len(r.Events()))
		})
	}
}

func TestOneBadFlowFileHoldsUpNoOther(t *testing.T) {
	r := flowtest.New(t, kind(flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
		child := s.Clone(f)
		switch f.Value("fault") {
		case "panic":
			panic("oops")
		case "error":
			return errors.New("broken")
		case "misuse":
			s.Transfer(child, "nowhere")
		case "":
			s.Transfer(child, flow.Failure)
		}
		s.Transfer(f, flow.Success)
		return nil
	})), nil)
	for _, fault := range []string{"", "panic", "", "error", "misuse", "forget", ""} {
		r.Enqueue("x", "fault", fault)
	}
	r.Run()
	r.Expect(flow.Success, 3)
	r.Expect(flow.Failure, 3)
	same(t, 4, len(r.Input()))
	same(t, 4, r.Flow.Stats().Processors[flowtest.Name].Errors)
}

func TestAFlowFileIsVoidAfterItsCommit(t *testing.T) {
	r := flowtest.New(t, trigger(func(s *flow.Session) error {
		f := s.Create()
		s.Transfer(f, flow.Success)
		must(t, s.Commit())
		f.Set("late", "1")
		s.Transfer(f, flow.Success)
		return nil
	}), nil)
	if err := r.RunOnce(); err == nil || !strings.Contains(err.Error(), "not in this session") {
		t.Errorf("got %v", err)
	}
	same(t, "", r.Expect(flow.Success, 1)[0].Attributes.Value("late"))
}

func TestAFailedWriteKeepsTheContent(t *testing.T) {
	r := flowtest.New(t, kind(flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
		must(t, s.Write(f, func(w io.Writer) error { return errors.Join(s.Export(f, w), s.Export(f, w)) }))
		same(t, true, s.Write(f, func(w io.Writer) error { return errors.Join(s.Export(f, w), io.ErrShortWrite) }) != nil)
		s.Transfer(f, flow.Success)
		return nil
	})), nil)
	r.Enqueue("ab")
	r.Run()
	same(t, "abab", string(r.Expect(flow.Success, 1)[0].Content))
}

func TestEachConnectionGetsItsOwnCloneOfSharedContent(t *testing.T) {
	d := chain(pass)
	d.Connect("work", "end", flow.Success).Name = "second"
	var kept store.Memory
	f := build(t, d, &kept)
	send(t, f, "shared")
	must(t, f.RunOnce(t.Context(), "work"))
	first, second := peek(t, f, flow.Success)[0], peek(t, f, "second")[0]
	same(t, false, first.Attributes.Value("uuid") == second.Attributes.Value("uuid"))

	var blocks []uint64
	must(t, kept.Blocks(func(h *store.Header) { blocks = append(blocks, h.ID) }))
	contents := map[*store.Content]int{}
	for _, id := range blocks {
		records, err := kept.Read(id)
		must(t, err)
		contents[records[0].Content]++
	}
	same(t, []int{2, 1}, []int{len(blocks), len(contents)})
}

func TestStateIsCommittedWithFlowFilesAndSurvives(t *testing.T) {
	count := flow.Func(func(_ context.Context, s *flow.Session) error {
		s.SetState("tally", s.State("tally")+"I")
		f := s.Create()
		s.Transfer(f, flow.Success)
		return s.SetContent(f, []byte(s.State("tally")))
	})
	var kept store.Memory
	must(t, build(t, chain(count), &kept).RunOnce(t.Context(), "work"))
	f := build(t, chain(count), &kept)
	must(t, f.RunOnce(t.Context(), "work"))
	expect(t, f, flow.Success, "I", "II")
}

func TestLineage(t *testing.T) {
	d := chain(flow.Func(func(_ context.Context, s *flow.Session) error {
		a, b, other := s.Get(), s.Get(), s.Get()
		merged := s.Create(a, b)
		clone := s.Clone(merged)
		clone.Set("wanted", "yes")
		s.Report(clone, provenance.Send, "http://example.test")
		a.Set("seen", "1")
		must(t, s.SetContent(b, []byte("new")))
		for _, f := range []*flow.FlowFile{a, b, other, merged, clone} {
			s.Transfer(f, flow.Success)
		}
		return nil
	}))
	f := build(t, d, nil)
	send(t, f, "a", "b", "other")
	must(t, f.RunOnce(t.Context(), "work"))
	must(t, f.RunOnce(t.Context(), "end"))

	lineage := func(key, value string) (steps []string) {
		for event, err := range f.Provenance().Find(map[string]string{key: value}) {
			must(t, err)
			events, err := f.Provenance().Lineage(event.UUID())
			must(t, err)
			for _, e := range events {
				steps = append(steps, e.Type.String()+e.Attributes.Value("n"))
			}
			break
		}
		return steps
	}
	same(t, strings.Fields("RECEIVEa RECEIVEb ATTRIBUTES_MODIFIEDa CONTENT_MODIFIEDb JOIN CLONE SEND DROPa DROPb DROP DROP"), lineage("wanted", "yes"))
	same(t, strings.Fields("RECEIVEa ATTRIBUTES_MODIFIEDa JOIN CLONE SEND DROPa DROP DROP"), lineage("n", "a"))
}

func TestProvenanceIsBounded(t *testing.T) {
	f := build(t, chain(pass), &store.Memory{ProvenanceBytes: 4 << 10})
	for _, n := range numbers(1000) {
		send(t, f, n)
	}
	var kept []string
	for event, err := range f.Provenance().Find(nil) {
		must(t, err)
		kept = append(kept, event.Attributes.Value("n"))
	}
	if len(kept) < 10 || len(kept) > 40 {
		t.Fatalf("kept %d events", len(kept))
	}
	same(t, numbers(1000)[1000-len(kept):], kept)
}
