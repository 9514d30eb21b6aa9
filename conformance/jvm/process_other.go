//go:build !linux

package jvm

import (
	"os"
	"os/exec"
)

func leadGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) { _ = leader.Kill() }
