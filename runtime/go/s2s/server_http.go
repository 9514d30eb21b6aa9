package s2s

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
	"github.com/ffgen/ffgen/runtime/go/internal/link"
	"github.com/ffgen/ffgen/runtime/go/internal/serving"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// An openTransaction has work once its data has moved.
type openTransaction struct {
	work interface {
		Commit() error
		Rollback()
	}
	count    int
	checksum string
}

func (t *openTransaction) Rollback() {
	if t.work != nil {
		t.work.Rollback()
	}
}

// A call is a request about a port, from a client that may use it.
type call struct {
	http.ResponseWriter
	*http.Request
	port   *port
	origin transport.Origin
	terms  terms
}

func (c call) key() string { return serving.Key(c.origin, c.PathValue("transaction")) }

func (c call) answer(status int, r response, count int) {
	if status >= 400 && c.ContentLength != 0 {
		serving.HangUpAfter(c.ResponseWriter)
	}
	writeJSON(c.ResponseWriter, status, result{int32(r.Code), r.Message, count})
}

func (c call) abort(status int, message string) { c.answer(status, response{codeAbort, message}, 0) }

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that has gone learns nothing either way
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(sitetosite.HeaderProtocolVersion, sitetosite.HTTPProtocolVersion)
	// NiFi's client halves this for a timer, which must not be zero.
	w.Header().Set(sitetosite.HeaderTransactionTTL, strconv.Itoa(max(2, int(s.rules.TTL/time.Second))))
	s.mux.ServeHTTP(w, r)
}

func (s *Server) route() {
	s.mux.HandleFunc("GET "+sitetosite.PathAPI+sitetosite.PathSite, s.describe)
	s.mux.HandleFunc("GET "+sitetosite.PathAPI+sitetosite.PathPeers, func(w http.ResponseWriter, r *http.Request) {
		if s.rules.Admit(w, r, serving.OriginOf(r.RemoteAddr, r.TLS)) {
			writeJSON(w, http.StatusOK, peerList{[]advertisement{asDialled(r)}})
		}
	})
	for _, d := range []Direction{Sending, Receiving} {
		handle := func(method, path string, handler func(call)) {
			pattern := method + " " + sitetosite.PathAPI + d.path() + "{port}" + sitetosite.PathTransactions + path
			s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.admit(w, r, d, handler) })
		}
		handle(http.MethodPost, "", s.create)
		handle(http.MethodPut, "/{transaction}", s.extend)
		handle(http.MethodDelete, "/{transaction}", s.finish)
		handle([...]string{http.MethodPost, http.MethodGet}[d], "/{transaction}"+sitetosite.PathFlowFiles, s.transfer)
	}
}

func asDialled(r *http.Request) advertisement {
	own := ownURL(r)
	port, _ := strconv.Atoi(link.Port(own))
	return advertisement{Host: own.Hostname(), Port: port, Secure: r.TLS != nil}
}

func ownURL(r *http.Request) *url.URL {
	if r.TLS != nil {
		return &url.URL{Scheme: "https", Host: r.Host}
	}
	return &url.URL{Scheme: "http", Host: r.Host}
}

func (s *Server) describe(w http.ResponseWriter, r *http.Request) {
	origin := serving.OriginOf(r.RemoteAddr, r.TLS)
	if !s.rules.Admit(w, r, origin) {
		return
	}
	site := Site{ID: stableID(s.name), Name: s.name, HTTPPort: asDialled(r).Port, Secure: r.TLS != nil,
		InputPorts: s.portsFor(origin, Sending), OutputPorts: s.portsFor(origin, Receiving)}
	if raw := s.raw.Load(); raw != nil {
		site.RAWPort = raw.number
	}
	writeJSON(w, http.StatusOK, map[string]any{"controller": struct {
		Site
		InstanceID      string `json:"instanceId"`
		Comments        string `json:"comments"`
		InputPortCount  int    `json:"inputPortCount"`
		OutputPortCount int    `json:"outputPortCount"`
	}{site, site.ID, "", len(site.InputPorts), len(site.OutputPorts)}})
}

func (s *Server) admit(w http.ResponseWriter, r *http.Request, d Direction, handler func(call)) {
	c := call{ResponseWriter: w, Request: r, port: s.ports[r.PathValue("port")]}
	if c.port == nil || c.port.direction != d {
		c.answer(http.StatusNotFound, response{Code: sitetosite.TransferCodeUnknownPort}, 0)
		return
	}
	if c.origin = atPort(serving.OriginOf(r.RemoteAddr, r.TLS), c.port); !s.rules.Admit(w, r, c.origin) {
		return
	}
	var err error
	if c.terms, err = parseTerms(func(s setting) string { return r.Header.Get(s.header) }); err != nil {
		c.answer(http.StatusBadRequest, response{sitetosite.TransferCodeIllegalPropertyValue, err.Error()}, 0)
	} else if r.Header.Get(sitetosite.HeaderProtocolVersion) == "" {
		c.abort(http.StatusBadRequest, "the header "+sitetosite.HeaderProtocolVersion+" is missing")
	} else {
		handler(c)
	}
}

func (s *Server) create(c call) {
	id := uuid.NewString()
	if c.port.full() {
		c.answer(http.StatusServiceUnavailable, response{Code: codeFull}, 0)
		return
	}
	if !s.transactions.Add(serving.Key(c.origin, id), &openTransaction{}) {
		c.answer(http.StatusServiceUnavailable, response{codeFull, s.rules.TooMany("transactions")}, 0)
		return
	}
	header := c.ResponseWriter.Header()
	header.Set("Location", ownURL(c.Request).JoinPath(c.URL.EscapedPath(), id).String())
	header.Set(sitetosite.HeaderLocationIntent, sitetosite.IntentTransaction)
	c.answer(http.StatusCreated, response{Code: codeOK}, 0)
}

const noSuchTransaction = "the transaction is unknown, has expired or has ended"

func (s *Server) extend(c call) {
	if s.transactions.Extend(c.key()) {
		c.answer(http.StatusOK, response{Code: codeContinue}, 0)
	} else {
		c.abort(http.StatusNotFound, noSuchTransaction)
	}
}

func (s *Server) transfer(c call) {
	found := s.transactions.Use(c.key(), func(t *openTransaction) (keep bool) {
		switch {
		case t.work != nil:
			c.abort(http.StatusBadRequest, "a transaction has one transfer")
			return false
		case c.port.direction == Sending:
			return s.takeBody(c, t)
		}
		return s.giveBody(c, t)
	})
	if !found {
		c.abort(http.StatusNotFound, noSuchTransaction)
	}
}

// takeBody leaves its answer in the buffer, so the client cannot commit before the transaction is free again.
func (s *Server) takeBody(c call, t *openTransaction) bool {
	packets := newBodyReader(s.rules.Body(c.ResponseWriter, c.Request), c.terms.compress)
	delivery, count, err := s.rules.Take(c.Context(), c.port.sink, c.origin, packets.all)
	if err != nil {
		c.abort(serving.Blame(err))
		return false
	}
	t.work, t.count = delivery, count
	c.ResponseWriter.Header().Set("Content-Type", "text/plain")
	c.WriteHeader(http.StatusAccepted)
	_, _ = io.WriteString(c.ResponseWriter, packets.sum.String()) // digits and no newline, since clients compare the text
	return true
}

func (s *Server) giveBody(c call, t *openTransaction) bool {
	offer, err := s.lease(c.Context(), c.port, c.origin)
	if err != nil {
		c.abort(http.StatusInternalServerError, "the queue could not be read")
	}
	if offer == nil {
		return false // with status 200, unless that failed. NiFi's client never ends an empty transaction.
	}
	t.work = offer
	c.ResponseWriter.Header().Set("Content-Type", "application/octet-stream")
	c.WriteHeader(http.StatusAccepted)
	control := http.NewResponseController(c.ResponseWriter)
	buffer := link.NewBuffer(&link.PacedWriter{W: c.ResponseWriter, Timeout: s.rules.Timeout, SetDeadline: control.SetWriteDeadline})
	defer link.Recycle(buffer)
	packets := newPacketWriter(buffer, c.terms.compress)
	if t.count, err = offer.write(packets, c.terms.limits, func() {}); err == nil {
		err = buffer.Flush()
	}
	if err != nil {
		s.rules.Logger.Warn("a batch was not given", "client", c.origin.Address, "error", err)
		panic(http.ErrAbortHandler) // a body that ended cleanly would look whole
	}
	t.checksum = packets.sum.String()
	return true
}

// finish never refuses a commit with a 5xx, which MiNiFi C++ would count as delivered.
func (s *Server) finish(c call) {
	query := c.URL.Query()
	t, found := s.transactions.Take(c.key())
	switch {
	case query.Get(sitetosite.QueryResponseCode) != strconv.Itoa(int(codeConfirm)):
		if found {
			t.Rollback()
		}
		c.answer(http.StatusOK, response{Code: codeCancel}, 0)
	case !found:
		c.abort(http.StatusNotFound, noSuchTransaction)
	case t.work == nil:
		c.abort(http.StatusBadRequest, "no data has moved in this transaction")
	case c.port.direction == Sending:
		if r := s.commitSent(t.work, c.port, c.origin); r.Code == codeAbort {
			c.abort(http.StatusBadRequest, r.Message)
		} else {
			c.answer(http.StatusOK, r, t.count)
		}
	case query.Get(sitetosite.QueryChecksum) != t.checksum:
		t.Rollback()
		c.answer(http.StatusBadRequest, response{Code: codeBadChecksum}, 0)
	case s.rules.Commit(t.work, c.origin):
		c.answer(http.StatusOK, response{Code: codeConfirm}, t.count)
	default:
		c.abort(http.StatusBadRequest, "the batch could not be dropped, and will be offered again")
	}
}
