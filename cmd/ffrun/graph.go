package main

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/runtime/go/flow"
)

func init() { register(graphCommand) }

func graphCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "graph FLOW.yaml",
		Short:   "Draw a flow as a Mermaid chart",
		Example: "  ffrun graph flow.yaml > flow.mmd",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := load(command, args[0])
			if err == nil {
				_, err = io.WriteString(command.OutOrStdout(), mermaid(&file.Definition))
			}
			return err
		},
	}
}

func mermaid(d *flow.Definition) string {
	var chart strings.Builder
	chart.WriteString("flowchart TD\n")
	ids := map[string]int{}
	for i, node := range d.Nodes {
		ids[node.Name] = i + 1
		fmt.Fprintf(&chart, "  p%d[\"%s<br>%s\"]\n", i+1, label(node.Name), label(node.Type.Name))
	}
	for _, c := range d.Connections {
		fmt.Fprintf(&chart, "  p%d -->|\"%s\"| p%d\n", ids[c.From], label(strings.Join(c.Relationships, ", ")), ids[c.To])
	}
	return chart.String()
}

// label writes all that could be syntax or markup as Mermaid's numbered entities.
func label(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.-_", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}
