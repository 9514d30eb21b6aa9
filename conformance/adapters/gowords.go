package adapters

import _ "embed"

// GoWords is the source of package words, for the recipes that build Go.
//
//go:embed words/words.go
var GoWords []byte
