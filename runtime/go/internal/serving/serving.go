// Package serving holds what the ListenHTTP and Site-to-Site servers share.
package serving

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/internal/link"
	"github.com/ffgen/ffgen/runtime/go/transport"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// Rules are a server's options, with the defaults filled in.
type Rules struct{ transport.ServerOptions }

// NewRules fills in the defaults.
func NewRules(o transport.ServerOptions) Rules {
	o.Timeout = cmp.Or(o.Timeout, time.Minute)
	o.TTL = cmp.Or(o.TTL, time.Minute)
	o.MaxBytes = cmp.Or(o.MaxBytes, 16<<30)
	o.MaxOpen = cmp.Or(o.MaxOpen, 256)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Authorize == nil {
		o.Authorize = func(transport.Origin) error { return nil }
	}
	return Rules{o}
}

// OriginOf describes a client. The state is nil without TLS.
func OriginOf(address string, state *tls.ConnectionState) transport.Origin {
	origin := transport.Origin{Address: address}
	if state != nil && len(state.VerifiedChains) > 0 {
		leaf := state.VerifiedChains[0][0]
		origin.Subject, origin.Issuer = distinguishedName(leaf.RawSubject), distinguishedName(leaf.RawIssuer)
	}
	return origin
}

// distinguishedName keeps the certificate's own order, which [pkix.Name] does not.
func distinguishedName(der []byte) string {
	var sequence pkix.RDNSequence
	_, _ = asn1.Unmarshal(der, &sequence) // it has been parsed once already
	var parts []string
	for _, part := range slices.Backward(sequence) {
		parts = append(parts, pkix.RDNSequence{part}.String())
	}
	return strings.Join(parts, ", ")
}

// Body returns a request's body under the server's deadline.
func (r Rules) Body(w http.ResponseWriter, request *http.Request) *link.PacedReader {
	return &link.PacedReader{R: request.Body, Timeout: r.Timeout, SetDeadline: http.NewResponseController(w).SetReadDeadline}
}

// Refuse answers with an error and then hangs up, so that the rest of the body is never waited for.
func Refuse(w http.ResponseWriter, status int, reason string) {
	HangUpAfter(w)
	http.Error(w, reason, status)
}

// HangUpAfter makes the answer that is about to be written the connection's last.
func HangUpAfter(w http.ResponseWriter) {
	w.Header().Set("Connection", "close")
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
}

// A SinkError is a failure on the server's side. Its text is for the log, and not for the client.
type SinkError struct{ error }

func (e SinkError) Unwrap() error { return e.error }

// TooLarge is the error for a batch above MaxBytes.
func (r Rules) TooLarge() error {
	return fmt.Errorf("%w of %d bytes", transport.ErrTooLarge, r.MaxBytes)
}

// TooMany is the reason for turning a client away at MaxOpen.
func (r Rules) TooMany(things string) string {
	return fmt.Sprintf("the limit of %d open %s is reached", r.MaxOpen, things)
}

// Blame returns the status and the words for a client whose batch could not be taken.
func Blame(err error) (status int, reason string) {
	if errors.Is(err, transport.ErrTooLarge) {
		return http.StatusRequestEntityTooLarge, err.Error()
	}
	if _, own := errors.AsType[SinkError](err); own {
		return http.StatusServiceUnavailable, "the batch could not be stored"
	}
	return http.StatusBadRequest, err.Error()
}

// Take adds records to a new delivery, which is left open. After an error there is none.
func (r Rules) Take(ctx context.Context, sink transport.Sink, origin transport.Origin, records iter.Seq2[*flowfile.Record, error]) (_ transport.Delivery, count int, err error) {
	delivery, err := sink.Begin(ctx, origin)
	if err != nil {
		r.Logger.Error("cannot store a batch", "client", origin.Address, "error", err)
		return nil, 0, SinkError{err}
	}
	taken := false
	defer func() {
		if !taken {
			delivery.Rollback()
			r.Logger.Warn("a batch was not taken", "client", origin.Address, "error", err)
		}
	}()
	room := r.MaxBytes
	var content watched
	for record, err := range records {
		if err != nil {
			return nil, 0, err
		}
		if room -= transport.Weight(record); room < 0 {
			return nil, 0, r.TooLarge()
		}
		if r.Keep != nil {
			record.Attributes.DeleteFunc(func(name, _ string) bool { return !r.Keep(name) })
		}
		for name := range record.Attributes.All() {
			if wire.IsBlank(name) { // as NiFi does; a sink could not write it
				return nil, 0, fmt.Errorf("record %d has an attribute with a blank name", count+1)
			}
		}
		content.Reader, record.Content = record.Content, &content
		if err := delivery.Add(record); content.err != nil {
			return nil, 0, content.err
		} else if err != nil {
			return nil, 0, SinkError{err}
		}
		count++
	}
	if count == 0 {
		return nil, 0, errors.New("the batch has no records")
	}
	taken = true
	return delivery, count, nil
}

// Commit ends a delivery, and reports whether it is stored.
func (r Rules) Commit(delivery interface{ Commit() error }, origin transport.Origin) bool {
	err := delivery.Commit()
	if err != nil {
		r.Logger.Error("cannot commit a batch", "client", origin.Address, "error", err)
	}
	return err == nil
}

// watched tells the sender's faults from the sink's, whatever the sink makes of them.
type watched struct {
	io.Reader
	err error
}

func (w *watched) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// Admit reports whether a client is served, and answers it if not. A web page is never served,
// or any site that its user visits could post to a server on loopback.
func (r Rules) Admit(w http.ResponseWriter, request *http.Request, origin transport.Origin) bool {
	err := errors.Join(new(http.CrossOriginProtection).Check(request), r.Authorize(origin))
	if err != nil {
		r.Logger.Warn("a client was refused", "client", origin.Address, "error", err)
		Refuse(w, http.StatusForbidden, err.Error())
	}
	return err == nil
}

// Key ties an id to the client that was given it and to its port, so that nobody else can end the work.
func Key(origin transport.Origin, id string) string {
	return strings.Join([]string{id, origin.Port, origin.Subject}, "\x00")
}
