package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"time"

	"github.com/ffgen/ffgen/conformance/adapters/words"
	"github.com/ffgen/ffgen/features"
	"github.com/ffgen/ffgen/features/shapes"
	"github.com/ffgen/ffgen/runtime/go/exchange"
	"github.com/ffgen/ffgen/runtime/go/rpc"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

var transports = map[string]rpc.Transport{"http": rpc.HTTP, "framed": rpc.Framed, "buffered": rpc.Buffered}

func takeEndpoint(w *words.Words, transport rpc.Transport) (string, rpc.Options) {
	options := rpc.Options{Transport: transport, Protocol: takeProtocol(w)}
	address := w.Next()
	if !w.Skip("-") {
		options.TLS = &tls.Config{}
		if !w.Skip("system") {
			options.TLS.RootCAs = x509.NewCertPool()
			options.TLS.RootCAs.AppendCertsFromPEM(w.Bytes())
		}
	}
	options.Timeout = time.Duration(w.Number()) * time.Millisecond
	return address, options
}

func failure(err error) string {
	if refusal, ok := errors.AsType[*shapes.Refusal](err); ok {
		return words.Hex(refusal.Reason)
	}
	if _, ok := errors.AsType[*rpc.ApplicationException](err); ok {
		return "application"
	}
	if bad, ok := errors.AsType[*wire.Error](err); ok {
		return string(bad.Kind)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "timeout"
	}
	return "io"
}

func call(w *words.Words) error {
	client := rpc.NewClient(takeEndpoint(w, transports[w.Next()]))
	defer client.Close()
	for w.More() {
		result, err := callOnce(w, features.NewMirrorClient(client))
		if err != nil {
			result = failure(err)
		}
		w.Say(result)
	}
	return nil
}

func callOnce(w *words.Words, client *features.MirrorClient) (any, error) {
	switch ctx := context.Background(); w.Next() {
	case "negate":
		return client.Negate(ctx, w.Number())
	case "refuse":
		return "void", client.Refuse(ctx, w.Text())
	case "note":
		return "void", client.Note(ctx, w.Text())
	default:
		var sent features.Everything
		if err := sent.UnmarshalThrift(w.Bytes(), wire.Binary); err != nil {
			return nil, err
		}
		echoed, err := client.Echo(ctx, &sent)
		if err != nil {
			return nil, err
		}
		data, err := echoed.AppendThrift(nil, wire.Binary)
		return words.Hex(data), err
	}
}

func exchangeOnce(w *words.Words) error {
	client := exchange.NewClient(takeEndpoint(w, rpc.HTTP))
	defer client.Close()
	if reply, err := client.Exchange(context.Background(), takeRequest(w)); err != nil {
		w.Say(failure(err))
	} else {
		sayValue(w, reply)
	}
	return nil
}
