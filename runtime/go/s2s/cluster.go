package s2s

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/ffgen/ffgen/runtime/go/internal/link"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const (
	refreshAfter = time.Minute
	maxDoublings = 6
)

// A cluster is what a client knows of the nodes, and chooses among them.
type cluster struct {
	client  *Client
	routes  routes
	own     []Peer // the REST APIs that the user named
	direct  bool
	penalty time.Duration

	mu      sync.Mutex
	view    *view // never changed, only replaced
	expires time.Time
	resting map[string]rest // by URL
}

type view struct {
	site  *Site
	peers []Peer
}

type rest struct {
	until    time.Time
	failures int // in a row; 0 for a peer that is only full
}

func newCluster(client *Client, urls []*url.URL, options Options) (*cluster, error) {
	c := &cluster{client: client, direct: options.Direct, penalty: cmp.Or(options.Penalty, time.Second), resting: map[string]rest{}}
	for _, u := range urls {
		c.own = append(c.own, Peer{URL: u.String()})
	}
	var err error
	c.routes, err = newRoutes(urls, options)
	return c, err
}

// attempt opens a transaction on one peer after another, until use says that it is done or fails.
func (c *cluster) attempt(ctx context.Context, d Direction, use func(transaction, Peer) (done bool, _ error)) error {
	v, fresh, err := c.look(ctx)
	if err != nil {
		return err
	}
	failure := c.visit(ctx, v, d, use)
	if failure == nil {
		return nil
	}
	if failure.Class != transport.Local {
		c.mu.Lock()
		c.expires = time.Time{}
		c.mu.Unlock()
	}
	// The port may be new, or may have been made again under the same name.
	if !fresh && failure.Class == transport.NotFound {
		return c.attempt(ctx, d, use)
	}
	return failure
}

func (c *cluster) visit(ctx context.Context, v *view, d Direction, use func(transaction, Peer) (bool, error)) *transport.Error {
	port, err := v.site.Find(d, c.client.port)
	if err != nil {
		return link.At(err, transport.StepSite, c.own[0].URL)
	}
	peers, wait := c.draw(v.peers, d)
	if wait > 0 && link.Sleep(ctx, wait) != nil {
		return link.At(ctx.Err(), transport.StepCreate, peers[0].URL)
	}
	var failure *transport.Error
	answered := false
	for _, peer := range peers {
		step, done := transport.StepCreate, false
		t, err := c.client.open(ctx, v.site, peer, d, port)
		if err == nil {
			step = transport.StepTransfer
			done, err = c.transact(t, peer, use)
		}
		if err == nil {
			if answered = true; done {
				return nil
			}
			continue
		}
		failure = c.client.explain(link.At(err, step, peer.URL), peer, d, port)
		if ctx.Err() != nil {
			return failure
		}
		c.penalise(peer.URL, failure)
		if step != transport.StepCreate || !failure.Class.Retryable() {
			return failure
		}
		if len(peers) > 1 {
			c.client.link.Logger.WarnContext(ctx, "a peer failed", "error", failure.Error())
		}
	}
	if answered {
		return nil
	}
	return failure
}

func (c *cluster) transact(t transaction, peer Peer, use func(transaction, Peer) (bool, error)) (bool, error) {
	defer t.end()
	c.mu.Lock()
	if c.resting[peer.URL].failures > 0 {
		delete(c.resting, peer.URL)
	}
	c.mu.Unlock()
	return use(t, peer)
}

// look returns the site and its peers, and whether they were asked for just now.
func (c *cluster) look(ctx context.Context) (_ *view, fresh bool, _ error) {
	c.mu.Lock()
	old, stale := c.view, time.Now().After(c.expires)
	if stale && old != nil {
		c.expires = time.Now().Add(refreshAfter) // others go on with the old answers meanwhile
	}
	c.mu.Unlock()
	if !stale {
		return old, false, nil
	}
	var v view
	var err error
	if v.site, err = c.client.Site(ctx); err == nil {
		v.peers, err = c.client.Peers(ctx, v.site)
	}
	if err != nil {
		if old != nil && link.Classed(err).Class.Retryable() && ctx.Err() == nil {
			return old, true, nil
		}
		return nil, true, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.view, c.expires = &v, time.Now().Add(refreshAfter)
	return &v, true, nil
}

func (c *cluster) known() []Peer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.view == nil {
		return nil
	}
	return c.view.peers
}

// draw puts the peers that are not resting in a weighted random order. If all rest, it returns
// the one that wakes first, and how long to wait if that one has asked for a pause.
func (c *cluster) draw(peers []Peer, d Direction) (_ []Peer, wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, total := time.Now(), 0.0
	var awake []Peer
	for _, peer := range peers {
		total += float64(peer.Count)
		if !c.resting[peer.URL].until.After(now) {
			awake = append(awake, peer)
		}
	}
	if len(awake) == 0 {
		next := slices.MinFunc(peers, func(a, b Peer) int { return c.resting[a.URL].until.Compare(c.resting[b.URL].until) })
		if r := c.resting[next.URL]; r.failures == 0 && d == Sending {
			wait = r.until.Sub(now)
		}
		return []Peer{next}, wait
	}
	// A race of exponential clocks picks in proportion to the weights, at every place.
	finish := make(map[string]float64, len(awake))
	for _, peer := range awake {
		weight := float64(peer.Count)
		if d == Sending {
			weight = total - weight
		}
		finish[peer.URL] = rand.ExpFloat64() / (weight + 1)
	}
	slices.SortFunc(awake, func(a, b Peer) int { return cmp.Compare(finish[a.URL], finish[b.URL]) })
	return awake, 0
}

// restingLast returns the URLs once each, in their order but for those that rest.
func (c *cluster) restingLast(peers []Peer) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var awake, resting []string
	seen := map[string]bool{}
	for _, peer := range peers {
		switch r := c.resting[peer.URL]; {
		case seen[peer.URL]:
		case r.failures > 0 && r.until.After(time.Now()):
			resting = append(resting, peer.URL)
		default:
			awake = append(awake, peer.URL)
		}
		seen[peer.URL] = true
	}
	return append(awake, resting...)
}

func (c *cluster) penalise(url string, failure *transport.Error) {
	if !failure.Class.Retryable() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	failures := c.resting[url].failures
	c.resting[url] = rest{time.Now().Add(c.penalty << min(failures, maxDoublings)), failures + 1}
}

// pause rests a peer whose queue has become full.
func (c *cluster) pause(peer Peer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.resting[peer.URL] = rest{until: time.Now().Add(c.penalty)}
}
