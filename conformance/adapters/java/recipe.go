// Package java builds the conformance adapter of the Java SDK.
package java

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/java"
)

//go:embed *.java
var source embed.FS

// Recipe builds the adapter with javac alone.
var Recipe = adapters.Recipe{
	Name:  "java",
	Files: files,
	Build: func() ([]adapters.Command, error) {
		javac, err := command("FFGEN_JAVAC", "javac",
			"-J-XX:TieredStopAtLevel=1", "--release", "17", "-proc:none", "-Xlint:all,-path", "-Werror", "-d", "classes", "@sources")
		return []adapters.Command{javac}, err
	},
	Start: func() (adapters.Command, error) {
		return command("FFGEN_JAVA", "java", "-XX:+UseSerialGC",
			// A German locale shows up any number that is formatted for people.
			"-Duser.language=de", "-Duser.country=DE",
			// The JDK's HTTP client needs these for the option serverName, and for a proxy's password.
			"-Djdk.httpclient.allowRestrictedHeaders=host", "-Djdk.http.auth.tunneling.disabledSchemes=",
			"adapter.Adapter")
	},
}

func command(variable, program string, args ...string) (adapters.Command, error) {
	tool, err := adapters.Tool(variable, program)
	if err != nil {
		return adapters.Command{}, err
	}
	jars := os.Getenv("FFGEN_JAVA_CLASSPATH")
	if jars == "" {
		return adapters.Command{}, errors.New("V1 needs commons-compress: set FFGEN_JAVA_CLASSPATH to its jars, as `make conformance` does")
	}
	return adapters.Command{Args: append([]string{tool, "-cp", "classes" + string(os.PathListSeparator) + jars}, args...)}, nil
}

func files(input adapters.Input) []backend.File {
	options := backend.Options{InstalledSDK: true}
	all := slices.Concat(
		adapters.Under("sdk", java.Print(input.SDK, backend.Options{SDK: true})),
		adapters.Under("idl", java.Print(input.IDL, options)),
		adapters.Under("adapter", adapters.Embedded(source)))
	naming := java.NewNaming(input.IDL, options)
	var classes, sources strings.Builder
	for _, name := range slices.Sorted(maps.Keys(input.Types)) {
		fmt.Fprintf(&classes, "%s=%s\n", name, naming.Class(input.Types[name]))
	}
	for _, file := range all {
		if strings.HasSuffix(file.Path, ".java") {
			fmt.Fprintln(&sources, file.Path)
		}
	}
	return append(all,
		backend.File{Path: "types.properties", Content: []byte(classes.String())},
		backend.File{Path: "sources", Content: []byte(sources.String())})
}
