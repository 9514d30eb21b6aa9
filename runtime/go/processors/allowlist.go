package processors

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/s2s"
)

var allowedDestinations = &flow.Property{
	Name: "Allowed Destinations",
	Doc: "Hosts, as `host`, `host:port` or `*.example.com`, separated by commas. Any other Remote URL is a failure. " +
		"A token goes only to these, so a token with a Remote URL that varies needs the list.",
}

// An allowList holds hosts with optional ports. An empty one allows all.
type allowList []*url.URL

func newAllowList(c *flow.Config) allowList {
	var list allowList
	for _, entry := range commaList(strings.ToLower(c.Text(allowedDestinations))) {
		parsed, err := url.Parse("//" + entry)
		if err != nil || parsed.Host != entry || parsed.Hostname() == "" || strings.Contains(strings.TrimPrefix(entry, "*."), "*") {
			c.Reject(allowedDestinations, fmt.Errorf("%q is not a host, a host:port or a *.domain", entry))
			continue
		}
		list = append(list, parsed)
	}
	if c.Has(allowedDestinations) && list == nil {
		c.Reject(allowedDestinations, errEmpty)
	}
	return list
}

// admit returns text if it is one or more URLs that are all allowed.
func (list allowList) admit(text string) (string, error) {
	urls, err := s2s.ParseURLs(text)
	for _, u := range urls {
		if list != nil && !slices.ContainsFunc(list, func(entry *url.URL) bool { return covers(entry, u) }) {
			return "", fmt.Errorf("%s is not among the %s", u.Host, allowedDestinations.Name)
		}
	}
	return strings.TrimSpace(text), err
}

func covers(entry, u *url.URL) bool {
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	domain, wildcard := strings.CutPrefix(entry.Hostname(), "*")
	// A colon marks an IPv6 address, whose zone could end like any domain.
	return (host == domain || wildcard && strings.HasSuffix(host, domain) && !strings.Contains(host, ":")) && (entry.Port() == "" || entry.Port() == port)
}

// hosts returns the peers, beyond a destination's own host, that may see a token.
func (list allowList) hosts() (hosts []string) {
	for _, entry := range list {
		hosts = append(hosts, entry.Hostname())
	}
	return hosts
}
