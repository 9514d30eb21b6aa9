package main

import (
	"errors"
	"time"

	"github.com/ffgen/ffgen/conformance/nifi"
)

// nifi runs with its defaults, which do not sync and are its fastest, and is the peer of both of our stores.
func (s *suite) nifi() (err error) {
	if !s.Wants(work, "durable") && !s.Wants(work, "memory") && !s.Wants("start", "durable") {
		return nil
	}
	began := time.Now()
	server, err := nifi.Start(nifi.Options{FullSpeed: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	s.sample("start", "durable", "nifi", float64(time.Since(began)))

	canvas := server.NewFlow()
	generate := canvas.Processor("GenerateFlowFile", map[string]string{"File Size": "1 KB", "Batch Size": "1000"}, nifi.Object{"schedulingPeriod": "0 sec"})
	update := canvas.Processor("org.apache.nifi.processors.attributes.UpdateAttribute", map[string]string{"label": updated}, nifi.Object{"runDurationMillis": 25})
	route := canvas.Processor("RouteOnAttribute", map[string]string{"labelled": condition},
		nifi.Object{"runDurationMillis": 25, "autoTerminatedRelationships": []string{"labelled", "unmatched"}})
	canvas.Connect(generate, update, nil)
	canvas.Connect(update, route, nil)
	if err := canvas.Run(); err != nil {
		return err
	}
	// The counter covers the last five minutes, so the whole run must be shorter.
	warmUp := min(12*s.window, 90*time.Second)
	if warmUp+iterations*s.window > 4*time.Minute {
		return errors.New("BENCH_MS is too large for NiFi's counters")
	}
	each, err := s.rate(warmUp, func() (float64, error) {
		var reply struct {
			ProcessorStatus struct{ AggregateSnapshot struct{ FlowFilesIn float64 } }
		}
		err := server.Call("GET", "/flow/processors/"+route.ID+"/status", nil, &reply)
		return reply.ProcessorStatus.AggregateSnapshot.FlowFilesIn, err
	})
	for _, ns := range each {
		s.sample(work, "durable", "nifi", ns)
		s.sample(work, "memory", "nifi", ns)
	}
	return err
}
