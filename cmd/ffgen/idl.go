package main

import (
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/idl"
)

func init() { register(idlCommand) }

func idlCommand() *cobra.Command {
	names, _ := fs.Glob(idl.Files, "*") // the pattern is valid
	return &cobra.Command{
		Use:   "idl [NAME]",
		Short: "Print the built-in FlowFile IDL",
		Long:  "Print the built-in FlowFile IDL, or another of the files from which the SDKs are generated.",
		Example: `  ffgen idl > flowfile.thrift
  ffgen idl ` + idl.WireSpec,
		ValidArgs: names,
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := idl.Files.ReadFile(append(args, idl.FlowFile)[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
}
