package main

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/ffgen/ffgen/internal/cli"
)

// warnings shows the runtime's log as the command's own messages.
type warnings struct{ cmd *cobra.Command }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (w warnings) WithAttrs([]slog.Attr) slog.Handler             { return w }
func (w warnings) WithGroup(string) slog.Handler                  { return w }

func (w warnings) Handle(_ context.Context, record slog.Record) error {
	text := record.Message
	for attr := range record.Attrs {
		if attr.Key == "error" {
			text += ": " + attr.Value.String()
		} else {
			text += " (" + attr.Key + " " + attr.Value.String() + ")"
		}
	}
	cli.Warnf(w.cmd, "%s", text)
	return nil
}
