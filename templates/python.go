package templates

import "embed"

// Python holds the templates that print Python.
//
//go:embed python/*.tmpl
var Python embed.FS
