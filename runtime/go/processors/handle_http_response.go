package processors

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/internal/link"
)

var (
	statusCode       = &flow.Property{Name: "HTTP Status Code", Kind: flow.Expression, Required: true, Doc: "From 200 to 599"}
	headerAttributes = &flow.Property{
		Name: "Attributes for HTTP Response", Aliases: []string{"Attributes to add to the HTTP Response (Regex)"}, Kind: flow.Pattern,
		Doc: "A regular expression for the attributes that become headers",
	}
)

// HandleHTTPResponse is NiFi's HandleHttpResponse.
var HandleHTTPResponse = &flow.Type{
	Name:       "HandleHttpResponse",
	Doc:        "Answers the request that `http.context.identifier` names, with the content as the body. The default Content-Type is `application/octet-stream`.",
	Properties: []*flow.Property{statusCode, headerAttributes},
	Dynamic:    &flow.Property{Name: "a header", Kind: flow.Expression, Doc: "Its value. A blank one is left out."},
	Lacks:      []string{httpContextMap},
	Relationships: []flow.Relationship{
		{Name: flow.Success, Doc: "The answer was handed to the client's connection"},
		{Name: flow.Failure, Doc: "The status is wrong, or no client waits any more. The reason is in the attribute `error`."},
	},
	New: func(c *flow.Config) flow.Processor {
		r := &responder{status: parsing(c, statusCode, parseStatus), headers: dynamicExpressions(c), isHeader: wholeMatch(c, headerAttributes, false)}
		return flow.Each(func(s *flow.Session, f *flow.FlowFile) error { return settle(s, f, flow.Success, r.respond(s, f)) })
	},
}

// waiting maps the id of each open request to the channel for its response. Whoever deletes an entry answers it.
// The ids are random, so flows in one process can share the map.
var waiting sync.Map

type response struct {
	status int
	header http.Header
	body   func(io.Writer) error
	done   chan error
}

func (r response) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	paced := &link.PacedWriter{W: w, Timeout: 30 * time.Second, SetDeadline: http.NewResponseController(w).SetWriteDeadline}
	err := r.body(paced)
	_ = paced.SetDeadline(time.Now().Add(paced.Timeout)) // for what is still buffered
	if errors.Is(err, http.ErrBodyNotAllowed) {
		err = nil
	}
	r.done <- err
}

func parseStatus(text string) (int, error) {
	status, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || status < 200 || status > 599 {
		return 0, fmt.Errorf("%q is not a status from 200 to 599", text)
	}
	return status, nil
}

type responder struct {
	status   func(el.Attributes) (int, error)
	headers  []namedExpression
	isHeader func(string) bool
}

func (r *responder) respond(s *flow.Session, f *flow.FlowFile) error {
	// A body up to this size is handed over whole, so that a slow client holds up no other.
	const handedOver = 4 << 20
	answer, err := r.prepare(f)
	if err != nil {
		return err
	}
	streamed := f.Size() > handedOver
	answer.body = func(w io.Writer) error { return s.Export(f, w) }
	if !streamed {
		content, err := s.Bytes(f)
		if err != nil {
			return err
		}
		answer.body = func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		}
	}
	client, open := waiting.LoadAndDelete(f.Value(attrContextID))
	if !open {
		return errors.New("no request waits for this answer: it has been answered, has expired, or was made before a restart")
	}
	if client.(chan response) <- answer; streamed {
		err = <-answer.done
	}
	if err == nil {
		s.Report(f, provenance.Send, "http://"+f.Value("http.remote.host"))
	}
	return err
}

func (r *responder) prepare(f *flow.FlowFile) (response, error) {
	status, statusErr := r.status(f)
	values, err := appendTexts(nil, r.headers, f)
	header := http.Header{"Content-Type": {octetStream}}
	set := func(name, value string) {
		if strings.TrimSpace(value) != "" {
			header.Set(name, value)
		}
	}
	for i, value := range values {
		set(r.headers[i].name, value)
	}
	for name, value := range f.All() {
		if r.isHeader(name) {
			set(name, value)
		}
	}
	header.Set("Content-Length", strconv.FormatInt(f.Size(), 10))
	return response{status: status, header: header, done: make(chan error, 1)}, errors.Join(statusErr, err)
}
