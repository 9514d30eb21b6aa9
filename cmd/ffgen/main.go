// Ffgen generates FlowFile SDKs from Thrift IDL, and works with NiFi's FlowFile packages.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
)

// commands holds a constructor for each command. Each command's file adds its own.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

func main() { os.Exit(cli.Run(rootCommand())) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ffgen",
		Short: "Generate FlowFile SDKs, and exchange FlowFiles with Apache NiFi",
		Example: `  ffgen generate --lang python --out sdk orders.thrift
  ffgen pack -a source=till -o sales.pkg sales/
  ffgen ls sales.pkg`,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}
