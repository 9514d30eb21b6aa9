package templates

import "embed"

// Dotnet holds the templates that print C#, in the folder dotnet.
//
//go:embed dotnet/*.tmpl
var Dotnet embed.FS
