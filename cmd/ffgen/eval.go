package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ffgen/ffgen/internal/cli"
	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func init() { register(evalCommand) }

func evalCommand() *cobra.Command {
	var (
		attributes wire.Attributes
		options    = el.Options{Parameters: map[string]string{}}
	)
	cmd := &cobra.Command{
		Use:   "eval [flags] EXPRESSION",
		Short: "Evaluate NiFi's Expression Language",
		Long: "Evaluate NiFi's Expression Language, and print the value and a newline.\n\n" +
			"Put the expression in single quotes, so that the shell leaves it alone, or give - to read it from standard input.\n" +
			"Dates that name no zone are in the local one.",
		Example: `  ffgen eval -a filename=sales.csv '${filename:substringBefore("."):toUpper()}'
  ffgen eval -p root=/data '#{root}/${now():format("yyyy/MM/dd")}'`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source := args[0]
			if source == "-" {
				typed, err := io.ReadAll(transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop)))
				if err != nil {
					return err
				}
				source = strings.TrimRight(strings.ReplaceAll(string(typed), "\r\n", "\n"), "\n")
			}
			expression, err := el.Compile(source, options)
			if err != nil {
				return err
			}
			text, err := expression.Text(&attributes)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	cli.AttributeFlag(cmd, &attributes, "set the attribute `KEY=VALUE`")
	cmd.Flags().FuncP("parameter", "p", "set the parameter `NAME=VALUE`, for #{NAME}", func(pair string) error {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("write it as NAME=VALUE")
		}
		options.Parameters[name] = value
		return nil
	})
	cmd.Flags().StringArrayVar(&options.Environment, "env", nil, "let ${NAME} read the environment variable `NAME`")
	return cmd
}
