package suites

import (
	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/conformance/adapters/dotnet"
	"github.com/ffgen/ffgen/conformance/adapters/golang"
	"github.com/ffgen/ffgen/conformance/adapters/java"
	"github.com/ffgen/ffgen/conformance/adapters/python"
)

// SDKs returns our own adapters, to be built under the cache folder. Go's ListenHTTP and Site-to-Site
// clients need other modules, so they are not built again: goClients, from transports.Self, answers for them.
func SDKs(goClients conformance.Adapter, cache string, input adapters.Input) []conformance.Adapter {
	var sdks []conformance.Adapter
	for _, recipe := range []adapters.Recipe{golang.Recipe, python.Recipe, python.Compiled, java.Recipe, dotnet.Recipe} {
		sdks = append(sdks, conformance.FromRecipe(recipe, conformance.SDK, cache, input))
	}
	sdks[0].Second = goClients.Prepare
	return sdks
}
