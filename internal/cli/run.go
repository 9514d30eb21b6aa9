// Package cli holds the manners that all commands share: exit codes, messages, input and output files.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/printable"
	"github.com/ffgen/ffgen/internal/version"
)

// The exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// ErrReported makes a command exit with 1 and add nothing to what it has printed.
var ErrReported = errors.New("failed")

type usageError struct{ error }

// Usagef returns the error for a wrong flag or argument, with which a command exits with 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run executes a command tree and returns the exit code. An error from a RunE is a failure,
// unless it comes from [Usagef]. Any error before that, in flags or arguments, is one of usage.
func Run(root *cobra.Command) int {
	root.Version = version.Number
	root.SilenceErrors, root.SilenceUsage = true, true
	running := false
	onRun(root, func() { running = true })

	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, ErrReported):
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", command.CommandPath(), printable.Lines(err.Error()))
	if _, usage := errors.AsType[usageError](err); running && !usage {
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
	return exitUsage
}

func onRun(command *cobra.Command, started func()) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			started()
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		onRun(child, started)
	}
}

// Warnf prints a line on standard error, with any control characters in it escaped.
func Warnf(command *cobra.Command, format string, args ...any) {
	fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", command.CommandPath(), printable.String(fmt.Sprintf(format, args...)))
}
