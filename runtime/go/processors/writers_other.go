//go:build !linux

package processors

import "os"

func isBeingWritten(*os.File) bool { return false }
