package processors

import (
	"errors"
	"slices"

	"github.com/ffgen/ffgen/internal/secret"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/s2s"
)

var (
	useCompression = flag("Use Compression", "false", "Compresses the data in transit")
	remoteProtocol = &flow.Property{Name: "Transport Protocol", Values: []string{"HTTP", "RAW"}, Default: "HTTP", Doc: "The Site-to-Site transport"}
	remoteTimeout  = &flow.Property{Name: "Communications Timeout", Kind: flow.Duration, Default: "30 sec", Doc: "Bounds connecting, and each further piece of data"}
	remoteBatch    = &flow.Property{Name: "Batch Size", Kind: flow.Int, Min: 1, Max: 10_000, Default: "1000", Doc: "The most FlowFiles in a transaction"}
	directOnly     = flag("Use Only Remote URL", "false", "Ignores the peers that NiFi advertises, as is needed behind a proxy or in a container")
	tokenFile      = &flow.Property{Name: "Token File", Doc: "A file with a bearer token, which goes only over https. It is read again after a failure."}
)

func remoteProperties(own ...*flow.Property) []*flow.Property {
	return slices.Concat(own, []*flow.Property{useCompression, remoteProtocol, remoteTimeout, remoteBatch, directOnly, tokenFile}, tlsProperties)
}

// A remote makes Site-to-Site clients from a processor's properties.
type remote struct {
	options   s2s.Options
	files     tlsSettings
	tokenFile string
}

func newRemote(c *flow.Config) remote {
	r := remote{files: readTLS(c), tokenFile: c.Text(tokenFile)}
	o := &r.options
	o.Compress, o.Timeout, o.Batch.Count = c.Bool(useCompression), c.Duration(remoteTimeout), c.Int(remoteBatch)
	o.RAW, o.Direct = c.Text(remoteProtocol) == "RAW", c.Bool(directOnly)
	// The flow decides on further attempts, with its penalties and retries.
	o.Retry.Attempts = 1
	if o.RAW && r.tokenFile != "" {
		c.Reject(tokenFile, errors.New("the RAW transport knows no tokens; use HTTP"))
	}
	return r
}

func (r *remote) prepare(host *flow.Host) (err error) {
	r.options.Logger = host.Logger()
	if _, err = secret.ReadFile(r.tokenFile); err == nil {
		r.options.TLS, err = r.files.load()
	}
	return err
}

func (r *remote) connect(url, port string) (_ *s2s.Client, err error) {
	options := r.options
	if options.Token, err = secret.ReadFile(r.tokenFile); err != nil {
		return nil, err
	}
	return s2s.NewClient(url, port, options)
}
