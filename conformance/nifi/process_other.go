//go:build !linux

package nifi

import "os/exec"

func dieWithParent(*exec.Cmd) {}
