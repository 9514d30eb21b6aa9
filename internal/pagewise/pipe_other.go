//go:build !linux

package pagewise

// Widen has a setting to change on Linux alone.
func Widen(any) {}
