package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

func init() { register(convertCommand) }

func convertCommand() *cobra.Command {
	var (
		input  = inputFlags{borrow: true}
		output outputFlags
	)
	cmd := &cobra.Command{
		Use:   "convert [flags] --to FORMAT FILE",
		Short: "Write a package in another format",
		Long:  "Write the records of a package in another format.\n\n" + formatsHelp,
		Example: `  ffgen convert --to v3 -o new.pkg old.tar
  ffgen convert --to jsonl sales.pkg | jq .attributes
  ffgen convert --to v3 --where '${fileSize:gt(0)}' -o some.pkg all.pkg.gz`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cli.IsStdout(args[0]) {
				return errors.New("the input is also standard output; to convert a file in place, use -o")
			}
			input.quiet = output.onTerminal()
			return output.write(cmd, func(add func(*flowfile.Record) error) error {
				return input.each(args[0], func(record *flowfile.Record, _ int64) error { return add(record) })
			})
		},
	}
	input.add(cmd)
	output.add(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return cmd
}
