package conformance

import (
	"github.com/ffgen/ffgen/conformance/adapters"
)

// SDKs holds the recipes of our own adapters.
var SDKs = []adapters.Recipe{}
