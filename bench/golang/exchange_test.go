package golang

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	apache "github.com/ffgen/ffgen/bench/out/apache/flowfile"
	"github.com/ffgen/ffgen/runtime/go/exchange"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/rpc"
)

const exchangeThreads = 2

// BenchmarkExchange times a round trip to our handler while another thread makes them too.
func BenchmarkExchange(b *testing.B) {
	server := httptest.NewServer(&exchange.Handler{Process: func(_ context.Context, r *flowfile.FlowFileRequest) (*flowfile.FlowFile, error) {
		return r.FlowFile, nil
	}})
	defer server.Close()
	for _, kB := range []int{1, 10, 512, 1024, 2048, 5120} {
		size, request := fmt.Sprint(kB, "kB"), requests("typical")[0]
		request.FlowFile.Content = make([]byte, kB<<10)
		theirs := forApache(request)
		inThreads(b, size, "ours", func() func() error {
			client := exchange.NewClient(server.URL, rpc.Options{})
			return func() error {
				_, err := client.Exchange(ctx, request)
				return err
			}
		})
		inThreads(b, size, "apache", func() func() error {
			protocol := thrift.NewTBinaryProtocolConf(must(thrift.NewTHttpClient(server.URL)), nil)
			return func() error {
				if err := theirs.Write(ctx, protocol); err != nil {
					return err
				} else if err := protocol.Flush(ctx); err != nil {
					return err
				}
				return new(apache.FlowFileReply).Read(ctx, protocol)
			}
		})
	}
}

func inThreads(b *testing.B, size, subject string, newClient func() (roundTrip func() error)) {
	if !filter.MatchString("exchange/" + size) {
		return
	}
	b.Run("exchange/"+size+"/"+subject, func(b *testing.B) {
		b.ReportAllocs()
		var threads sync.WaitGroup
		for range exchangeThreads {
			roundTrip := newClient()
			threads.Go(func() {
				for range b.N {
					if err := roundTrip(); err != nil {
						b.Error(err)
						return
					}
				}
			})
		}
		threads.Wait()
	})
}
