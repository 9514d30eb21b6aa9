package nifi

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a test that panics or times out from leaving a server behind.
func dieWithParent(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
