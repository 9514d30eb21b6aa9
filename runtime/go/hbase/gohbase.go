package hbase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"
	"google.golang.org/protobuf/proto"
)

// A cluster is the Backend for a real HBase. gohbase finds the regions, keeps the connections and frames the requests.
type cluster struct {
	options  Options
	client   gohbase.Client
	life     context.Context
	end      context.CancelCauseFunc
	firstUse sync.Once
	reached  atomic.Bool
}

func newCluster(options Options) *cluster {
	divertLogs()
	c := &cluster{options: options}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.client = gohbase.NewClient(strings.ReplaceAll(options.Quorum, " ", ""),
		gohbase.ZookeeperRoot(options.Path), gohbase.EffectiveUser(options.User), gohbase.RegionReadTimeout(options.Timeout))
	return c
}

func (c *cluster) Close() { c.fail(ErrClosed) }

func (c *cluster) fail(cause error) {
	c.end(cause)
	c.client.Close()
}

// connect starts the search for HBase's catalogue. gohbase would go on with that after its Close, unless the
// catalogue's region is marked dead. A call that has already been cancelled is the only way to get hold of it.
func (c *cluster) connect() {
	cancelled, cancel := context.WithCancel(c.life)
	cancel()
	if probe, err := hrpc.NewGetStr(cancelled, "hbase:meta", ""); err == nil {
		if _, _ = c.client.Get(probe); probe.Region() != nil {
			context.AfterFunc(c.life, probe.Region().MarkDead)
		}
	}
	go c.watchForKerberos()
}

func (c *cluster) send(call hrpc.Call) (proto.Message, error) {
	if err := context.Cause(c.life); err != nil {
		return nil, err
	}
	c.firstUse.Do(c.connect)
	response, err := c.client.(gohbase.RPCClient).SendRPC(call)
	switch {
	case err == nil:
		c.reached.Store(true)
		return response, nil
	case errors.Is(err, gohbase.TableNotFound):
		return nil, fmt.Errorf("%w: there is no such table", ErrRefused)
	}
	return nil, cmp.Or(context.Cause(c.life), context.Cause(call.Context()), judge(err.Error()))
}

// lookupKey shortens a row key so that it fits into a key of HBase's catalogue, which also holds the table's name.
func lookupKey(row []byte) []byte { return row[:min(len(row), MaxRowBytes-512)] }

var (
	// errNotNow is a refusal that left no trace and will pass, such as that of a region that has moved.
	errNotNow = errors.New("HBase cannot take the call now")

	passing = []string{
		"NotServingRegionException", "RegionMovedException", "RegionOpeningException", "WrongRegionException", "RegionTooBusyException",
		"RpcThrottlingException", "CallQueueTooBigException", "MultiActionResultTooLarge", "RetryImmediatelyException", "ServerNotRunningYetException",
	}
	lasting = []string{
		"NoSuchColumnFamilyException", "DoNotRetryIOException", "FailedSanityCheckException", "AccessDeniedException", "ConstraintException",
		"RowTooBigException", "RequestTooBigException", "IllegalArgumentException", "QuotaExceededException", "SpaceLimitingException",
	}
)

// judge sorts one of the server's exceptions, given as its class, a line break and its stack trace.
// What is neither errNotNow nor ErrRefused may have struck after a write was applied.
func judge(exception string) error {
	class, trace, _ := strings.Cut(exception, "\n")
	message, _, _ := strings.Cut(trace, "\n")
	message = cmp.Or(message, class)
	named := func(name string) bool { return strings.Contains(class, name) }
	switch {
	case slices.ContainsFunc(passing, named):
		return fmt.Errorf("%w: %.500s", errNotNow, message)
	case slices.ContainsFunc(lasting, named):
		return fmt.Errorf("%w: %.500s", ErrRefused, message)
	}
	return errors.New(message)
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
