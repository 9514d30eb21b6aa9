package conformance

import (
	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/conformance/adapters/dotnet"
	"github.com/ffgen/ffgen/conformance/adapters/java"
	"github.com/ffgen/ffgen/conformance/adapters/python"
)

// SDKs holds the recipes of our own adapters.
var SDKs = []adapters.Recipe{
	python.Recipe,
	python.Compiled,
	java.Recipe,
	dotnet.Recipe,
}
