// Package s2s speaks NiFi's Site-to-Site protocol, over HTTP and over RAW sockets, as a client and as a server.
package s2s

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/internal/link"
	"github.com/ffgen/ffgen/runtime/go/transport"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// Options configure a [Client]. The zero value is usable.
type Options struct {
	transport.Options
	// RAW uses NiFi's socket transport in place of HTTP. It knows no tokens and no proxies.
	RAW bool
	// Direct uses only the client's own URLs, and never the peers that NiFi advertises.
	Direct bool
	// PeerMap leads from an advertised host:port or host to the host, host:port or URL that reaches it.
	PeerMap map[string]string
	// TrustedHosts are further peers that may see the token or the password: names, or patterns such as *.nifi.svc.
	TrustedHosts []string
	// Penalty is how long a peer rests after it failed or was full: 1 s unless set. It doubles with each failure in a row.
	Penalty time.Duration
	// Batch bounds what one Receive gets.
	Batch BatchLimits
	// Limits bound the attributes of each record that is received.
	Limits wire.Limits
}

// A Client sends to the input port, and receives from the output port, of one name or id. It is safe for concurrent use.
type Client struct {
	link     *link.Link
	port     string
	raw      bool
	limits   wire.Limits
	settings map[setting]string
	cluster  *cluster
	sockets  socketPool
}

// NewClient makes no request. The URL is that of NiFi's user interface, or several separated by commas.
func NewClient(url, port string, options Options) (*Client, error) {
	urls, err := ParseURLs(url)
	switch batch := options.Batch; {
	case err != nil:
		return nil, err
	case port == "":
		return nil, errors.New("the name or id of a port is needed")
	case options.RAW && (options.Token != "" || options.User != "" || options.Proxy != ""):
		return nil, errors.New("the RAW transport knows no tokens, logins or proxies: use HTTP")
	case options.Penalty < 0 || batch.Count < 0 || batch.Bytes < 0 || batch.Duration < 0:
		return nil, errors.New("the penalty and the batch limits cannot be negative")
	}
	c := &Client{port: port, raw: options.RAW, limits: options.Limits}
	if c.link, err = link.New(options.Options, urls[0].Scheme); err != nil {
		return nil, err
	}
	batch := options.Batch.withDefaults()
	c.settings = map[setting]string{
		settingCompress:   strconv.FormatBool(options.Compress),
		settingExpiration: milliseconds(c.link.Timeout),
		settingCount:      strconv.Itoa(min(batch.Count, math.MaxInt32)),
		settingBytes:      strconv.FormatInt(batch.Bytes, 10),
		settingDuration:   milliseconds(batch.Duration),
	}
	if c.cluster, err = newCluster(c, urls, options); err != nil {
		return nil, err
	}
	return c, nil
}

// milliseconds fits a time to what NiFi reads: an int, in which 0 means for ever.
func milliseconds(d time.Duration) string {
	return strconv.FormatInt(min(max(1, d.Milliseconds()), math.MaxInt32), 10)
}

// Close ends the idle connections.
func (c *Client) Close() error {
	c.link.Close()
	c.sockets.close()
	return nil
}

// A transaction is open on one peer. Either send and commitSend, or receive and commitReceive, are called, and then end.
type transaction interface {
	// send writes the records, and compares the checksums.
	send(*link.Records) error
	commitSend() (full bool, err error)
	// receive returns nil if the port is empty.
	receive() (*packetReader, error)
	// blame returns the failure behind an error of the packetReader.
	blame(error) *transport.Error
	commitReceive(checksum string) error
	// end rolls back whatever is not committed, and frees the connection.
	end()
}

// Send delivers FlowFiles in one transaction, and tries again while that can help.
func (c *Client) Send(ctx context.Context, files ...*flowfile.FlowFile) error {
	return c.SendBatch(ctx, transport.FlowFiles(files...))
}

// SendBatch is Send for records that are streamed. Its error is a [*transport.Error].
func (c *Client) SendBatch(ctx context.Context, batch transport.Batch) error {
	return c.link.Send(ctx, batch, func(records *link.Records) error {
		return c.cluster.attempt(ctx, Sending, func(t transaction, p Peer) (bool, error) {
			if err := t.send(records); err != nil {
				return true, err
			}
			full, err := t.commitSend()
			if err != nil {
				return true, link.At(err, transport.StepCommit, p.URL)
			}
			if full {
				c.cluster.pause(p)
			}
			return true, nil
		})
	})
}

// Check returns the error with which a send would refuse these attributes, or nil.
func (c *Client) Check(attributes *flowfile.Attributes) error {
	return link.Check(flowfile.Packet, attributes)
}

// Receive takes one batch from the port, and returns how many FlowFiles it had. If the port is empty on every peer,
// that is 0, and store is not called. NiFi drops its copy only after store has returned nil.
func (c *Client) Receive(ctx context.Context, store func([]*flowfile.FlowFile) error) (int, error) {
	return c.ReceiveBatch(ctx, func(records iter.Seq2[*flowfile.Record, error]) error {
		files, err := transport.ReadAll(records)
		if err != nil {
			return err
		}
		return store(files)
	})
}

// ReceiveBatch is Receive for records that are streamed. Store must range over all of them, and have made them
// durable when it returns nil. After an error, which is a [*transport.Error], NiFi may offer them again.
func (c *Client) ReceiveBatch(ctx context.Context, store func(iter.Seq2[*flowfile.Record, error]) error) (count int, err error) {
	called := false
	err = c.link.Persist(ctx, func() error {
		return c.cluster.attempt(ctx, Receiving, func(t transaction, p Peer) (bool, error) {
			packets, err := t.receive()
			if packets == nil {
				return false, err
			}
			packets.records.Limits = c.limits
			first, err := packets.next()
			if errors.Is(err, io.EOF) {
				err = errors.New("the server announced data and sent none")
			}
			if err != nil {
				return true, t.blame(err)
			}
			called = true
			if err := handOver(t, packets, first, store); err != nil {
				return true, err
			}
			if err := t.commitReceive(packets.sum.String()); err != nil {
				return true, link.At(err, transport.StepCommit, p.URL)
			}
			count = packets.count
			return true, nil
		})
	}, func() bool { return !called })
	return count, err
}

// handOver returns nil only if store has seen and stored every record.
func handOver(t transaction, packets *packetReader, first *flowfile.Record, store func(iter.Seq2[*flowfile.Record, error]) error) error {
	seen := 0
	storeErr := store(func(yield func(*flowfile.Record, error) bool) {
		if seen == 0 {
			if seen++; !yield(first, nil) {
				return
			}
		}
		for record, err := range packets.all {
			if seen++; !yield(record, err) {
				return
			}
		}
	})
	if storeErr == nil {
		_, _ = packets.next()
	}
	switch err := packets.failure(); {
	case err != nil:
		return t.blame(err)
	case storeErr != nil:
		return link.Local(storeErr)
	case seen < packets.count:
		return link.Local(fmt.Errorf("the handler returned after %d records, and there are more", seen))
	}
	return nil
}
