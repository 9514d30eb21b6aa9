package transports

import (
	"testing"

	"github.com/ffgen/ffgen/conformance"
)

var self = Self()

func TestGoClients(t *testing.T) {
	suite := Suite()
	report := conformance.Run(t.Context(), conformance.Options{Adapters: []conformance.Adapter{self}, Suites: []conformance.Suite{suite}})
	if len(report.Results) <= len(suite.Cases) {
		t.Errorf("%d results for %d cases", len(report.Results), len(suite.Cases))
	}
	for _, result := range report.Results {
		if result.Outcome != conformance.Passed {
			t.Errorf("%s: %s", result.Case, result.Detail)
		}
	}
}
