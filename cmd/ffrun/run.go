package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
	"github.com/ffgen/ffgen/internal/suggest"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/durable"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

type runner struct {
	data, metrics string
	memory        bool
	logs          logFlags
	durable       durable.Options
	flow          flow.Options
}

func runCommand() *cobra.Command {
	var r runner
	command := &cobra.Command{
		Use:   "ffrun FLOW.yaml",
		Short: "Run a NiFi-style flow from a file",
		Long: `Run a NiFi-style flow from a file, until an interrupt or SIGTERM drains it.

Queued FlowFiles are kept on disk, and the next run takes them over, even after a kill.`,
		Example: `  ffrun check flow.yaml
  ffrun flow.yaml --data /var/lib/orders --metrics 9090
  ffrun provenance flow.yaml -a filename=report.csv`,
		Args: oneFlow,
		RunE: func(command *cobra.Command, args []string) error { return r.run(command, args[0]) },
	}
	flags := command.Flags()
	dataFlag(command, &r.data)
	flags.BoolVar(&r.memory, "memory", false, "keep everything in memory, and lose what is queued when the process ends")
	flags.BoolVar(&r.durable.NoSync, "no-sync", false, "confirm commits before the disk has, so that a crash may lose the latest")
	flags.StringArrayVar(&r.flow.DropQueues, "drop-queue", nil, "drop the FlowFiles of the removed connection `NAME`")
	flags.StringVar(&r.metrics, "metrics", "", "serve Prometheus metrics at /metrics on `[HOST:]PORT`, by default on loopback")
	flags.Var(newQuantity(&r.flow.DrainTimeout, "10 sec", flow.ParseDuration), "drain-timeout", "the longest `TIME` that queues get to empty when the flow is stopped")
	flags.Var(newQuantity(&r.durable.ProvenanceBytes, "", flow.ParseSize), "provenance-size", "the `SIZE` of the provenance that is kept (default 256 MB, or less on a small disk)")
	flags.Var(newQuantity(&r.durable.ProvenanceAge, "30 days", flow.ParseDuration), "provenance-age", "the `TIME` for which provenance is kept")
	r.logs.add(command)
	command.MarkFlagsMutuallyExclusive("memory", "data")
	return command
}

// oneFlow also catches a misspelt command, which would otherwise be taken for a file.
func oneFlow(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		var names []string
		for _, other := range command.Commands() {
			names = append(names, other.Name())
		}
		if _, err := os.Stat(args[0]); err != nil && suggest.DidYouMean(args[0], names) != "" {
			return fmt.Errorf("there is no command or file %q%s", args[0], suggest.DidYouMean(args[0], names))
		}
	}
	if len(args) != 1 {
		return errors.New("give one flow file")
	}
	return nil
}

func dataFlag(command *cobra.Command, directory *string) {
	command.Flags().StringVar(directory, "data", "", "the `DIR` that holds the flow's data (default .ffrun/FLOW beside the flow file)")
	cli.CompleteDir(command, "data")
}

// dataDirectory is hidden by default, so that a GetFile that reads the flow's own directory leaves it alone.
func dataDirectory(given, flowFile string) (string, error) {
	if given != "" {
		return given, nil
	} else if flowFile == "" || flowFile == "-" {
		return "", cli.Usagef("name a flow file, or its data directory with --data")
	}
	directory, name := filepath.Split(flowFile)
	return filepath.Join(directory, ".ffrun", strings.TrimSuffix(name, filepath.Ext(name))), nil
}

func (r *runner) run(command *cobra.Command, path string) (err error) {
	ctx, restoreSignals := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	if !r.memory {
		paceCollector()
	}
	log, err := r.logs.logger(command)
	if err != nil {
		return err
	}
	file, err := load(command, path)
	if err != nil {
		return err
	}
	if r.flow.Store, err = r.openStore(path, log); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.flow.Store.Close()) }()
	if r.flow.Logger = log; r.flow.DrainTimeout == 0 {
		r.flow.DrainTimeout = flow.None
	}
	f, err := flow.New(&file.Definition, r.flow)
	if _, orphans := errors.AsType[flow.OrphanError](err); orphans {
		return fmt.Errorf("%w\nTo keep them, restore the connection or give another one that name with \"name:\". To drop them, add --drop-queue 'NAME'", err)
	} else if err != nil {
		return err
	}
	if r.metrics != "" {
		stop, err := serveMetrics(r.metrics, f, log)
		if err != nil {
			return err
		}
		defer stop()
	}
	if err := f.Start(); err != nil {
		return err
	}
	log.Info("started", "flow", path, "data", r.data, "queued", queued(f))
	select {
	case <-f.Done():
	case <-ctx.Done():
		restoreSignals()
		log.Info("draining; interrupt again to stop at once", "timeout", max(r.flow.DrainTimeout, 0).String())
	}
	if err = f.Run(ctx); err == nil {
		log.Info("stopped", "queued", queued(f))
	}
	return err
}

func (r *runner) openStore(flowFile string, log *slog.Logger) (_ store.Store, err error) {
	if r.memory {
		return &store.Memory{ProvenanceBytes: int(r.durable.ProvenanceBytes)}, nil
	}
	if r.data, err = dataDirectory(r.data, flowFile); err != nil {
		return nil, err
	}
	r.durable.Logger = log
	return durable.Open(r.data, r.durable)
}

func queued(f *flow.Flow) (count int64) {
	for _, queue := range f.Stats().Queues {
		count += queue.Count
	}
	return count
}
