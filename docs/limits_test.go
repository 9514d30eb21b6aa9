package docs

import (
	"testing"

	"github.com/ffgen/ffgen/internal/manual"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func TestTheLimitsAreThoseOfTheCode(t *testing.T) {
	const page = "sdk-rules.md"
	manual.Default(t, page, "depth", wire.DefaultDepth)
	manual.Default(t, page, "attributes", wire.DefaultAttributes)
	manual.Default(t, page, "header bytes", manual.Bytes(wire.DefaultHeaderBytes))
	manual.Default(t, page, "message bytes", manual.Bytes(wire.DefaultMessageBytes))
}
