// Poll-directory takes the text files that appear in a directory, counts their words, and logs them.
//
//	go run ./examples/poll-directory DIR
package main

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/durable"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

var countWords = &flow.Type{
	Name:          "CountWords",
	Relationships: []flow.Relationship{{Name: flow.Success}},
	New: func(*flow.Config) flow.Processor {
		return flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
			text, err := s.Bytes(f)
			f.Set("words", strconv.Itoa(len(bytes.Fields(text))))
			s.Transfer(f, flow.Success)
			return err
		})
	},
}

func run(ctx context.Context, directory string, options flow.Options) error {
	var d flow.Definition
	d.Add("read", processors.GetFile, flow.Properties{"Input Directory": directory, "File Filter": `.*\.txt`})
	d.Add("count", countWords, nil)
	d.Add("log", processors.LogAttribute, flow.Properties{"Log Payload": "true"}, flow.Success)
	d.Connect("read", "count", flow.Success)
	d.Connect("count", "log", flow.Success)
	return flow.Run(ctx, &d, options)
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: poll-directory DIR (the text files in DIR are logged and deleted)")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	data, err := durable.Open(filepath.Join(os.Args[1], ".flow"), durable.Options{})
	if err == nil {
		err = errors.Join(run(ctx, os.Args[1], flow.Options{Store: data}), data.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}
