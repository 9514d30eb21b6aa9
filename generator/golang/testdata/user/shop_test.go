package shop

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"example.com/shop/stocklinux"
	"example.com/shop/wireidl"
	"github.com/ffgen/ffgen/runtime/go/rpc"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func order() *Order {
	o := NewOrder_()
	o.ID = 7
	o.Levels = map[string][]stocklinux.Level{"\xff": {{Left: 3}}}
	o.Items = wire.Set[wireidl.Item]{{Count: 5, Code: []byte{0xfe}}}
	o.Extra = new(wire.NewAttributes("b", "1", "a", "2"))
	return o
}

func TestDefaultsAndText(t *testing.T) {
	o := order()
	if o.GetNote_() != "none" || o.Note != nil || o.GetItem().Count != 2 || o.Kind.String() != "9" || KindAlias.String() != "A" {
		t.Error(o)
	}
	want := `Order{ID: 7, Levels: {"\xff": [Level{Left: 3}]}, Items: [Item{Count: 5, Code: "\xfe"}], Kind: 9, Equal_: false, GetNote: "", Extra: {"b": "1", "a": "2"}}`
	if o.String() != want {
		t.Error(o)
	}
}

func TestApachesProtocols(t *testing.T) {
	for p, factory := range map[wire.Protocol]thrift.TProtocolFactory{
		wire.Binary: thrift.NewTBinaryProtocolFactoryConf(nil), wire.Compact: thrift.NewTCompactProtocolFactoryConf(nil), wire.JSON: thrift.NewTJSONProtocolFactory(),
	} {
		buffer := thrift.NewTMemoryBuffer()
		protocol := factory.GetProtocol(buffer)
		if err := errors.Join(order().Write(t.Context(), protocol), protocol.Flush(t.Context())); err != nil {
			t.Fatal(p, err)
		}
		var ours, theirs Order
		if err := errors.Join(ours.UnmarshalThrift(buffer.Bytes(), p), theirs.Read(t.Context(), protocol)); err != nil || !ours.Equal(order()) || !theirs.Equal(order()) {
			t.Error(p, err, &ours, &theirs)
		}
	}
}

type shop struct{ lines chan string }

func (shop) Ping(context.Context) (int32, error) { return 1, nil }

func (s shop) Ping_(context.Context) (int32, error) {
	<-s.lines
	return 2, nil
}

func (s shop) Log(_ context.Context, line string) error {
	s.lines <- line
	return nil
}

func (shop) Fail(_ context.Context, hard bool) error {
	if hard {
		panic("secret")
	}
	return errors.New("secret")
}

func (shop) Place(_ context.Context, o *Order, copies int32, _ string, _ bool, _ int8) ([]Order, error) {
	if copies < 0 {
		return nil, &SoldOut{Error_: "none left"}
	} else if copies == 0 {
		return nil, nil
	}
	return []Order{*o}, nil
}

func serve(t *testing.T, server *rpc.Server, transport rpc.Transport) string {
	if transport == rpc.HTTP {
		web := httptest.NewServer(server)
		t.Cleanup(web.Close)
		return web.URL
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- server.Serve(t.Context(), listener, transport) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return listener.Addr().String()
}

func TestService(t *testing.T) {
	for _, p := range []wire.Protocol{wire.Binary, wire.Compact, wire.JSON} {
		for _, transport := range []rpc.Transport{rpc.HTTP, rpc.Framed, rpc.Buffered} {
			t.Run(p.String(), func(t *testing.T) {
				t.Parallel()
				handler := shop{make(chan string, 1)}
				server := &rpc.Server{Service: NewShopService(handler), Protocol: p, Logger: slog.New(slog.DiscardHandler)}
				connection := rpc.NewClient(serve(t, server, transport), rpc.Options{Protocol: p, Transport: transport})
				defer connection.Close()
				exercise(t, NewShopClient(connection), handler)
			})
		}
	}
}

func exercise(t *testing.T, client Shop, handler shop) {
	ctx := t.Context()
	if got, err := client.Place(ctx, order(), 1, "", true, 1); err != nil || !got[0].Equal(order()) {
		t.Error(got, err)
	}
	if got, err := client.Place(ctx, order(), 0, "", true, 1); err != nil || len(got) > 0 {
		t.Error(got, err)
	}
	_, err := client.Place(ctx, order(), -1, "", true, 1)
	if e, ok := errors.AsType[*SoldOut](err); !ok || e.Error_ != "none left" {
		t.Error(err)
	}
	if err := client.Log(ctx, "é"); err != nil || <-handler.lines != "é" {
		t.Error(err)
	}
	for _, hard := range []bool{false, true} {
		err := client.Fail(ctx, hard)
		if _, ok := errors.AsType[*rpc.ApplicationException](err); !ok || strings.Contains(err.Error(), "secret") {
			t.Error(err)
		}
	}
	hurried, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	if _, err := client.Ping_(hurried); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	close(handler.lines)
	if got, err := client.Ping(ctx); got != 1 || err != nil {
		t.Error("the late answer reached the next call:", got, err)
	}
}
