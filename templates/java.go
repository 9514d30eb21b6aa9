package templates

import "embed"

// Java holds the templates of the Java printer.
//
//go:embed java/*.tmpl
var Java embed.FS
