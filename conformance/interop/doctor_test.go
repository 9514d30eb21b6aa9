package interop

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/conformance/nifi"
	"github.com/ffgen/ffgen/runtime/go/doctor"
)

func (s *site) testDoctor(t *testing.T) {
	s.pipe("examined", nil)
	s.flow.InputPort("examined-stopped", s.users...)
	s.flow.LeaveStopped()
	if err := s.flow.Run(); err != nil {
		t.Fatal(err)
	}
	type visit struct{ url, port, user, last string }
	visits := []visit{
		{s.URL, "examined-in", "client", "ok peers"},
		{s.URL, "examined-stopped", "client", "FAILED ports"},
		{s.URL, "missing", "client", "FAILED ports"},
		{s.listeners["examined-heard"], "", "client", "ok listener"},
		{"http://localhost:" + nifi.FreePort(), "", "", "FAILED TCP"},
	}
	if s.Authority != nil {
		visits = append(visits,
			visit{strings.Replace(s.URL, "https", "http", 1), "", "client", "FAILED TLS"},
			visit{strings.Replace(s.URL, "localhost", "127.0.0.1", 1), "", "client", "FAILED TLS"},
			visit{s.URL, "", "", "FAILED identity"},
			visit{s.URL, "", "stranger", "FAILED policies"},
			visit{s.URL, "", "visitor", "FAILED ports"})
	}
	for _, v := range visits {
		for _, raw := range []bool{false, true} {
			options := doctor.Options{Port: v.port}
			if options.RAW = raw; s.Authority != nil {
				if options.TLS = s.Authority.Trusting(); v.user != "" {
					options.TLS = s.Authority.Trusting(s.Authority.Issue(v.user))
				}
			}
			var last doctor.Finding
			var all strings.Builder
			healthy, err := doctor.Examine(t.Context(), v.url, options, func(f doctor.Finding) { last = f; fmt.Fprintln(&all, f) })
			if got := fmt.Sprint(last.Verdict, " ", last.Step); err != nil || got != v.last || healthy != (last.Advice == "") {
				t.Errorf("%+v, raw %v: healthy %v, error %v:\n%s", v, raw, healthy, err, &all)
			}
		}
	}
}
