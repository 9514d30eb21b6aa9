package link

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/transport"
)

// Failf returns a failure of a known class. [At] says later where it happened.
func Failf(class transport.Class, format string, args ...any) *transport.Error {
	return &transport.Error{Outcome: transport.NotDelivered, Class: class, Err: fmt.Errorf(format, args...)}
}

// Local marks an error as the caller's own, even if it comes from another transport.
func Local(err error) *transport.Error {
	return &transport.Error{Outcome: transport.NotDelivered, Class: transport.Local, Err: err}
}

// Advise adds what to change to a failure.
func Advise(failure *transport.Error, format string, args ...any) *transport.Error {
	failure.Advice = fmt.Sprintf(format, args...)
	return failure
}

// At gives a failure its step and its peer, unless it has them. An error without a class is taken to be the network's.
func At(err error, step transport.Step, peer string) *transport.Error {
	failure := Classed(err)
	if failure.Step == "" {
		failure.Step, failure.Peer = step, peer
	}
	return failure
}

// Classed returns the failure that an error is or wraps, or else classifies it as an error of the network.
func Classed(err error) *transport.Error {
	if failure, ok := errors.AsType[*transport.Error](err); ok {
		return failure
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // the step and the peer say more than the method and the URL
	}
	failure := &transport.Error{Outcome: transport.NotDelivered, Class: transport.TLS, Err: err}
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case has[x509.HostnameError](err):
		failure.Advice = serverNameAdvice
	case has[x509.UnknownAuthorityError](err):
		failure.Advice = "trust the authority that signed the server's certificate, with a CA file or a trust store"
	case has[*tls.CertificateVerificationError](err):
	case has[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		failure.Advice = "the server does not speak TLS on this port: try http://"
	case operation != nil && operation.Op == "remote error":
		failure.Advice = "the server probably wants a client certificate from an authority that it trusts"
	case errors.Is(err, os.ErrDeadlineExceeded):
		failure.Class, failure.Err = transport.Timeout, errSilent
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		failure.Class, failure.Err = transport.Unreachable, fmt.Errorf("the connection was closed: %w", err)
	default:
		failure.Class = transport.Unreachable
	}
	return failure
}

const serverNameAdvice = "use a name from the server's certificate in the URL, or set it as the server name"

var errSilent = fmt.Errorf("the server did not answer in time: %w", os.ErrDeadlineExceeded)

func has[T error](err error) bool {
	_, found := errors.AsType[T](err)
	return found
}

// blameContext reclasses a failure that came about because the caller gave up.
func blameContext(ctx context.Context, failure *transport.Error) {
	if ctx.Err() != nil && failure.Class != transport.Local {
		failure.Class, failure.Err, failure.Advice = transport.Cancelled, ctx.Err(), ""
	}
}

// Unexpected returns the failure that an answer stands for, when it is not the one that was hoped for.
func (a *Answer) Unexpected() *transport.Error {
	failure := Failf(transport.Rejected, "%s", a)
	switch status := a.Status; {
	case status < 400:
		failure.Class = transport.Protocol
		failure.Advice = "check that the URL leads to NiFi, and that its host is in nifi.web.proxy.host"
	case status == http.StatusUnauthorized:
		failure.Class, failure.Advice = transport.Denied, "give a client certificate, a valid token, or a user and password"
	case status == http.StatusForbidden, status == http.StatusProxyAuthRequired:
		failure.Class = transport.Denied
	case status == http.StatusNotFound:
		failure.Class = transport.NotFound
	case status == http.StatusMisdirectedRequest:
		failure.Class, failure.Advice = transport.TLS, "add the URL's host and port to nifi.web.proxy.host"
	case status == http.StatusBadRequest && strings.Contains(string(a.Body), "Invalid SNI"):
		failure.Class, failure.Advice = transport.TLS, serverNameAdvice
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		failure.Class = transport.Busy
	case status == http.StatusRequestTimeout, status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		failure.Class = transport.Unavailable
	}
	return failure
}

// IsHTML reports whether the answer is a page for people, as NiFi 1 sends with status 200 to a Host that it does not know.
func (a *Answer) IsHTML() bool { return bytes.HasPrefix(bytes.TrimSpace(a.Body), []byte("<")) }

func (a *Answer) String() string {
	status := fmt.Sprintf("status %d %s", a.Status, http.StatusText(a.Status))
	switch text := strings.Join(strings.Fields(string(a.Body[:min(len(a.Body), 400)])), " "); {
	case text == "":
		return status
	case a.IsHTML():
		return status + " with an HTML page"
	default:
		return fmt.Sprintf("%s: %q", status, text)
	}
}

// InDoubt marks a failure after which the server may or may not have committed.
func InDoubt(failure *transport.Error) *transport.Error {
	failure.Outcome = transport.Unknown
	if failure.Class == transport.NotFound { // NiFi says this both of what has expired and of what is committed
		failure.Class = transport.Unavailable
	}
	return failure
}
