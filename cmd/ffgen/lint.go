package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/lint"
)

func init() { register(lintCommand) }

func lintCommand() *cobra.Command {
	var (
		sources idlFlags
		against []string
	)
	cmd := &cobra.Command{
		Use:   "lint [flags] FILE.thrift...",
		Short: "Check Thrift files, and find changes that break their users",
		Long: `Check Thrift files without generating code. With --against, also report the changes since an older
version that break the wire format or programs built from that version. Warnings do not fail the command.`,
		Example: `  ffgen lint orders.thrift
  git show main:orders.thrift | ffgen lint orders.thrift --against -`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeThriftFiles,
		RunE: func(cmd *cobra.Command, paths []string) error {
			program, err := sources.load(cmd, paths...)
			if err != nil {
				return err
			}
			var findings diag.List
			lint.Check(program, &findings)
			files := program.Files
			if len(against) > 0 {
				oldSources := idlFlags{includeDirs: sources.includeDirs, quiet: true}
				for _, path := range paths { // an old version is often a copy, far from what it includes
					oldSources.includeDirs = append(oldSources.includeDirs, filepath.Dir(path))
				}
				old, err := oldSources.load(cmd, against...)
				if err != nil {
					return err
				}
				lint.Compare(old, program, &findings)
				files = append(files, old.Files...)
			}
			for _, file := range files {
				findings.AddSource(file.Path, file.Text)
			}
			return reportDiagnostics(cmd, findings.Warnings(), findings.Err())
		},
	}
	cmd.Flags().StringArrayVar(&against, "against", nil, "report breaking changes since `OLD.thrift`")
	sources.add(cmd)
	return cmd
}
