package listenhttp_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/listenhttp"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const (
	v3   = "application/flowfile-v3"
	form = "--b\r\nContent-Disposition: form-data; name=\"n\"; filename=\"f\"\r\n\r\nfirst\r\n--b\r\n\r\nsecond\r\n--b--\r\n"
)

type listener struct {
	*listenhttp.Handler
	nifitest.Sink
}

func listen(options listenhttp.HandlerOptions) *listener {
	l := &listener{}
	options.Logger = slog.New(slog.DiscardHandler)
	l.Handler = listenhttp.NewHandler(&l.Sink, options)
	return l
}

// ask sends a body of unknown length.
func (l *listener) ask(method, path string, body io.Reader, header ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, path, body), httptest.NewRecorder()
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	l.ServeHTTP(answer, request)
	return answer
}

func (l *listener) post(body string, header ...string) *httptest.ResponseRecorder {
	return l.ask("POST", "/contentListener", io.MultiReader(strings.NewReader(body)), header...)
}

func file(content string, attributes ...string) *flowfile.FlowFile {
	return flowfile.New([]byte(content), attributes...)
}

func pack(files ...*flowfile.FlowFile) string {
	var packed []byte
	for _, f := range files {
		packed, _ = flowfile.V3.Append(packed, f)
	}
	return string(packed)
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func TestPosts(t *testing.T) {
	type files = []*flowfile.FlowFile
	two := files{file("1", "filename", "a", "app.id", "7", "tmp.x", "y"), file("", "filename", "b")}
	app, _ := transport.WholeMatch(`app\..*`)
	small := listenhttp.HandlerOptions{ServerOptions: transport.ServerOptions{MaxBytes: 10_000}}
	const part = "http.multipart."
	for name, c := range map[string]struct {
		options listenhttp.HandlerOptions
		body    string
		header  []string
		status  int
		want    files
	}{
		"packaged names are kept": {body: pack(two...), header: []string{"Content-Type", v3, "filename", "outer.pkg"}, status: 200, want: two},
		"a charset is ignored":    {body: pack(two...), header: []string{"Content-Type", v3 + "; charset=utf-8"}, status: 200, want: two},
		"gzip named twice":        {body: zipped(pack(two...)), header: []string{"Content-Type", v3, "Content-Encoding", "gzip", "flowfile-gzipped", "true"}, status: 200, want: two},
		"plain":                   {body: "hi", header: []string{"filename", "a"}, status: 200, want: files{file("hi", "filename", "a")}},
		"form": {body: form, header: []string{"Content-Type", "multipart/form-data; boundary=b"}, status: 200, want: files{
			file("first", part+"size", "5", part+"name", "n", part+"filename", "f", part+"fragments.sequence.number", "1", part+"fragments.total.number", "2"),
			file("second", part+"size", "6", part+"fragments.sequence.number", "2", part+"fragments.total.number", "2")}},
		"only some attributes": {options: listenhttp.HandlerOptions{ServerOptions: transport.ServerOptions{Keep: app}},
			body: pack(two[0]), header: []string{"Content-Type", v3}, status: 200, want: files{file("1", "app.id", "7")}},
		"only some headers": {options: listenhttp.HandlerOptions{Headers: app, Status: 202},
			header: []string{"app.id", "7", "tmp.x", "y", "x-app.id", "8"}, status: 202, want: files{file("", "app.id", "7")}},
		"never credentials": {options: listenhttp.HandlerOptions{Headers: func(string) bool { return true }},
			header: []string{"Authorization", "s", "Cookie", "s", "A", "b"}, status: 200, want: files{file("", "a", "b")}},

		"empty package":    {header: []string{"Content-Type", v3}, status: 400},
		"cut package":      {body: pack(two...)[:70], header: []string{"Content-Type", v3}, status: 400},
		"cut form":         {body: form[:len(form)-8], header: []string{"Content-Type", "multipart/form-data; boundary=b"}, status: 400},
		"cut gzip":         {body: strings.TrimSuffix(zipped(pack(two...)), "\x00\x00"), header: []string{"Content-Type", v3, "flowfile-gzipped", "true"}, status: 400},
		"other encoding":   {body: "x", header: []string{"Content-Encoding", "br"}, status: 400},
		"from a web page":  {body: "x", header: []string{"Sec-Fetch-Site", "cross-site"}, status: 403},
		"gzip bomb":        {options: small, body: zipped(strings.Repeat("0", 1<<20)), header: []string{"Content-Encoding", "gzip"}, status: 413},
		"too many records": {options: small, body: strings.Repeat(pack(two...), 200), header: []string{"Content-Type", v3}, status: 413},
	} {
		l := listen(c.options)
		if answer := l.post(c.body, c.header...); answer.Code != c.status {
			t.Errorf("%s: status %d: %s", name, answer.Code, answer.Body)
		}
		if difference := cmp.Diff(c.want, l.FlowFiles()); difference != "" {
			t.Errorf("%s: %s", name, difference)
		}
	}
}

func TestCutBetweenRecordsStoresNothing(t *testing.T) {
	for _, mediaType := range []string{v3, "text/plain"} {
		l := listen(listenhttp.HandlerOptions{})
		body := io.MultiReader(strings.NewReader(pack(file("", "a", "b"))), iotest.ErrReader(io.ErrUnexpectedEOF))
		if answer := l.ask("POST", "/contentListener", body, "Content-Type", mediaType); answer.Code != 400 || l.FlowFiles() != nil {
			t.Errorf("%s: status %d", mediaType, answer.Code)
		}
	}
}

func TestSuccessMeansStored(t *testing.T) {
	l := listen(listenhttp.HandlerOptions{BasePath: "/contentListener/"})
	expect := func(answer *httptest.ResponseRecorder, status, stored int) {
		t.Helper()
		if answer.Code != status || len(l.FlowFiles()) != stored {
			t.Errorf("status %d, and %d are stored", answer.Code, len(l.FlowFiles()))
		}
	}
	hold := func() string { return l.post("x", "x-prefer-acknowledge-uri", "true").Header().Get("Location") }
	synctest.Test(t, func(*testing.T) {
		location := hold()
		time.Sleep(61 * time.Second)
		synctest.Wait()
		expect(l.ask("DELETE", location, nil), 404, 0)
	})
	l.FailCommits(errors.New("disk full"))
	expect(l.post("x"), 503, 0)
	expect(l.ask("DELETE", hold(), nil), 500, 0)
	l.FailCommits(nil)
	location := hold()
	expect(l.ask("GET", location, nil), 405, 0)
	expect(l.ask("DELETE", location, nil), 200, 1)
	expect(l.ask("DELETE", location, nil), 404, 1)
	l.SetLimit(1)
	expect(l.post("x"), 503, 1)
	expect(l.ask("GET", "/contentListener/healthcheck", nil), 200, 1)
	expect(l.ask("POST", "/contentListeners", nil), 404, 1)
}

func FuzzHandler(f *testing.F) {
	f.Add(pack(file("hi", "a", "b")), v3, false)
	f.Add(zipped(form), "multipart/form-data; boundary=b", true)
	f.Add("", "application/flowfile", false)
	f.Fuzz(func(t *testing.T, body, mediaType string, gzipped bool) {
		l := listen(listenhttp.HandlerOptions{ServerOptions: transport.ServerOptions{MaxBytes: 1 << 20}})
		answer := l.post(body, "Content-Type", mediaType, "flowfile-gzipped", map[bool]string{true: "true"}[gzipped])
		if stored := len(l.FlowFiles()) > 0; stored != (answer.Code == http.StatusOK) || answer.Code >= 500 {
			t.Errorf("status %d, and stored is %v", answer.Code, stored)
		}
	})
}
