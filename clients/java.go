package clients

import "embed"

// Java holds the source of the Java SDK's modules, without their tests.
//
//go:embed java/core/src/main java/v1/src/main
var Java embed.FS
