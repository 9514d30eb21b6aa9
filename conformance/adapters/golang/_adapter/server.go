package main

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"

	"github.com/ffgen/ffgen/conformance/adapters/words"
	"github.com/ffgen/ffgen/features"
	"github.com/ffgen/ffgen/features/shapes"
	"github.com/ffgen/ffgen/runtime/go/exchange"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/rpc"
)

// A mirror answers as the runner's own Apache server does.
type mirror struct{ notes chan string }

func (mirror) Negate(_ context.Context, number int64) (int64, error) {
	if number == 13 {
		return 0, errors.New("unlucky")
	}
	return -number, nil
}

func (mirror) Echo(_ context.Context, value *features.Everything) (*features.Everything, error) {
	return value, nil
}

func (m mirror) Refuse(_ context.Context, reason string) error {
	switch reason {
	case "":
		return nil
	case "note":
		reason = <-m.notes
	}
	return &shapes.Refusal{Reason: reason}
}

func (m mirror) Note(_ context.Context, text string) error {
	m.notes <- text
	return nil
}

func returnIt(_ context.Context, request *flowfile.FlowFileRequest) (*flowfile.FlowFile, error) {
	return request.FlowFile, nil
}

var listeners = map[string]net.Listener{}

// serve answers "serve TRANSPORT PROTOCOL CERTIFICATE KEY" with an address, and "serve stop ADDRESS".
// The transport may be "exchange". Without TLS, the certificate and the key are "-".
func serve(w *words.Words) error {
	if w.Skip("stop") {
		return listeners[w.Next()].Close()
	}
	transport := w.Next()
	server := &rpc.Server{
		Protocol: takeProtocol(w), Service: features.NewMirrorService(mirror{make(chan string, 1)}), Logger: slog.New(slog.DiscardHandler),
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if !w.Skip("-") {
		certificate := words.Must(tls.X509KeyPair(w.Bytes(), w.Bytes()))
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	listeners[listener.Addr().String()] = listener
	w.Say(listener.Addr())
	// Each of these ends with an error when its listener is closed.
	go func() {
		switch transport {
		case "exchange":
			_ = http.Serve(listener, &exchange.Handler{Process: returnIt})
		case "http":
			_ = http.Serve(listener, server)
		default:
			_ = server.Serve(context.Background(), listener, transports[transport])
		}
	}()
	return nil
}
