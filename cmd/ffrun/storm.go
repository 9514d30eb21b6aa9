package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/storm"
)

func init() {
	register(stormCommand)
	register(stormTaskCommand)
}

func stormCommand() *cobra.Command {
	var job storm.Job
	var program string
	command := &cobra.Command{
		Use:   "storm FLOW.yaml",
		Short: "Write a flow as a Flux topology for Apache Storm",
		Long: `Write a flow as a Flux topology for Apache Storm. The topology holds the flow, and this program is its spouts and bolts.

The program and the two directories must be at the same paths on every host.`,
		Example: `  ffrun storm flow.yaml --workers 4 --program /opt/ffrun --data /shared/flow > topology.yaml
  storm jar flux-core-2.8.0.jar org.apache.storm.flux.Flux topology.yaml`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if job.Flow, err = readFlow(args[0]); err != nil {
				return err
			}
			file, err := parse(command, args[0], job.Flow)
			if err != nil {
				return err
			}
			if err := completeJob(&job, args[0], program); err != nil {
				return err
			}
			topology, err := job.Topology(types())
			if problems, refused := errors.AsType[flow.Problems](err); refused {
				return report(command, file.Locate(problems))
			} else if err == nil {
				_, err = command.OutOrStdout().Write(topology)
			}
			return err
		},
	}
	flags := command.Flags()
	dataFlag(command, &job.DataDir)
	flags.StringVar(&job.Name, "name", "", "the `NAME` of the topology (default that of the flow file)")
	flags.StringVar(&program, "program", "", "the `PATH` of ffrun on the hosts (default this one's)")
	flags.StringVar(&job.WorkDir, "work-dir", "", "the `DIR` where the flow's relative paths start (default the current one)")
	flags.IntVar(&job.Workers, "workers", 2, "the number `N` of Storm's worker processes")
	flags.IntVar(&job.Batch, "batch", 500, "the most FlowFiles `N` in a tuple")
	flags.Var(newQuantity(&job.Timeout, "1 min", flow.ParseDuration), "timeout", "the `TIME` after which unfinished work is replayed")
	return command
}

func completeJob(job *storm.Job, flowFile, program string) (err error) {
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return err
		}
	}
	name, _, _ := strings.Cut(filepath.Base(flowFile), ".")
	job.Name, job.Command = cmp.Or(job.Name, name), []string{program, "storm-task"}
	if job.DataDir, err = dataDirectory(job.DataDir, flowFile); err != nil {
		return err
	}
	var dataErr error
	job.DataDir, dataErr = filepath.Abs(job.DataDir)
	job.WorkDir, err = filepath.Abs(job.WorkDir)
	return errors.Join(dataErr, err)
}

func stormTaskCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "storm-task COMPONENT",
		Short:   "Be a spout or a bolt; Storm runs this",
		Example: "  ffrun storm-task read",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			return storm.Serve(command.InOrStdin(), command.OutOrStdout(), types())
		},
	}
}
