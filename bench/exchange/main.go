// Exchange serves the FlowFile exchange on loopback, and answers each request with its own FlowFile.
// It prints its URL, and ends when its standard input does.
package main

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"os"

	"github.com/ffgen/ffgen/runtime/go/exchange"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

func main() {
	server := httptest.NewServer(&exchange.Handler{Process: func(_ context.Context, request *flowfile.FlowFileRequest) (*flowfile.FlowFile, error) {
		return request.FlowFile, nil
	}})
	defer server.Close()
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
