package pagewise

import (
	"io"
	"syscall"
)

// widen lets a pipe hold several buffers, so that its two ends need not take turns. Anything else refuses, harmlessly.
func widen(out io.Writer) {
	if file, ok := out.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) {
				_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, 8*bufferBytes)
			})
		}
	}
}
