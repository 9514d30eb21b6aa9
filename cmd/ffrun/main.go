// Ffrun runs a flow from a YAML file.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
	"github.com/ffgen/ffgen/internal/printable"
	"github.com/ffgen/ffgen/runtime/go/flow/flowyaml"
)

// commands holds a constructor for each command. Each command's file adds its own.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

func main() { os.Exit(cli.Run(rootCommand())) }

func rootCommand() *cobra.Command {
	root := runCommand()
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// load reads and checks a flow file, and prints its mistakes.
func load(command *cobra.Command, path string) (*flowyaml.File, error) {
	data, err := readFlow(path)
	if err != nil {
		return nil, err
	}
	return parse(command, path, data)
}

func readFlow(path string) ([]byte, error) {
	input, err := cli.Open(path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	return io.ReadAll(input)
}

func parse(command *cobra.Command, path string, data []byte) (*flowyaml.File, error) {
	file, err := flowyaml.Parse(path, data, types())
	return file, report(command, err)
}

// report prints the mistakes of a flow file without a prefix, so that editors can follow them.
func report(command *cobra.Command, err error) error {
	mistakes, ok := errors.AsType[flowyaml.Mistakes](err)
	if !ok {
		return err
	}
	for i := range mistakes {
		fmt.Fprintln(command.ErrOrStderr(), printable.String(mistakes[i:i+1].Error()))
	}
	return cli.ErrReported
}
