package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
	"github.com/ffgen/ffgen/internal/printable"
	"github.com/ffgen/ffgen/runtime/go/flow/durable"
	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

func init() { register(provenanceCommand) }

type search struct {
	data, id   string
	attributes flowfile.Attributes
	limit      int
	asJSON     bool
}

func provenanceCommand() *cobra.Command {
	var s search
	command := &cobra.Command{
		Use:   "provenance [FLOW.yaml]",
		Short: "Find FlowFiles by id or attribute, and show their lineage",
		Long: `Find FlowFiles by id or attribute, and show their lineage: what happened to them, to what they
were made from, and to what was made from them. With neither, show the latest. The flow may be running.`,
		Example: `  ffrun provenance flow.yaml -a filename=report.csv
  ffrun provenance --data /var/lib/orders --id 0f8c1c3e-5d0a-4f57-9a53-3b1f7c2d9e10 --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return s.run(command, strings.Join(args, "")) },
	}
	dataFlag(command, &s.data)
	command.Flags().StringVar(&s.id, "id", "", "find the FlowFile with this `UUID`")
	cli.AttributeFlag(command, &s.attributes, "find FlowFiles that had this attribute")
	command.Flags().IntVar(&s.limit, "limit", 20, "show only the latest `N` FlowFiles that are found")
	command.Flags().BoolVar(&s.asJSON, "json", false, "write one JSON object for each event, with all attributes")
	return command
}

func (s *search) run(command *cobra.Command, flowFile string) error {
	directory, err := dataDirectory(s.data, flowFile)
	if err != nil {
		return err
	} else if s.limit < 1 {
		return cli.Usagef("--limit must be at least 1")
	}
	log, err := durable.Provenance(directory)
	if err != nil {
		return err
	}
	if s.id != "" {
		s.attributes.Set(flowfile.AttrUUID, strings.ToLower(s.id))
	}
	ids, more, err := latest(log, s.attributes.Map(), s.limit)
	if err != nil {
		return err
	} else if len(ids) == 0 {
		return errors.New("no FlowFile matches among the events that are kept")
	} else if more {
		cli.Warnf(command, "showing the latest %d FlowFiles; raise --limit for more", s.limit)
	}
	events, err := log.Lineage(ids...)
	if err != nil {
		return err
	}
	out, write := bufio.NewWriter(command.OutOrStdout()), writeTable
	if s.asJSON {
		write = writeJSON
	}
	return errors.Join(write(out, events), out.Flush())
}

// latest returns the ids of the last FlowFiles that match, and whether there were more.
func latest(log provenance.Log, attributes map[string]string, limit int) (ids []string, more bool, _ error) {
	kept := map[string]bool{}
	for event, err := range log.Find(attributes) {
		if err != nil {
			return nil, false, err
		}
		if id := event.UUID(); !kept[id] {
			id = strings.Clone(id)
			kept[id], ids = true, append(ids, id)
		}
		if len(ids) > limit {
			delete(kept, ids[0])
			ids, more = ids[1:], true
		}
	}
	return ids, more, nil
}

func writeTable(out io.Writer, events []*provenance.Event) error {
	const mostParents = 3
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TIME\tPROCESSOR\tEVENT\tUUID\tFILENAME\tSIZE\tDETAIL")
	for _, e := range events {
		detail := e.Detail
		if n := len(e.Parents); n > mostParents {
			detail = fmt.Sprintf("from %s and %d more", strings.Join(e.Parents[:mostParents], ", "), n-mostParents)
		} else if n > 0 {
			detail = "from " + strings.Join(e.Parents, ", ")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d\t%s\n", e.Time.Format("2006-01-02T15:04:05.000Z07:00"), printable.String(e.Processor), e.Type,
			e.UUID(), printable.String(e.Attributes.Value(flowfile.AttrFilename)), e.Size, printable.String(detail))
	}
	return table.Flush()
}

func writeJSON(out io.Writer, events []*provenance.Event) error {
	type line struct {
		Time       time.Time         `json:"time"`
		Processor  string            `json:"processor"`
		Type       string            `json:"type"`
		UUID       string            `json:"uuid"`
		Parents    []string          `json:"parents,omitempty"`
		Detail     string            `json:"detail,omitempty"`
		Size       int64             `json:"size"`
		Attributes map[string]string `json:"attributes"`
	}
	encoder := json.NewEncoder(out)
	for _, e := range events {
		if err := encoder.Encode(line{e.Time, e.Processor, e.Type.String(), e.UUID(), e.Parents, e.Detail, e.Size, e.Attributes.Map()}); err != nil {
			return err
		}
	}
	return nil
}
