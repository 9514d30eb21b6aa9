package hbase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Options names a cluster and bounds a client. Only Quorum is required.
type Options struct {
	// Quorum lists the ZooKeeper servers as HOST[:PORT], separated by commas. Path defaults to /hbase.
	Quorum, Path string
	// User is the name that HBase is told. The default is ffgen.
	User string
	// FlushInterval is the longest that a call waits for others while the client is busy. The default is 20 ms.
	FlushInterval time.Duration
	// Timeout is the deadline of each call, retries included. The default is 30 s.
	Timeout time.Duration
	// MaxCalls and MaxBytes bound what is in flight. The defaults are 10,000 and 64 MiB.
	MaxCalls, MaxBytes int
	// MaxCellBytes should be the server's hbase.server.keyvalue.maxsize. The default is 10 MiB, as there.
	MaxCellBytes int
	// Backend replaces the real HBase.
	Backend Backend
}

func (o Options) withDefaults() (Options, error) {
	o.Path, o.User = cmp.Or(o.Path, "/hbase"), cmp.Or(o.User, "ffgen")
	o.FlushInterval, o.Timeout = cmp.Or(o.FlushInterval, 20*time.Millisecond), cmp.Or(o.Timeout, 30*time.Second)
	o.MaxCalls, o.MaxBytes, o.MaxCellBytes = cmp.Or(o.MaxCalls, 10_000), cmp.Or(o.MaxBytes, 64<<20), cmp.Or(o.MaxCellBytes, 10<<20)
	if o.Quorum == "" && o.Backend == nil {
		return o, errors.New("no ZooKeeper quorum is given")
	} else if min(o.MaxCalls, o.MaxBytes, o.MaxCellBytes) < 0 || min(o.FlushInterval, o.Timeout) < 0 {
		return o, errors.New("a limit of the HBase client is negative")
	}
	return o, nil
}

type sharedClient struct {
	*Client
	users int
}

var (
	sharing  sync.Mutex
	clusters = map[string]*sharedClient{}
)

// Shared returns the one client of a named cluster, which the first caller opens. Later callers give the same options,
// or none. Each calls release when it is done, and the last release closes the client.
func Shared(name string, options Options) (client *Client, release func(context.Context) error, err error) {
	sharing.Lock()
	defer sharing.Unlock()
	shared := clusters[name]
	if shared == nil {
		if client, err = Open(options); err != nil {
			return nil, nil, fmt.Errorf("HBase cluster %q: %w", name, err)
		}
		shared = &sharedClient{Client: client}
		clusters[name] = shared
	} else if filled, _ := options.withDefaults(); options != (Options{}) && filled != shared.options {
		return nil, nil, fmt.Errorf("HBase cluster %q is already open with other settings", name)
	}
	shared.users++
	leave := sync.OnceFunc(func() { shared.users-- })
	return shared.Client, func(ctx context.Context) error {
		sharing.Lock()
		leave()
		last := shared.users == 0 && clusters[name] == shared
		if last {
			delete(clusters, name)
		}
		sharing.Unlock()
		if last {
			return shared.Close(ctx)
		}
		return nil
	}, nil
}
