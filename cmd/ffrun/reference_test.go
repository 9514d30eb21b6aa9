package main

import (
	"testing"

	"github.com/ffgen/ffgen/internal/manual"
)

func TestReferenceIsCurrent(t *testing.T) {
	manual.Generated(t, "../../docs/ffrun-flags.md", manual.Commands(rootCommand()))
}
