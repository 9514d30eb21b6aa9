package interop

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/nifi"
	"github.com/ffgen/ffgen/conformance/transports"
)

var (
	self  = transports.Self()
	cache = flag.String("cache", "", "the folder for built adapters; without it the tests are skipped")
	sdks  = flag.String("sdks", "", "the SDKs to test besides Go's, separated by spaces")
)

func needsTools(t *testing.T) {
	if *cache == "" {
		t.Skip("run by make interop")
	}
}

func clients(t *testing.T) []conformance.Adapter {
	others, err := SDKs(*cache, strings.Fields(*sdks)...)
	if err != nil {
		t.Fatal(err)
	}
	return append(others, self)
}

func run(t *testing.T, contestants []conformance.Adapter, cases ...conformance.Case) {
	report := conformance.Run(t.Context(), conformance.Options{
		Adapters: contestants, Suites: []conformance.Suite{{Name: t.Name(), Cases: cases}}, Timeout: 5 * time.Minute})
	passed := map[string]int{}
	for _, result := range report.Results {
		if result.Outcome == conformance.Passed {
			passed[result.Adapter]++
		} else {
			t.Errorf("%s: %s: %s", result.Adapter, result.Case, result.Detail)
		}
	}
	t.Log("passed:", passed)
}

func TestRealNiFi(t *testing.T) {
	needsTools(t)
	for name, options := range map[string]nifi.Options{
		"2.3.0":            {},
		"2.3.0-mutual-tls": {Secure: true},
		"1.18.0":           {Release: nifi.V1},
	} {
		t.Run(name, func(t *testing.T) {
			options.Properties = map[string]string{"nifi.remote.input.http.transaction.ttl": ttl.String()}
			server, err := nifi.Start(options)
			if err != nil {
				t.Fatal(err)
			}
			s := newSite(server)
			t.Cleanup(func() {
				if log := server.Log(); t.Failed() {
					t.Logf("NiFi's log ends:\n%s", log[max(0, len(log)-3000):])
				}
				if err := server.Stop(); err != nil {
					t.Error(err)
				}
			})
			t.Run("clients", s.testClients)
			t.Run("doctor", s.testDoctor)
			t.Run("as-client", func(t *testing.T) { s.testOurServers(t, options.Release) })
		})
	}
}
