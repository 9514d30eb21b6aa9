package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
)

func init() { register(checkCommand) }

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check FLOW.yaml...",
		Short:   "List all the mistakes in flow files, and run nothing",
		Example: "  ffrun check flow.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) (result error) {
			for _, path := range paths {
				_, err := load(command, path)
				if err != nil && !errors.Is(err, cli.ErrReported) {
					cli.Warnf(command, "%v", err)
				}
				if err != nil {
					result = cli.ErrReported
				}
			}
			return result
		},
	}
}
