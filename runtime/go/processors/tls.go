package processors

import (
	"crypto/tls"

	"github.com/ffgen/ffgen/internal/secret"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// These stand in for NiFi's SSL Context Service.
var (
	certificateFile = &flow.Property{Name: "Certificate File", Doc: "TLS: the PEM certificate to present, with its chain"}
	keyFile         = &flow.Property{Name: "Private Key File", Doc: "TLS: its PEM key, unless that is in the same file"}
	authoritiesFile = &flow.Property{Name: "Certificate Authorities File", Doc: "TLS: PEM certificates to trust. A server that has them demands a client certificate."}
	keystoreFile    = &flow.Property{Name: "Keystore Filename", Doc: "TLS: a PKCS #12 file in place of the certificate and key"}
	truststoreFile  = &flow.Property{Name: "Truststore Filename", Doc: "TLS: a PKCS #12 file in place of the authorities"}
	passwordFile    = &flow.Property{Name: "Password File", Doc: "TLS: a file with the password of the stores or of the key"}

	tlsProperties = []*flow.Property{certificateFile, keyFile, authoritiesFile, keystoreFile, truststoreFile, passwordFile}
)

const sslContextService = "SSL Context Service"

type tlsSettings struct {
	transport.TLSFiles
	passwordFile string
}

func readTLS(c *flow.Config) tlsSettings {
	return tlsSettings{transport.TLSFiles{
		Cert: c.Text(certificateFile), Key: c.Text(keyFile), CA: c.Text(authoritiesFile),
		KeyStore: c.Text(keystoreFile), TrustStore: c.Text(truststoreFile),
	}, c.Text(passwordFile)}
}

func (t tlsSettings) given() bool { return t != tlsSettings{} }

// load returns nil if there are no settings.
func (t tlsSettings) load() (*tls.Config, error) {
	password, err := secret.ReadFile(t.passwordFile)
	if err != nil || !t.given() {
		return nil, err
	}
	t.KeyPassword, t.StorePassword = password, password
	return t.Load()
}
