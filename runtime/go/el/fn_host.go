package el

import (
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
)

// generate builds a function that has no inputs.
func generate(next func() value) func(*call) evaluator {
	return func(*call) evaluator { return func(scope) value { return next() } }
}

var sequence atomic.Int64

func nextInt() value     { return wholeValue(sequence.Add(1) - 1) }
func randomWhole() value { return wholeValue(rand.Int64()) }
func randomUUID() value  { return textValue(uuid.NewString()) }
func threadName() value  { return textValue("main") }

// The host is looked up once, when an expression first asks.
var (
	hostName    = sync.OnceValues(os.Hostname)
	hostAddress = sync.OnceValues(func() (string, error) {
		name, err := hostName()
		if err != nil {
			return "", err
		}
		addresses, err := net.LookupHost(name)
		if err != nil {
			return "", err
		}
		firstIPv4 := slices.IndexFunc(addresses, func(address string) bool { return !strings.Contains(address, ":") })
		return addresses[max(0, firstIPv4)], nil
	})
	qualifiedHostName = sync.OnceValues(func() (string, error) {
		if address, err := hostAddress(); err == nil {
			if names, _ := net.LookupAddr(address); len(names) > 0 {
				return strings.TrimSuffix(names[0], "."), nil
			}
		}
		return hostName()
	})
)

func ipAddress() value { return textValue(must(hostAddress())) }

func hostname(c *call) evaluator {
	lookUp := hostName
	for _, arg := range c.args {
		if arg.written.kind != nameToken || arg.written.text == "null" {
			c.reject(arg.written.offset, "the argument of hostname must be true or false")
		}
		if arg.value().isTrue() {
			lookUp = qualifiedHostName
		}
	}
	return func(scope) value { return textValue(must(lookUp())) }
}

func stateValue(c *call) evaluator {
	key := c.args[0].eval
	return func(in scope) value {
		key := key(in)
		if state, ok := in.attributes.(State); ok && !key.isNull() {
			return textOrNull(state.StateValue(key.text))
		}
		return null
	}
}
