package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/durable"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

func engine() {
	update := flow.Node{Type: processors.UpdateAttribute, Properties: flow.Properties{"label": "${filename:toUpper()}"}}
	for _, store := range []string{"memory", "durable"} {
		for _, r := range []row{{"engine", store, records, 2000}, {"engine", store, attributes, 5000}, {"engine", store, content, 4 << 10}} {
			r.compare(func(size int) job { return trial{store, update, nil, input(r.dimension, size)}.run })
		}
		held := update
		held.Stopped = true
		row{"engine", store, "queue", 10_000}.compare(func(depth int) job { return trial{store, held, nil, shuffled(depth)}.run })
		row{"engine", store, "priorities", 10_000}.compare(func(depth int) job {
			return trial{store, held, []flow.Prioritizer{flow.PriorityAttribute}, shuffled(depth)}.run
		})
		row{"engine", store, "destinations", 20}.compare(func(count int) job { return fanOut(store, count) })
	}
}

// shuffled returns small FlowFiles that each have a priority of their own, and are far from its order.
func shuffled(count int) []*flowfile.FlowFile {
	const prime = 7919
	files := make([]*flowfile.FlowFile, count)
	for i := range files {
		files[i] = flowfile.New([]byte("queued"), "priority", strconv.Itoa(i*prime%count))
	}
	return files
}

// fanOut sends ten FlowFiles to each of some servers.
func fanOut(store string, count int) job {
	send := flow.Node{Type: processors.PutSiteToSite, Properties: flow.Properties{"Remote URL": "${url}", "Remote Input Port": nifitest.Port}, Terminate: []string{"failure"}}
	return func() time.Duration {
		files := input(records, 10*count)
		for i := range count {
			server := nifitest.NewServer(nifitest.Options{})
			defer server.Close()
			for at := i; at < len(files); at += count {
				files[at].Attributes.Set("url", server.URL)
			}
		}
		return trial{store, send, nil, files}.run()
	}
}

// A trial passes FlowFiles through one processor. One that is stopped is started when they are all in its queue.
type trial struct {
	store        string
	processor    flow.Node
	prioritizers []flow.Prioritizer
	files        []*flowfile.FlowFile
}

func (t trial) run() time.Duration {
	var (
		d       flow.Definition
		arrived atomic.Int64
	)
	d.Add("in", flow.Inlet, nil)
	d.Add("work", t.processor.Type, t.processor.Properties, t.processor.Terminate...).Stopped = t.processor.Stopped
	d.Add("out", flow.Outlet(func(_ context.Context, files []*flowfile.FlowFile) error {
		arrived.Add(int64(len(files)))
		return nil
	}), nil)
	queue := d.Connect("in", "work", flow.Success)
	queue.MaxCount, queue.Prioritizers = int64(len(t.files))+1, t.prioritizers
	d.Connect("work", "out", flow.Success)

	options := flow.Options{Logger: slog.New(slog.DiscardHandler)}
	if t.store == "durable" {
		directory := must(os.MkdirTemp(*scratch, "store"))
		store := must(durable.Open(directory, durable.Options{Logger: options.Logger}))
		defer func() { check(store.Close()); check(os.RemoveAll(directory)) }()
		options.Store = store
	}
	ctx, f := context.Background(), must(flow.New(&d, options))
	check(f.Start())
	took := timed(func() {
		for batch := range slices.Chunk(t.files, 1000) {
			check(f.Send(ctx, "in", batch...))
		}
		if t.processor.Stopped {
			check(f.StartProcessor("work"))
		}
		check(f.Wait(ctx))
	})
	if check(f.Stop(ctx)); arrived.Load() != int64(len(t.files)) {
		check(fmt.Errorf("%d of %d FlowFiles arrived", arrived.Load(), len(t.files)))
	}
	return took
}
