package pagewise

import "syscall"

// Widen lets a pipe hold several buffers, so that its two ends need not take turns. Anything else refuses, harmlessly.
func Widen(end any) {
	if file, ok := end.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) {
				_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, 8*bufferBytes)
			})
		}
	}
}
