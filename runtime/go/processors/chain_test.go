package processors_test

import (
	"testing"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/durable"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

// BenchmarkChain runs the flow of the engine's benchmark suite in this process, for profiles.
func BenchmarkChain(b *testing.B) {
	for name, open := range map[string]func() (store.Store, error){
		"memory":  func() (store.Store, error) { return &store.Memory{}, nil },
		"durable": func() (store.Store, error) { return durable.Open(b.TempDir(), durable.Options{}) },
	} {
		b.Run(name, func(b *testing.B) {
			kept, err := open()
			must(b, err)
			var d flow.Definition
			d.Add("generate", processors.GenerateFlowFile, props{"File Size": "1 KB", "Batch Size": "1000"})
			d.Add("update", processors.UpdateAttribute, props{"label": "${filename:toUpper()}"})
			d.Add("route", processors.RouteOnAttribute, props{"labelled": "${label:isEmpty():not()}"}, "labelled", "unmatched")
			d.Connect("generate", "update", flow.Success)
			d.Connect("update", "route", flow.Success)
			f, err := flow.New(&d, flow.Options{Store: kept})
			must(b, err)
			b.ReportAllocs()
			must(b, f.Start())
			for f.Stats().Processors["route"].In < int64(b.N) {
				time.Sleep(time.Millisecond)
			}
			must(b, f.Stop(b.Context()))
			must(b, kept.Close())
		})
	}
}
