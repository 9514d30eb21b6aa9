package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
	"github.com/ffgen/ffgen/internal/printable"
	"github.com/ffgen/ffgen/runtime/go/doctor"
)

func init() { register(doctorCommand) }

func doctorCommand() *cobra.Command {
	var connection connectionFlags
	cmd := &cobra.Command{
		Use:   "doctor [flags] URL",
		Short: "Find out why a NiFi cannot be reached",
		Long: `Walk through name, TCP, TLS, identity, ports, policies and peers, and say which step fails and what to change.
The URL is that of NiFi's user interface, or of a ListenHTTP. No data is sent or received.

` + secretsHelp,
		Example: `  ffgen doctor https://nifi:8443/nifi --ca ca.pem --cert me.pem --port Sales`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := connection.load(cmd)
			if err != nil {
				return err
			}
			healthy, err := doctor.Examine(cmd.Context(), args[0], doctor.Options{Options: options, Port: connection.port}, func(f doctor.Finding) {
				fmt.Fprintf(cmd.OutOrStdout(), "%-8s %-9s %s\n", f.Verdict, f.Step, printable.String(f.Detail))
				if f.Advice != "" {
					fmt.Fprintf(cmd.OutOrStdout(), "%-8s %-9s %s\n", "", "to do", printable.String(f.Advice))
				}
			})
			if err != nil {
				return cli.Usagef("%w", err)
			} else if !healthy {
				return cli.ErrReported
			}
			return nil
		},
	}
	connection.add(cmd)
	return cmd
}
