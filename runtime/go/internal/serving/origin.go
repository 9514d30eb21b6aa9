package serving

import (
	"crypto/tls"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/transport"
)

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
