//go:build sdks

package flows_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/corpus"
	"github.com/ffgen/ffgen/conformance/suites"
)

// Each SDK makes the call through its conformance adapter, in each style that it has.
func TestEverySDKCallsThriftHTTP(t *testing.T) {
	_, url := start(t, "thrift-http.yaml", nil)
	text := conformance.Bytes[string]
	suite := conformance.Suite{Name: "flow"}
	for _, protocol := range []string{"binary", "compact", "json"} {
		suite.Cases = append(suite.Cases, conformance.Case{Name: protocol, Op: "exchange", Check: func(s *conformance.Session) error {
			got, err := s.Result(protocol, url+"/"+protocol, "-", "60000", "7", "1", text("k"), text("é"), text("\x00\xff"))
			if want := []string{"1", "7", "2", text("k"), text("é"), text("size"), text("2"), text("\x00\xff")}; err == nil && !slices.Equal(got, want) {
				return fmt.Errorf("got %v, want %v", got, want)
			}
			return err
		}})
	}
	loaded, err := corpus.Load()
	must(t, err)
	cache, err := filepath.Abs("../../build/adapters")
	must(t, err)
	sdks := slices.DeleteFunc(suites.SDKs(conformance.Adapter{}, cache, loaded.Input()), func(sdk conformance.Adapter) bool { return sdk.Name == "python-mypyc" })
	report := conformance.Run(t.Context(), conformance.Options{Adapters: sdks, Suites: []conformance.Suite{suite}})
	var table strings.Builder
	must(t, report.Print(&table))
	t.Log(&table)
	must(t, report.Err())
}
