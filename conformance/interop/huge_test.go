package interop

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/conformance/transports"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/listenhttp"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const (
	huge       = 3 << 30
	mostGrowth = 512 << 20 // a JVM lets this much garbage gather
)

// A void counts what it is sent, and gives huge records of zeros.
type void struct{ taken atomic.Int64 }

func (*void) Full() bool { return false }

func (v *void) Begin(context.Context, transport.Origin) (transport.Delivery, error) { return v, nil }

func (v *void) Lease(context.Context, transport.Origin) (s2s.Lease, error) { return v, nil }

func (v *void) Add(record *flowfile.Record) error {
	n, err := io.Copy(io.Discard, record.Content)
	v.taken.Store(n)
	return err
}

func (v *void) Next() (*flowfile.Record, error) {
	return &flowfile.Record{Size: huge, Content: io.LimitReader(v, huge)}, nil
}

func (*void) Read(buffer []byte) (int, error) {
	clear(buffer)
	return len(buffer), nil
}

func (*void) Commit() error { return nil }

func (*void) Rollback() {}

func peakMemory(d *driver, process string) int64 {
	status, err := os.ReadFile("/proc/" + process + "/status")
	d.Must(err)
	kibibytes, err := strconv.ParseInt(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1], 10, 64)
	d.Must(err)
	return kibibytes << 10
}

func TestHugeFlowFileInFlatMemory(t *testing.T) {
	needsTools(t)
	var v void
	site := s2s.NewServer(s2s.ServerOptions{Inputs: map[string]transport.Sink{"void": &v}, Outputs: map[string]s2s.Queue{"void": &v}})
	defer site.Close()
	raw, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	site.StartRAW(raw, nil)
	routes := http.NewServeMux()
	routes.Handle("/nifi-api/", site)
	routes.Handle("/", listenhttp.NewHandler(&v, listenhttp.HandlerOptions{}))
	web := httptest.NewServer(routes)
	defer web.Close()

	pidFile := filepath.Join(t.TempDir(), "pid")
	scenario := func(name, kind string, settings options) conformance.Case {
		return transports.Case(name, func(d *driver) {
			pid, err := os.ReadFile(pidFile)
			d.Must(err)
			d.Open(kind, settings.With(options{"url": web.URL}))
			d.Zeros(1).Delivered()
			before := map[string]int64{"self": 0, strings.TrimSpace(string(pid)): 0}
			for process := range before {
				before[process] = peakMemory(d, process)
			}
			d.Zeros(huge).Delivered()
			d.Require(v.taken.Load() == huge, "%d bytes arrived", v.taken.Load())
			if kind == "s2s" {
				result, records := d.Receive("skip")
				result.Delivered()
				d.Require(len(records) == 1 && records[0].Size == huge, "received %v", records)
			}
			for process, peak := range before {
				growth := peakMemory(d, process) - peak
				d.Require(growth < mostGrowth, "process %s grew by %d MiB", process, growth>>20)
			}
		})
	}
	for _, adapter := range clients(t) {
		cases := []conformance.Case{scenario("listenhttp", "listenhttp", nil), scenario("s2s", "s2s", options{"port": "void"})}
		if adapter.Name == self.Name {
			cases = append(cases, scenario("raw", "s2s", options{"port": "void", "raw": "true"}))
		}
		prepare := adapter.Prepare
		adapter.Prepare = func(ctx context.Context) (adapters.Command, error) {
			command, err := prepare(ctx)
			command.Args = append([]string{"sh", "-c", `echo $$ > "$0"; exec "$@"`, pidFile}, command.Args...)
			return command, err
		}
		run(t, []conformance.Adapter{adapter}, cases...)
	}
}
