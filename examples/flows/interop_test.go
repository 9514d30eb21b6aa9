//go:build interop

package flows_test

import (
	"testing"

	"github.com/ffgen/ffgen/conformance/nifi"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

// What the gateway puts into a real NiFi is pulled from an output port by GetSiteToSite.
func TestGatewayToRealNiFi(t *testing.T) {
	server, err := nifi.Start(nifi.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	canvas := server.NewFlow()
	canvas.Connect(canvas.InputPort("gateway"), canvas.OutputPort("out"), nil)
	must(t, canvas.Run())

	puller := flowtest.New(t, processors.GetSiteToSite, flow.Properties{"Remote URL": server.URL, "Remote Output Port": "out", "Transport Protocol": "RAW"})
	puller.Start()
	throughGateway(t, server.URL+"/nifi", "gateway", func() (files []*flowfile.FlowFile) {
		for _, file := range puller.Output(flow.Success) {
			files = append(files, &file.FlowFile)
		}
		return files
	})
}
