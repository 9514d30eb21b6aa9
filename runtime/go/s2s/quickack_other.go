//go:build !linux

package s2s

import "net"

// acknowledging has a setting to change on Linux alone.
func acknowledging(conn net.Conn) net.Conn { return conn }
