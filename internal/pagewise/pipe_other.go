//go:build !linux

package pagewise

import "io"

// widen has a setting to change on Linux alone.
func widen(io.Writer) {}
