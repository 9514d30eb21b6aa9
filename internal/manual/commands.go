package manual

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var inCell = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "$", `\$`)

// Commands describes a command and those below it, with a table of flags for each.
func Commands(command *cobra.Command) string {
	var out, rows strings.Builder
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		argument, meaning := pflag.UnquoteUsage(flag)
		name, usual := strings.TrimSpace("--"+flag.Name+" "+argument), ""
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			usual = "`" + strings.Trim(flag.DefValue, "[]") + "`"
		}
		fmt.Fprintf(&rows, "| `%s` | %s | %s |\n", strings.ReplaceAll(name, "|", `\|`), usual, inCell.Replace(meaning))
	})
	if command.Runnable() {
		fmt.Fprintf(&out, "\n## %s\n\n%s: `%s`\n", command.CommandPath(), command.Short, command.UseLine())
	}
	if rows.Len() > 0 {
		out.WriteString("\n| Flag | Default | Meaning |\n|---|---|---|\n" + rows.String())
	}
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			out.WriteString(Commands(child))
		}
	}
	return out.String()
}
