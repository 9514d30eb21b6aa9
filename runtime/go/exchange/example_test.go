package exchange_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/ffgen/ffgen/runtime/go/exchange"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/rpc"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func Example() {
	server := httptest.NewServer(&exchange.Handler{
		Process: func(_ context.Context, r *flowfile.FlowFileRequest) (*flowfile.FlowFile, error) {
			return flowfile.New(bytes.ToUpper(r.FlowFile.Content)), nil
		},
	})
	defer server.Close()
	client := exchange.NewClient(server.URL, rpc.Options{Protocol: wire.Compact})
	fmt.Println(client.Exchange(context.Background(), &flowfile.FlowFileRequest{ID: 1, FlowFile: flowfile.New([]byte("hi"))}))
	// Output: FlowFileReply{ResponseCode: SUCCESS, ID: 1, FlowFile: FlowFile{Attributes: {}, Content: "HI"}} <nil>
}
