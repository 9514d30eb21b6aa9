package hbase

import (
	"bytes"
	"io"
	"net"
	"strings"
	"time"

	"github.com/tsuna/gohbase/zk"
)

// watchForKerberos asks a server why no call has succeeded yet. gohbase drops the server's reason, and retries for ever.
func (c *cluster) watchForKerberos() {
	keeper := zk.NewClient(strings.ReplaceAll(c.options.Quorum, " ", ""), 10*time.Second)
	for delay := 250 * time.Millisecond; pause(c.life, delay) && !c.reached.Load(); delay = min(2*delay, time.Minute) {
		for _, server := range []zk.ResourceName{zk.Meta, zk.Master} {
			address, err := keeper.LocateResource(server.Prepend(c.options.Path))
			if err != nil {
				continue
			}
			if refusesSimpleAuthentication(address) {
				c.fail(ErrKerberos)
			}
			break
		}
	}
}

func refusesSimpleAuthentication(address string) bool {
	const greeting = "HBas\x00\x50"
	link, err := net.DialTimeout("tcp", address, 5*time.Second)
	if err != nil {
		return false
	}
	defer link.Close()
	_ = link.SetDeadline(time.Now().Add(2 * time.Second))
	_, _ = io.WriteString(link, greeting)
	// A server that accepts the greeting says nothing.
	answer, _ := io.ReadAll(io.LimitReader(link, 64<<10))
	return bytes.Contains(answer, []byte("Authentication is required"))
}
