package transports

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
)

// DamagedReceives makes a case of many receives, in the nth of which the server's body goes through damage.
// A client must not confirm other FlowFiles than were sent, and must read or refuse the body as the clients before it did.
func DamagedReceives(name string, compress bool, count int, damage func(n int, body []byte) []byte) conformance.Case {
	type verdict struct{ adapter, text string }
	var first sync.Map
	return Case(name, func(d *Driver) {
		files := Numbered(2)
		s := d.queue(Options{"compress": strconv.FormatBool(compress), "attempts": "1"}, files...)
		for n := range count {
			var sent atomic.Value
			s.Script(transfer, nifitest.Rewrite(func(r *nifitest.Reply) {
				r.Body = damage(n, r.Body)
				sent.Store(r.Body)
			}))
			result, records := d.Receive("all")
			result.Is("delivered", "not_delivered checksum commit", "not_delivered protocol transfer")
			own := verdict{d.Session.Name, result.summary}
			if result.Message == "" {
				s.keeps(0)
				d.Same(unsized(records), files)
				s.Output.Add(files...)
			}
			s.keeps(len(files))
			if result.summary == "not_delivered checksum commit" {
				own.text += fmt.Sprint(unsized(records))
			}
			other, _ := first.LoadOrStore(n, own)
			d.Require(other.(verdict).text == own.text, "the adapters disagree on %q\n%v: %s\n%v", sent.Load(), own, result.Message, other)
		}
	})
}
