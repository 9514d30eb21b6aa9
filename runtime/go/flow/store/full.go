package store

import (
	"errors"
	"runtime"
	"syscall"
)

// Windows has its own numbers for a full disk and a used-up quota.
const (
	windowsHandleDiskFull = syscall.Errno(39)
	windowsDiskFull       = syscall.Errno(112)
	windowsQuotaExceeded  = syscall.Errno(1295)
)

// IsFull reports whether an error means a lack of space, in a store or on any disk.
func IsFull(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	if runtime.GOOS == "windows" && (errno == windowsHandleDiskFull || errno == windowsDiskFull || errno == windowsQuotaExceeded) {
		return true
	}
	return errors.Is(err, ErrFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
