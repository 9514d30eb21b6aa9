package listenhttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/cookiejar"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/listenhttp"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

func ExampleClient() {
	nifi := nifitest.NewServer(nifitest.Options{})
	defer nifi.Close()
	nifi.Script(transport.StepTransfer, nifitest.Answer(503, "")) // the first POST meets back pressure
	ctx, url := context.Background(), nifi.ListenURL

	client, err := listenhttp.NewClient(url, listenhttp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	batcher := transport.NewBatcher(client, transport.BatcherOptions{})
	for i := range 2500 {
		if err := batcher.Add(ctx, flowfile.New(nil, "reading", fmt.Sprint(i))); err != nil {
			break // Close reports it too
		}
	}
	err = batcher.Close(ctx)

	fmt.Println(len(nifi.Input.FlowFiles()), err)
	// Output: 2500 <nil>
}

type tagging struct{ http.RoundTripper }

func (t tagging) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("X-Own", "yes")
	return t.RoundTripper.RoundTrip(request)
}

func TestCallersOwnClient(t *testing.T) {
	nifi := nifitest.NewServer(nifitest.Options{})
	defer nifi.Close()
	nifi.Always(transport.StepNegotiate, nifitest.Rewrite(func(r *nifitest.Reply) { r.Header.Set("Set-Cookie", "a=b") }))
	jar, _ := cookiejar.New(nil)
	own := &http.Client{Transport: tagging{&http.Transport{}}, Jar: jar}
	client, err := listenhttp.NewClient(nifi.ListenURL, listenhttp.Options{Hold: true, Options: transport.Options{HTTPClient: own}})
	if err == nil {
		err = client.Send(t.Context(), file("", "a", "b"))
	}
	if err != nil || len(nifi.Requests()) != 3 || own.Jar == nil || own.CheckRedirect != nil {
		t.Fatalf("%v after %d requests, or the caller's client was changed", err, len(nifi.Requests()))
	}
	for _, request := range nifi.Requests() {
		if request.Header.Get("X-Own") == "" || request.Header.Get("Cookie") != "" {
			t.Errorf("%s: %v", request.Step, request.Header)
		}
	}
}
