package cli

import "github.com/spf13/cobra"

// CompleteFlag makes the shell offer the given values for a flag.
func CompleteFlag(command *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// CompleteDir makes the shell offer directories for a flag.
func CompleteDir(command *cobra.Command, flag string) { cobra.CheckErr(command.MarkFlagDirname(flag)) }
