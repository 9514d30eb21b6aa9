package transports

import (
	"slices"
	"time"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

func deadlineCases() []conformance.Case {
	send := func(d *Driver) Result { return d.Send(Numbered(2)...) }
	sendMuch := func(d *Driver) Result { return d.Zeros(1 << 30) }
	receive := func(d *Driver) Result {
		result, _ := d.Receive("all")
		return result
	}
	stallMidway := func(e *nifitest.Exchange) {
		reply := e.Handle()
		reply.Body = reply.Body[:len(reply.Body)/2]
		e.Send(reply)
		e.Stall()
	}
	var cases []conformance.Case
	for _, c := range []struct {
		name, kind string
		step       transport.Step
		fault      nifitest.Fault
		act        func(*Driver) Result
		outcome    string
	}{
		{"listenhttp/negotiate", listen, negotiate, nifitest.Stall, send, "not_delivered"},
		{"listenhttp/body", listen, transfer, nifitest.Stall, sendMuch, "not_delivered"},
		{"listenhttp/answer", listen, transfer, nifitest.Stall, send, "not_delivered"},
		{"listenhttp/commit", listen, commit, nifitest.Stall, send, "unknown"},
		{"s2s/site", s2s, site, nifitest.Stall, send, "not_delivered"},
		{"s2s/site-drips", s2s, site, nifitest.Drip, send, "not_delivered"},
		{"s2s/peers", s2s, peers, stallMidway, send, "not_delivered"},
		{"s2s/create", s2s, create, nifitest.Stall, send, "not_delivered"},
		{"s2s/body", s2s, transfer, nifitest.Stall, sendMuch, "not_delivered"},
		{"s2s/checksum", s2s, transfer, stallMidway, send, "not_delivered"},
		{"s2s/commit", s2s, commit, nifitest.Stall, send, "unknown"},
		{"receive/answer", s2s, transfer, nifitest.Stall, receive, "not_delivered"},
		{"receive/body", s2s, transfer, stallMidway, receive, "not_delivered"},
		{"receive/body-drips", s2s, transfer, nifitest.Drip, receive, "not_delivered"},
		{"receive/commit", s2s, commit, nifitest.Stall, receive, "unknown"},
	} {
		cases = append(cases, timed("deadline/"+c.name, func(d *Driver, span time.Duration) {
			options := Options{"timeout": milliseconds(span), "attempts": "1"}
			if c.kind == listen {
				options["hold"] = "true"
			}
			s := d.connect(c.kind, options)
			s.Output.Add(Numbered(2)...)
			s.Always(c.step, c.fault)
			began := time.Now()
			c.act(d).Is(c.outcome + " timeout " + string(c.step)).Says(string(c.step))
			d.Require(time.Since(began) < 3*span+3*time.Second, "a timeout of %v took %v", span, time.Since(began))
			s.holds()
		}))
	}
	return append(cases, timed("deadline/does-not-bound-a-steady-transfer", func(d *Driver, span time.Duration) {
		s := d.queue(Options{"timeout": milliseconds(span), "attempts": "1"}, file(string(make([]byte, 1<<20))))
		s.Script(transfer, func(e *nifitest.Exchange) {
			reply := e.Handle()
			for piece := range slices.Chunk(reply.Body, 1<<17) {
				e.Send(&nifitest.Reply{Status: reply.Status, Body: piece})
				e.Wait(span / 4)
			}
		})
		d.receiveEnds("skip", "delivered")
	}), timed("deadline/does-not-bound-the-handler", func(d *Driver, span time.Duration) {
		d.queue(Options{"timeout": milliseconds(span), "attempts": "1"}, Numbered(2)...)
		d.receiveEnds(milliseconds(2*span), "delivered")
	}))
}
