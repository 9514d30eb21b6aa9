package processors_test

import (
	"crypto/tls"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ffgen/ffgen/internal/testpki"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

type answer struct {
	Status int
	Body   string
	header http.Header
}

func call(t *testing.T, secure *tls.Config, method, url, body string, header ...string) answer {
	request, _ := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := (&http.Transport{TLSClientConfig: secure, DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}).RoundTrip(request)
	if err != nil {
		return answer{Body: err.Error()}
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, string(data), response.Header}
}

func TestListenHTTP(t *testing.T) {
	port := freePort(t)
	url := "http://127.0.0.1:" + port + "/contentListener"
	r := flowtest.New(t, processors.ListenHTTP, props{"Listening Port": port, "HTTP Headers for Attributes": "X-.*"})
	r.Start()
	bundle := record("a", "filename", "a.txt", "uuid", "theirs") + record("b", "filename", "b.txt")
	same(t, 400, call(t, nil, "POST", url, bundle[:len(bundle)-1], "Content-Type", v3).Status)
	r.Expect(flow.Success, 0)
	same(t, 200, call(t, nil, "POST", url, bundle, "Content-Type", v3, "filename", "outer.pkg").Status)

	must(t, r.Flow.StopProcessor(t.Context(), flowtest.Name))
	r.Start()
	same(t, 200, call(t, nil, "POST", url, "plain", "filename", "c.txt", "X-Site", "north").Status)
	files := r.Expect(flow.Success, 3)
	same(t, []string{"a.txt", "b.txt", "c.txt"}, values(files, "filename"))
	same(t, []string{"", "", "north"}, values(files, "x-site"))
	same(t, "127.0.0.1", files[0].Attributes.Value("restlistener.remote.source.host"))
	contains(t, r.Events()[0].Detail, "urn:nifi:theirs")
}

func TestListenersRefuseWhatTheyCannotStore(t *testing.T) {
	for _, kind := range []*flow.Type{processors.ListenHTTP, processors.HandleHTTPRequest} {
		for _, kept := range []store.Store{&refusingStore{}, &store.Memory{}} {
			port := freePort(t)
			var d flow.Definition
			d.Add("listen", kind, props{"Listening Port": port})
			d.Add("log", processors.LogAttribute, nil, flow.Success).Stopped = true
			d.Connect("listen", "log", flow.Success).MaxCount = 1
			f, err := flow.New(&d, flow.Options{Store: kept})
			must(t, err)
			must(t, f.Start())
			url := "http://127.0.0.1:" + port + "/contentListener"
			if _, takes := kept.(*store.Memory); takes {
				go call(t, nil, "POST", url, "fills the queue")
				flowtest.Eventually(t, "back pressure", func() bool { return f.Stats().Queues["listen->log"].Full })
			}
			same(t, 503, call(t, nil, "POST", url, "x").Status)
			must(t, f.Stop(ended(t)))
		}
	}
}

func TestListenWithMutualTLS(t *testing.T) {
	dir, port, authority := t.TempDir(), freePort(t), testpki.NewAuthority("test")
	r := flowtest.New(t, processors.ListenHTTP, props{
		"Listening Port": port, "Authorized Subject DN Pattern": "CN=friend",
		"Keystore Filename":            write(t, filepath.Join(dir, "keys"), string(authority.Issue("server", "127.0.0.1").KeyStore("secret"))),
		"Password File":                write(t, filepath.Join(dir, "password"), "\ufeffsecret\r\n"),
		"Certificate Authorities File": write(t, filepath.Join(dir, "ca"), string(authority.CertPEM())),
	})
	r.Start()
	url := "https://127.0.0.1:" + port + "/contentListener"
	same(t, 0, call(t, authority.Trusting(), "POST", url, "x").Status)
	same(t, 403, call(t, authority.Trusting(authority.Issue("friendly")), "POST", url, "x").Status)
	same(t, 200, call(t, authority.Trusting(authority.Issue("friend")), "POST", url, "x").Status)
	same(t, "CN=friend", r.Expect(flow.Success, 1)[0].Attributes.Value("restlistener.remote.user.dn"))
}

func TestRequestsGetTheirOwnResponses(t *testing.T) {
	port := freePort(t)
	var d flow.Definition
	d.Add("request", processors.HandleHTTPRequest, props{"Listening Port": port, "Allowed Paths": "/echo", "Maximum Request Size": "6 MB"})
	d.Add("response", processors.HandleHTTPResponse, props{"HTTP Status Code": "201", "X-Echo": "${'http.query.param.q'}"}, flow.Success, flow.Failure)
	d.Connect("request", "response", flow.Success)
	f, err := flow.New(&d, flow.Options{})
	must(t, err)
	must(t, f.Start())
	url := "http://127.0.0.1:" + port + "/echo"

	var clients sync.WaitGroup
	for i := range 30 {
		clients.Go(func() {
			body := strings.Repeat("<html>", i*i*i*40)
			if got := call(t, nil, "POST", url, body); got.Status != 201 || got.Body != body || got.header.Get("Content-Type") != "application/octet-stream" {
				t.Errorf("request %d: status %d, %d bytes of %s", i, got.Status, len(got.Body), got.header.Get("Content-Type"))
			}
		})
	}
	clients.Wait()
	header := call(t, nil, "GET", url+"?q=a%0D%0AX-Added:+1", "").header
	same(t, []string{"a  X-Added: 1", ""}, []string{header.Get("X-Echo"), header.Get("X-Added")})
	same(t, 404, call(t, nil, "GET", url+"/more", "").Status)
	same(t, 405, call(t, nil, "PATCH", url, "").Status)
	same(t, 413, call(t, nil, "POST", url, strings.Repeat("x", 7<<20), "Expect", "100-continue").Status)
	must(t, f.Drain(t.Context()))
}

func TestAnUnansweredRequestExpires(t *testing.T) {
	port := freePort(t)
	r := flowtest.New(t, processors.HandleHTTPRequest, props{"Listening Port": port, "Request Expiration": "10 ms"})
	r.Start()
	same(t, 503, call(t, nil, "PUT", "http://127.0.0.1:"+port+"/a%20b?k=%C3%A9", "body", "Content-Type", "text/x", "Authorization", "secret", "User-Agent", "test").Status)
	got := own(r.Expect(flow.Success, 1)[0])
	id := got["http.context.identifier"]
	same(t, attrs{
		"http.context.identifier": id, "mime.type": "text/x", "http.method": "PUT", "http.request.uri": "/a%20b", "http.query.string": "k=é",
		"http.query.param.k": "é", "http.remote.host": "127.0.0.1", "http.remote.addr": "127.0.0.1", "http.protocol": "HTTP/1.1",
		"http.headers.Host": "127.0.0.1:" + port, "http.headers.Content-Type": "text/x", "http.headers.Content-Length": "4",
		"http.headers.User-Agent": "test", "http.headers.Connection": "close", "http.headers.Accept-Encoding": "gzip",
	}, got)
	failed(t, once(t, processors.HandleHTTPResponse, props{"HTTP Status Code": "200"}, "late", "http.context.identifier", id), "late", "no request waits")
}
