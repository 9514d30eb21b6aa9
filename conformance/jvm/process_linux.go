package jvm

import (
	"os"
	"os/exec"
	"syscall"
)

// leadGroup also keeps a test that panics or times out from leaving a server behind.
func leadGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // it may have exited already
}
