// Package interop tests the clients against a real NiFi, and the servers against NiFi's own clients. Run it with `make interop`.
package interop

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/conformance/corpus"
	"github.com/ffgen/ffgen/conformance/nifi"
	"github.com/ffgen/ffgen/conformance/suites"
	"github.com/ffgen/ffgen/generator/backend"
)

//go:embed OfficialClient.java
var officialSource []byte

// Official returns an adapter for NiFi's own Site-to-Site client, which is built under the cache folder.
func Official(cache string) conformance.Adapter {
	command := func(program string, args ...string) (adapters.Command, error) {
		lib, err := nifi.OfficialClient.Lib()
		program = filepath.Join(filepath.Dir(nifi.Java21()), program)
		return adapters.Command{Args: append([]string{program, "-cp", ".:" + lib + "/*"}, args...)}, err
	}
	return conformance.FromRecipe(adapters.Recipe{
		Name: "nifi-client",
		Files: func(adapters.Input) []backend.File {
			return []backend.File{{Path: "OfficialClient.java", Content: officialSource}}
		},
		Build: func() ([]adapters.Command, error) {
			javac, err := command("javac", "-Xlint:all", "-Werror", "OfficialClient.java")
			return []adapters.Command{javac}, err
		},
		Start: func() (adapters.Command, error) { return command("java", "-XX:+UseSerialGC", "OfficialClient") }, // as the Java SDK's adapter has
	}, conformance.Outsider, cache, adapters.Input{})
}

// SDKs returns the adapters of the SDKs that are named, which are built under the cache folder. For Go, use transports.Self.
func SDKs(cache string, names ...string) ([]conformance.Adapter, error) {
	loaded, err := corpus.Load()
	if err != nil {
		return nil, err
	}
	all := suites.SDKs(conformance.Adapter{}, cache, loaded.Input())
	var found []conformance.Adapter
	for _, name := range names {
		i := slices.IndexFunc(all, func(sdk conformance.Adapter) bool { return sdk.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no SDK %q", name)
		}
		found = append(found, all[i])
	}
	return found, nil
}
