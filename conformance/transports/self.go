package transports

import (
	"context"
	"os"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/conformance/adapters/goclient"
	"github.com/ffgen/ffgen/conformance/adapters/words"
)

const asAdapter = "FFGEN_AS_CLIENT_ADAPTER"

// Self returns an adapter for the Go clients that needs no build: the running program, started again.
// Call it first thing, since in that second process it answers requests and never returns.
func Self() conformance.Adapter {
	if os.Getenv(asAdapter) != "" {
		var adapter goclient.Adapter
		words.Serve(func(w *words.Words) error {
			if w.Request != "hello" {
				return adapter.Answer(w)
			}
			w.Say(goclient.Offer)
			return nil
		}, words.Failed)
		os.Exit(0)
	}
	return conformance.Adapter{Name: "go", Prepare: func(context.Context) (adapters.Command, error) {
		program, err := os.Executable()
		return adapters.Command{Args: []string{program}, Env: []string{asAdapter + "=1"}}, err
	}}
}
