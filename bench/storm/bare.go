package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

const bareTopology = `
name: bare
config: {topology.workers: 2, topology.max.spout.pending: 1000, %[3]s}
spouts:
  - {id: make, className: org.apache.storm.flux.wrappers.spouts.FluxShellSpout, constructorArgs: [[%[1]q, spout, %[2]q], [record]]}
bolts:
  - {id: count, className: org.apache.storm.flux.wrappers.bolts.FluxShellBolt, constructorArgs: [[%[1]q, bolt, %[2]q], [record]]}
streams:
  - {from: make, to: count, grouping: {type: SHUFFLE}}
`

// serveBare is the least that a spout or a bolt can be: it stores nothing, and its records are plain text.
func serveBare(spout bool, c *counter) error {
	in, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	in.Buffer(nil, 1<<24)
	record := strings.Repeat(rand.Text(), recordBytes)[:recordBytes]
	for turn := 0; in.Scan(); turn++ {
		var message struct{ Command, ID, Stream string }
		if err := json.Unmarshal(in.Bytes(), &message); err != nil {
			return err
		}
		in.Scan() // the line "end"
		var err error
		switch {
		case turn == 0:
			fmt.Fprintf(out, `{"pid":%d}`, os.Getpid())
		case message.Command == "next":
			fmt.Fprintf(out, `{"command":"emit","id":"%d","need_task_ids":false,"tuple":["%s"]}`+"\nend\n", turn, record)
			fallthrough
		case spout, message.Stream == "__heartbeat":
			fmt.Fprint(out, `{"command":"sync"}`)
		default:
			fmt.Fprintf(out, `{"command":"ack","id":%q}`, message.ID)
			err = c.add(1)
		}
		if fmt.Fprint(out, "\nend\n"); err != nil || out.Flush() != nil {
			return err
		}
	}
	return in.Err()
}
