package doctor

import (
	"errors"
	"fmt"

	"github.com/ffgen/ffgen/runtime/go/internal/link"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

type port struct {
	s2s.Port
	direction s2s.Direction
}

func (p port) String() string { return fmt.Sprintf("the %v %q", p.direction, p.Name) }

// site takes the steps ports, policies and peers.
func (e *examination) site(client *s2s.Client, urls string) {
	site, err := client.Site(e.ctx)
	if err != nil {
		step := "ports"
		if link.Classed(err).Class == transport.Denied {
			step = "policies"
		}
		e.fault(step, Failed, "NiFi does not list its ports", err,
			"use the URL of NiFi's user interface, such as https://host:8443/nifi, or the whole URL of a ListenHTTP")
		return
	}
	ports := e.ports(site)
	if len(ports) == 0 {
		return
	}
	// Policies are tried on the node that is known to answer, so that a peer out of reach is not blamed on them.
	direct, _ := e.client(urls, true) // the options have been checked
	defer direct.Close()
	own, err := direct.Peers(e.ctx, site)
	if err != nil {
		e.fault("ports", Failed, "the transport cannot be used", err, "")
		return
	}
	var working []port
	for _, p := range ports {
		if e.policy(direct, site, own[0], p) {
			working = append(working, p)
		}
	}
	if len(working) == 0 {
		e.failed = true
		return
	}
	e.peers(client, site, working[0])
}

func (e *examination) ports(site *s2s.Site) (ports []port) {
	var missing []error
	for _, direction := range []s2s.Direction{s2s.Sending, s2s.Receiving} {
		listed := site.Ports(direction)
		if e.options.Port != "" {
			found, err := site.Find(direction, e.options.Port)
			if listed = []s2s.Port{found}; err != nil {
				missing = append(missing, err)
				continue
			}
		}
		for _, p := range listed {
			ports = append(ports, port{p, direction})
			e.pass("ports", "%v has the id %s", port{p, direction}, p.ID)
		}
	}
	if len(ports) > 0 {
		return ports
	}
	for _, err := range missing {
		e.fault("ports", Failed, "not listed", err, "")
	}
	if len(missing) == 0 {
		e.fault("ports", Failed, "not listed", errors.New("NiFi shows this client no port"),
			`add a port with "Receive From: Remote connections", and give the client the port's policy "receive data via site-to-site" or "send data via site-to-site"`)
	}
	return nil
}

func (e *examination) policy(client *s2s.Client, site *s2s.Site, own s2s.Peer, p port) bool {
	err := client.Probe(e.ctx, site, own, p.direction, p.Port)
	if err == nil {
		return e.pass("policies", "%v may be used", p)
	}
	step, verdict := "ports", Failed
	switch class := link.Classed(err).Class; {
	case class == transport.Busy:
		e.fault(step, Warning, p.String()+" is full", err, "drain the queue behind it, or raise its back pressure threshold")
		return true
	case class == transport.Denied:
		step = "policies"
	case class == transport.Unavailable && e.options.Port == "":
		verdict = Warning
	}
	return e.fault(step, verdict, p.String()+" at "+own.URL, err, "check that this port of NiFi can be reached from here, or use the other transport")
}

func (e *examination) peers(client *s2s.Client, site *s2s.Site, p port) {
	peers, err := client.Peers(e.ctx, site)
	if err != nil {
		e.fault("peers", Failed, "NiFi does not list its peers", err, "use only your own URL (direct)")
	}
	for _, peer := range peers {
		if err := client.Probe(e.ctx, site, peer, p.direction, p.Port); err != nil && link.Classed(err).Class != transport.Busy {
			e.fault("peers", Failed, peer.URL, err, "add it to the peer map, or use only your own URL (direct)")
		} else {
			e.pass("peers", "%s answers, and has %d FlowFiles queued", peer.URL, peer.Count)
		}
	}
}
