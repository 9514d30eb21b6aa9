package processors

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/flow"
)

var logLevels = map[string]slog.Level{"trace": slog.LevelDebug - 4, "debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}

var (
	logLevel    = &flow.Property{Name: "Log Level", Values: []string{"trace", "debug", "info", "warn", "error"}, Default: "info", Doc: "The level of the entries"}
	logNames    = &flow.Property{Name: "Attributes to Log", Doc: "Only these, separated by commas"}
	ignoreNames = &flow.Property{Name: "Attributes to Ignore", Doc: "Not these, separated by commas"}
	logPattern  = &flow.Property{
		Name: "Attributes to Log Regular Expression", Kind: flow.Pattern, Doc: "Only those whose names match",
		Aliases: []string{"Attributes to Log by Regular Expression", "attributes-to-log-regex"},
	}
	ignorePattern = &flow.Property{
		Name: "Attributes to Ignore Regular Expression", Kind: flow.Pattern, Doc: "Not those whose names match",
		Aliases: []string{"Attributes to Ignore by Regular Expression", "attributes-to-ignore-regex"},
	}
	logPayload    = flag("Log Payload", "false", "Adds the first MiB of the content")
	logProperties = flag("Log FlowFile Properties", "true", "Adds the size and the times of entry and of the lineage's start")
	logPrefix     = &flow.Property{Name: "Log Prefix", Aliases: []string{"Log prefix"}, Kind: flow.Expression, Default: "FlowFile", Doc: "The message of each entry"}
)

// LogAttribute logs each FlowFile.
var LogAttribute = &flow.Type{
	Name:          "LogAttribute",
	Doc:           "Writes one structured log entry for each FlowFile.",
	Properties:    []*flow.Property{logLevel, logNames, logPattern, ignoreNames, ignorePattern, logPayload, logProperties, logPrefix, characterSet},
	Lacks:         []string{"Output Format"},
	Relationships: everyFlowFile,
	New: func(c *flow.Config) flow.Processor {
		only, ignored := commaList(c.Text(logNames)), commaList(c.Text(ignoreNames))
		wanted, unwanted := wholeMatch(c, logPattern, true), wholeMatch(c, ignorePattern, false)
		l := &attributeLogger{
			level: logLevels[c.Text(logLevel)], payload: c.Bool(logPayload), properties: c.Bool(logProperties),
			prefix: c.Expression(logPrefix), charset: charset(c),
			chosen: func(name string) bool {
				return (only == nil || slices.Contains(only, name)) && wanted(name) && !slices.Contains(ignored, name) && !unwanted(name)
			},
		}
		return flow.Each(l.log)
	},
}

type attributeLogger struct {
	level               slog.Level
	payload, properties bool
	prefix              *el.Expression
	charset             encoding.Encoding
	chosen              func(name string) bool
}

func (l *attributeLogger) log(s *flow.Session, f *flow.FlowFile) error {
	s.Transfer(f, flow.Success)
	if !s.Logger().Enabled(context.Background(), l.level) {
		return nil
	}
	var attributes []slog.Attr
	for name, value := range f.All() {
		if l.chosen(name) {
			attributes = append(attributes, slog.String(name, value))
		}
	}
	fields := []slog.Attr{slog.GroupAttrs("attributes", attributes...)}
	if l.properties {
		fields = append(fields, slog.Int64("fileSize", f.Size()), slog.Time("entryDate", f.Entered()), slog.Time("lineageStartDate", f.LineageStart()))
	}
	if l.payload {
		text, err := readText(s, f, l.charset, 1<<20)
		if err != nil {
			return err
		}
		fields = append(fields, slog.String("payload", text))
	}
	message, err := l.prefix.Text(f)
	if err == nil {
		s.Logger().LogAttrs(context.Background(), l.level, cmp.Or(message, logPrefix.Default), fields...)
	}
	return err
}
