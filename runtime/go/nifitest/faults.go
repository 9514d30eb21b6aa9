package nifitest

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
)

// A Fault handles one HTTP request in place of the server.
type Fault func(*Exchange)

// An Exchange is a request with the means to answer it, well or badly.
type Exchange struct {
	W      http.ResponseWriter
	R      *http.Request
	server *Server
}

// A Reply is an answer that has not been sent.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Handle lets the server act on the request, and returns what it would have answered.
func (e *Exchange) Handle() *Reply {
	recorder := httptest.NewRecorder()
	e.server.behave(recorder, e.R)
	return &Reply{recorder.Code, recorder.Header(), recorder.Body.Bytes()}
}

// Send writes a reply, and leaves its body open until the fault returns.
func (e *Exchange) Send(reply *Reply) {
	maps.Copy(e.W.Header(), reply.Header)
	e.W.WriteHeader(reply.Status)
	_, _ = e.W.Write(reply.Body) // the client may have gone
	_ = http.NewResponseController(e.W).Flush()
}

// Cut breaks the connection off. It does not return.
func (e *Exchange) Cut() { panic(http.ErrAbortHandler) }

// Wait lets time pass, but cuts the connection if the client or the server goes away first.
func (e *Exchange) Wait(delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-e.R.Context().Done():
		e.Cut()
	case <-e.server.closed:
		e.Cut()
	}
}

// Stall says no more. It does not return.
func (e *Exchange) Stall() {
	for {
		e.Wait(time.Hour)
	}
}

// Cut is the fault of hanging up before the request is looked at.
func Cut(e *Exchange) { e.Cut() }

// Stall is the fault of neither reading the request nor answering it.
func Stall(e *Exchange) { e.Stall() }

// LoseReply is the fault of acting on the request and then hanging up.
func LoseReply(e *Exchange) {
	e.Handle()
	e.Cut()
}

// Drip is the fault of acting on the request and then sending a body without end, a byte at a time.
func Drip(e *Exchange) {
	reply := e.Handle()
	for i := 0; ; i++ {
		e.Send(&Reply{reply.Status, reply.Header, append(reply.Body, ' ')[min(i, len(reply.Body)):][:1]})
		e.Wait(100 * time.Millisecond)
	}
}

// Answer reads the request and answers without acting on it. The header is a list of names and values.
func Answer(status int, body string, header ...string) Fault {
	return func(e *Exchange) {
		_, _ = io.Copy(io.Discard, e.R.Body)
		for pair := range slices.Chunk(header, 2) {
			e.W.Header().Set(pair[0], pair[1])
		}
		e.W.WriteHeader(status)
		fmt.Fprint(e.W, body)
	}
}

// Code is an Answer with a Site-to-Site response code.
func Code(status int, code sitetosite.TransferCode) Fault {
	return Answer(status, fmt.Sprintf(`{"responseCode":%d,"message":"scripted"}`, int(code)), "Content-Type", "application/json")
}

// Rewrite acts on the request, and changes the reply before it is sent.
func Rewrite(change func(*Reply)) Fault {
	return func(e *Exchange) {
		reply := e.Handle()
		change(reply)
		e.Send(reply)
	}
}
