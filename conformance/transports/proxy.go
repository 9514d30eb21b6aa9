package transports

import (
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
)

// proxy starts a forward proxy and returns its URL. It is also the scenario's resolver: the one name
// that it knows is nifi.test, which leads to the server. The login is user:password, or nothing.
func (s stage) proxy(login string) string {
	forward := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Host, r.Out.Host = s.Address(), r.In.Host },
		Transport: &http.Transport{DisableKeepAlives: true},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case login != "" && r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(login)):
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case !strings.HasPrefix(r.Host, "nifi.test:"):
			w.WriteHeader(http.StatusBadGateway)
		case r.Method == http.MethodConnect:
			tunnel(w, s.Address())
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	s.driver.cleanups = append(s.driver.cleanups, proxy.Close)
	if login != "" {
		return strings.Replace(proxy.URL, "//", "//"+login+"@", 1)
	}
	return proxy.URL
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer client.Close()
		_, _ = io.Copy(client, server)
	}()
	_, _ = io.Copy(server, buffered)
}

func (s stage) openByName(kind string, options Options) {
	s.open(kind, options.With(Options{"url": strings.Replace(s.options(kind)["url"], loopback, "nifi.test", 1)}))
}

func proxyCases() []conformance.Case {
	return slices.Concat(kinds("proxy/clear-text", func(d *Driver, kind string) {
		s := d.serve(nifitest.Options{})
		proxy := s.proxy("user:s3cret")
		s.openByName(kind, Options{"proxy": proxy})
		d.Send(Awkward()...).Delivered()
		s.holds(Awkward()...)
		s.openByName(kind, Options{"proxy": strings.Replace(proxy, "s3cret", "s3cret-wrong", 1)})
		d.Send(Numbered(1)...).Is("not_delivered denied").keepsSecrets()
	}), kinds("proxy/tunnel", func(d *Driver, kind string) {
		_, server, trust := d.secure("nifi.test")
		s := d.serve(server)
		s.openByName(kind, trust.With(Options{"proxy": s.proxy("user:s3cret")}))
		d.Send(Numbered(2)...).Delivered()
		s.header(transfer, "Proxy-Authorization", "")
	}), []conformance.Case{Case("peers/name-does-not-resolve", func(d *Driver) {
		_, server, trust := d.secure("nifi.test")
		s := d.serve(server)
		s.Advertise(nifitest.Peer{Address: "nifi-0.cluster.test:8443"})
		options := trust.With(Options{"proxy": s.proxy("")})
		s.openByName(s2s, options)
		d.Send(Numbered(1)...).Is("not_delivered unreachable create").Says("nifi-0.cluster.test", "map", "direct")
		s.openByName(s2s, options.With(Options{"peerMap": "nifi-0.cluster.test=nifi.test"}))
		d.Send(Numbered(1)...).Delivered()
	})})
}
