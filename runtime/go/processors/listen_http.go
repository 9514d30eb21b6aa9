package processors

import (
	"context"
	"errors"

	"github.com/ffgen/ffgen/runtime/go/el/javaregex"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/listenhttp"
)

var (
	basePath    = &flow.Property{Name: "Base Path", Default: "contentListener", Doc: "Where FlowFiles are posted"}
	returnCode  = &flow.Property{Name: "Return Code", Kind: flow.Int, Min: 200, Max: 299, Default: "200", Doc: "The answer once a request is stored"}
	unconfirmed = &flow.Property{Name: "Max Unconfirmed Flowfile Time", Kind: flow.Duration, Default: "60 sec", Doc: "How long a hold waits for its sender's confirmation"}
	headerNames = &flow.Property{
		Name: "HTTP Headers for Attributes", Aliases: []string{"HTTP Headers to receive as Attributes (Regex)"}, Kind: flow.Pattern,
		Doc: "A regular expression, in any letter case, for the headers that become attributes with lower-case names",
	}
)

// ListenHTTP receives FlowFiles by HTTP.
var ListenHTTP = &flow.Type{
	Name: "ListenHTTP",
	Doc: "Takes a POST that is a V3, V2 or V1 package, a multipart form, or plain content. It answers once the whole request is stored, " +
		"and with 503 under back pressure.",
	Input: flow.InputForbidden, TakesOver: true,
	Properties: serverProperties(basePath, returnCode, unconfirmed, headerNames),
	Lacks: []string{
		sslContextService, "Listening Port for Health Check Requests", "HTTP Protocols", "Request Header Maximum Size", "Multipart Request Max Size",
		"Multipart Read Buffer Size", "Client Authentication", "Maximum Thread Pool Size", "Record Reader", "Record Writer",
	},
	Relationships: everyFlowFile,
	New: func(c *flow.Config) flow.Processor {
		l := &httpListener{server: newServer(c), settings: listenhttp.HandlerOptions{BasePath: "/" + c.Text(basePath), Status: c.Int(returnCode)}}
		l.options.TTL = c.Duration(unconfirmed)
		if c.Has(headerNames) {
			l.settings.Headers = wholeMatchWith(c, headerNames, false, javaregex.CaseInsensitive)
		}
		return l
	},
}

type httpListener struct {
	*server
	settings listenhttp.HandlerOptions
	handler  *listenhttp.Handler
}

func (l *httpListener) Start(host *flow.Host) error {
	if err := l.prepare(host); err != nil {
		return err
	}
	l.settings.ServerOptions = l.options
	l.handler = listenhttp.NewHandler(sink{host, "http"}, l.settings)
	return l.serve(l.handler)
}

func (l *httpListener) Stop(ctx context.Context) error {
	return errors.Join(l.shutDown(ctx), l.handler.Close())
}
