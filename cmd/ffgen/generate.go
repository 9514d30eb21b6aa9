package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/output"
	"github.com/ffgen/ffgen/internal/cli"
)

func init() { register(generateCommand) }

func generateCommand() *cobra.Command {
	var (
		job       = generator.Job{Caller: os.Getenv("GOPACKAGE")}
		sources   idlFlags
		checkOnly bool
	)
	cmd := &cobra.Command{
		Use:   "generate [flags] [FILE.thrift...]",
		Short: "Generate code from Thrift files, or the FlowFile SDK",
		Long: `Generate code from Thrift files and all that they include. With no file, generate the FlowFile SDK.

One language is written into DIR, and several into DIR/go, DIR/python, DIR/java and DIR/dotnet.
Under go generate the default is Go, into the calling package. Files that an earlier run of the
same command left behind are removed; ` + output.LedgerName + ` in the directory lists them.`,
		Example: `  ffgen generate --out sdk
  ffgen generate --lang python,java -I shared --out gen orders.thrift
  //go:generate go tool ffgen generate orders.thrift`,
		ValidArgsFunction: completeThriftFiles,
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if job.Languages, err = chooseLanguages(cmd, job); err != nil {
				return err
			}
			var program *model.Program
			if job.Options.SDK = len(paths) == 0; job.Options.SDK {
				program, err = generator.LoadSDK()
			} else {
				program, err = sources.load(cmd, paths...)
			}
			if err != nil {
				return err
			}
			job.Force = job.Force || checkOnly // a file in the way is one more stale file
			updates, err := job.Plan(program)
			if err != nil {
				return err
			}
			if checkOnly {
				return reportStale(cmd, updates)
			}
			return applyUpdates(cmd, updates)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&job.Languages, "lang", nil, "`LANGUAGES` among go, python, java and dotnet (default: all; go under go generate)")
	flags.StringVar(&job.Dir, "out", ".", "write into `DIR`")
	flags.BoolVar(&checkOnly, "check", false, "write nothing, and fail if the output is stale")
	flags.BoolVar(&job.Force, "force", false, "replace files that ffgen did not write")
	flags.BoolVar(&job.Options.InstalledSDK, "use-sdk", false, "depend on the installed FlowFile SDK instead of carrying a copy")
	flags.BoolVar(&job.Options.GoApache, "go-apache", false, "make Go structs implement Apache Thrift's TStruct")
	sources.add(cmd)
	cli.CompleteFlag(cmd, "lang", generator.Languages()...)
	cli.CompleteDir(cmd, "out")
	return cmd
}

func chooseLanguages(cmd *cobra.Command, job generator.Job) ([]string, error) {
	switch {
	case cmd.Flags().Changed("lang") && len(job.Languages) == 0:
		return nil, cli.Usagef("--lang names no language")
	case len(job.Languages) == 0 && job.Caller != "":
		return []string{"go"}, nil
	case len(job.Languages) == 0:
		return generator.Languages(), nil
	}
	for _, language := range job.Languages {
		if err := generator.CheckLanguage(language); err != nil {
			return nil, cli.Usagef("%w", err)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(job.Languages))), nil
}

func reportStale(cmd *cobra.Command, updates []*output.Update) (err error) {
	for _, update := range updates {
		for _, stale := range update.Stale {
			cli.Warnf(cmd, "%s", stale)
			err = errors.New("the output is stale; run the command without --check")
		}
	}
	return err
}

func applyUpdates(cmd *cobra.Command, updates []*output.Update) error {
	for _, update := range updates {
		if err := update.Apply(); err != nil {
			return err
		}
		for _, note := range update.Notes {
			cli.Warnf(cmd, "%s", note)
		}
	}
	return nil
}
