package processors

import (
	"context"
	"errors"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

var (
	portName = &flow.Property{Name: "Input Port Name", Required: true, Doc: "The name that senders use"}
	rawPort  = &flow.Property{Name: "RAW Port", Kind: flow.Int, Max: 65535, Doc: "Also serves the RAW transport, on this port"}
)

// ListenSiteToSite is a Site-to-Site input port.
var ListenSiteToSite = &flow.Type{
	Name: "ListenSiteToSite",
	Doc: "Is an input port for Site-to-Site clients, such as NiFi's Remote Process Group. It confirms a transaction once it is stored, " +
		"and sets `s2s.host` and `s2s.address`.",
	Input: flow.InputForbidden, TakesOver: true,
	Properties:    serverProperties(portName, rawPort),
	Relationships: everyFlowFile,
	New: func(c *flow.Config) flow.Processor {
		return &siteListener{server: newServer(c), name: c.Text(portName), raw: c.Has(rawPort), rawPort: c.Int(rawPort)}
	},
}

type siteListener struct {
	*server
	name    string
	raw     bool
	rawPort int
	site    *s2s.Server
}

func (l *siteListener) Start(host *flow.Host) error {
	if err := l.prepare(host); err != nil {
		return err
	}
	l.site = s2s.NewServer(s2s.ServerOptions{ServerOptions: l.options, Inputs: map[string]transport.Sink{l.name: sink{host, "nifi"}}})
	if l.raw {
		listener, err := l.listen(l.rawPort)
		if err != nil {
			return errors.Join(err, l.site.Close())
		}
		l.site.StartRAW(listener, l.tls)
	}
	if err := l.serve(l.site); err != nil {
		return errors.Join(err, l.site.Close())
	}
	return nil
}

func (l *siteListener) Stop(ctx context.Context) error {
	return errors.Join(l.shutDown(ctx), l.site.Close())
}
