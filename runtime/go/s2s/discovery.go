package s2s

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
	"github.com/ffgen/ffgen/runtime/go/internal/link"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// Site asks NiFi what it offers. Sends and receives do so by themselves.
func (c *Client) Site(ctx context.Context) (*Site, error) {
	sources := c.cluster.own
	if !c.raw {
		sources = slices.Concat(sources, c.cluster.known())
	}
	return askInTurn(c.cluster, sources, transport.StepSite, func(url string) (*Site, error) {
		var answer struct{ Controller *Site }
		err := c.getJSON(ctx, url, sitetosite.PathSite, &answer)
		if err != nil {
			failure := link.At(err, transport.StepSite, url)
			if failure.Class == transport.Denied && failure.Advice == "" {
				failure.Advice = `the client needs the global policy "retrieve site-to-site details" (read on /site-to-site)`
			}
			return nil, failure
		}
		if answer.Controller == nil {
			return nil, link.Advise(link.Failf(transport.Protocol, "the answer describes no site"), "check that the URL leads to NiFi")
		}
		return answer.Controller, nil
	})
}

// Peers asks NiFi for its nodes, and returns those that the client would use.
func (c *Client) Peers(ctx context.Context, site *Site) ([]Peer, error) {
	if err := c.checkTransport(site); err != nil {
		return nil, link.At(err, transport.StepSite, c.cluster.own[0].URL)
	}
	own := c.cluster.routes.own(site)
	if c.cluster.direct {
		return own, nil
	}
	advertised, err := askInTurn(c.cluster, slices.Concat(own, c.cluster.known()), transport.StepPeers, func(url string) (peers []advertisement, err error) {
		if c.raw {
			peers, err = c.askPeersRAW(ctx, url, site.Secure)
		} else {
			var list peerList
			err = c.getJSON(ctx, url, sitetosite.PathPeers, &list)
			peers = list.Peers
		}
		if i := slices.IndexFunc(peers, func(a advertisement) bool { return !a.valid() }); i >= 0 && err == nil {
			err = link.Failf(transport.Protocol, "the peer %.300q is not a host and a port", peers[i].address())
		}
		return peers, err
	})
	var peers []Peer
	for _, a := range advertised {
		if url, allowed := c.cluster.routes.locate(a); allowed {
			peers = append(peers, Peer{url, a.address(), max(0, a.Count)})
		} else {
			c.link.Logger.WarnContext(ctx, "a peer is left out, since it is not among the hosts that are trusted with credentials", "peer", a.address())
		}
	}
	if len(peers) == 0 && err == nil {
		return own, nil
	}
	return peers, err
}

func (c *Client) checkTransport(site *Site) *transport.Error {
	switch {
	case !c.raw && site.HTTPPort == 0:
		return link.Advise(link.Failf(transport.Rejected, "Site-to-Site over HTTP is turned off"), "set nifi.remote.input.http.enabled=true")
	case c.raw && site.RAWPort == 0:
		return link.Advise(link.Failf(transport.Rejected, "RAW Site-to-Site is turned off"), "set nifi.remote.input.socket.port, or use HTTP")
	case c.raw && !site.Secure && c.cluster.routes.urls[0].Scheme == "https":
		return link.Advise(link.Failf(transport.TLS, "the RAW port of this https site has no TLS"), "set nifi.remote.input.secure=true")
	}
	return nil
}

// askInTurn returns the first answer of the sources, or else the most telling failure.
func askInTurn[T any](c *cluster, sources []Peer, step transport.Step, ask func(url string) (T, error)) (answer T, _ error) {
	var failure *transport.Error
	for _, url := range c.restingLast(sources) {
		got, err := ask(url)
		if err == nil {
			return got, nil
		}
		latest := link.At(err, step, url)
		c.penalise(url, latest)
		if failure == nil || failure.Class.Retryable() && !latest.Class.Retryable() {
			failure = latest
		}
	}
	return answer, failure
}

// Find returns the port with that id, or else the only one with that name. Its error is a [*transport.Error].
func (s *Site) Find(d Direction, nameOrID string) (Port, error) {
	var named []Port
	var names []string
	for _, port := range s.Ports(d) {
		if port.ID == nameOrID {
			return port, nil
		}
		if port.Name == nameOrID {
			named = append(named, port)
		}
		names = append(names, fmt.Sprintf("%.100q", port.Name))
	}
	switch len(named) {
	case 0:
		slices.Sort(names)
		return Port{}, link.Advise(link.Failf(transport.NotFound, "no %s %q is among [%s]", d, nameOrID, strings.Join(names[:min(len(names), 20)], ", ")),
			"NiFi lists only public ports, and only to a client that has their policy %q", d.policy())
	case 1:
		return named[0], nil
	}
	return Port{}, link.Advise(link.Failf(transport.Rejected, "%d %ss are named %q", len(named), d, nameOrID), "give the id of one")
}

// policy returns what NiFi's user interface calls the policy, which it words from the port's side.
func (d Direction) policy() string {
	return [...]string{"receive data via site-to-site", "send data via site-to-site"}[d]
}

// Probe opens a transaction on one peer and cancels it, which shows whether a send or a receive would be let in.
func (c *Client) Probe(ctx context.Context, site *Site, peer Peer, d Direction, port Port) error {
	t, err := c.open(ctx, site, peer, d, port)
	if err != nil {
		return c.explain(link.At(err, transport.StepCreate, peer.URL), peer, d, port)
	}
	if raw, ok := t.(*rawTransaction); ok {
		raw.reusable = true
	}
	t.end()
	return nil
}

func (c *Client) open(ctx context.Context, site *Site, peer Peer, d Direction, port Port) (transaction, error) {
	if c.raw {
		return c.openRAW(ctx, peer.URL, port.ID, site.Secure)
	}
	return c.openHTTP(ctx, peer.URL, d, port.ID)
}

// explain adds the cure to a failure on a peer.
func (c *Client) explain(failure *transport.Error, peer Peer, d Direction, port Port) *transport.Error {
	unreached := failure.Class == transport.Unreachable || failure.Class == transport.Timeout
	switch {
	case failure.Class == transport.Denied && failure.Step != transport.StepLogin:
		return link.Advise(failure, "the client needs the policy %q on the %s %q (write on %s%s)", d.policy(), d, port.Name, d.path(), port.ID)
	case unreached && peer.Advertised != "" && (failure.Step == transport.StepCreate || failure.Step == transport.StepLogin):
		return link.Advise(failure, "NiFi advertises the peer %s: if that cannot be reached from here, add it to the peer map, or use only your own URL (direct)", peer.Advertised)
	}
	return failure
}
