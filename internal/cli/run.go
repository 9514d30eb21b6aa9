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

// A failure is an error from a command itself, and not from cobra's reading of its arguments.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// Usagef returns the error for a wrong flag or argument, with which a command exits with 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run executes a command tree and returns the exit code. An error from a RunE or PreRunE is a failure,
// unless it comes from [Usagef]. Any other, in flags or arguments, is one of usage.
func Run(root *cobra.Command) int {
	root.Version = version.Number
	root.SilenceErrors, root.SilenceUsage = true, true
	markFailures(root)

	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, ErrReported):
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", command.CommandPath(), printable.Lines(err.Error()))
	_, ran := errors.AsType[failure](err)
	if _, usage := errors.AsType[usageError](err); ran && !usage {
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
	return exitUsage
}

func markFailures(command *cobra.Command) {
	for _, step := range []*func(*cobra.Command, []string) error{&command.PreRunE, &command.RunE} {
		if run := *step; run != nil {
			*step = func(command *cobra.Command, args []string) error {
				if err := run(command, args); err != nil {
					return failure{err}
				}
				return nil
			}
		}
	}
	for _, child := range command.Commands() {
		markFailures(child)
	}
}

// Warnf prints a line on standard error, with any control characters in it escaped.
func Warnf(command *cobra.Command, format string, args ...any) {
	clearProgress()
	fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", command.CommandPath(), printable.String(fmt.Sprintf(format, args...)))
}
