// Package nifi puts a real Apache NiFi together from Maven artifacts, starts it, and builds flows through its REST API.
//
// `make nifi-servers` downloads what is needed. Some of NiFi's ports bind every interface, so a server starts only
// under scripts/isolated. The environment names the tools: FFGEN_TOOLS is the folder for downloads, FFGEN_MVN is
// Maven, and FFGEN_JAVA21 is Java 21 or later.
package nifi

import (
	"archive/zip"
	"embed"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ffgen/ffgen/conformance/jvm"
)

// A Release is something of NiFi's that can be assembled.
type Release string

// The releases. No other server resolves from Maven.
const (
	V2             Release = "nifi-2.3.0"
	V1             Release = "nifi-1.18.0"
	OfficialClient Release = "client-2.6.0"
)

//go:embed maven conf login
var files embed.FS

func (r Release) bundle() jvm.Bundle {
	bundle := jvm.Bundle{Group: "nifi", Name: string(r), Files: files}
	if r == V2 {
		bundle.Finish = wrapProcessors
	}
	return bundle
}

// Lib returns the folder with the release's jars, once it has been assembled.
func (r Release) Lib() (string, error) { return r.bundle().Lib() }

// Assemble downloads the release, unless that is done.
func (r Release) Assemble() error { return r.bundle().Assemble() }

const narManifest = `Manifest-Version: 1.0
Nar-Group: io.github.ffgen.test
Nar-Id: test-processors-nar
Nar-Version: 2.3.0
Nar-Dependency-Group: org.apache.nifi
Nar-Dependency-Id: nifi-standard-shared-nar
Nar-Dependency-Version: 2.3.0
`

// wrapProcessors makes the NAR that 2.3.0 did not publish, from the released jars.
func wrapProcessors(home string) error {
	provided, err := providedJars(filepath.Join(home, "lib"))
	if err != nil {
		return err
	}
	processors := filepath.Join(home, "processors")
	jars, err := os.ReadDir(processors)
	if err != nil {
		return err
	}
	out, err := os.Create(filepath.Join(home, "lib", "test-processors-nar-2.3.0.nar"))
	if err != nil {
		return err
	}
	nar := zip.NewWriter(out)
	add := func(name string, content []byte) error {
		entry, err := nar.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	}
	// NiFi loads no NAR at all if the entries for the folders are missing.
	err = errors.Join(add("META-INF/", nil), add("META-INF/MANIFEST.MF", []byte(narManifest)), add("META-INF/bundled-dependencies/", nil))
	for _, jar := range jars {
		if !provided[artifact(jar.Name())] {
			content, readErr := os.ReadFile(filepath.Join(processors, jar.Name()))
			err = errors.Join(err, readErr, add("META-INF/bundled-dependencies/"+jar.Name(), content))
		}
	}
	return errors.Join(err, nar.Close(), out.Close(), os.RemoveAll(processors))
}

// providedJars lists what the parent class loaders of the processors already hold.
func providedJars(lib string) (map[string]bool, error) {
	entries, err := os.ReadDir(lib)
	if err != nil {
		return nil, err
	}
	provided := map[string]bool{}
	for _, entry := range entries {
		provided[artifact(entry.Name())] = true
	}
	for _, parent := range []string{"jetty", "standard-shared", "standard-services-api"} {
		nar, err := zip.OpenReader(filepath.Join(lib, "nifi-"+parent+"-nar-2.3.0.nar"))
		if err != nil {
			return nil, err
		}
		for _, file := range nar.File {
			if strings.HasSuffix(file.Name, ".jar") {
				provided[artifact(filepath.Base(file.Name))] = true
			}
		}
		nar.Close()
	}
	return provided, nil
}

var versionSuffix = regexp.MustCompile(`-\d+\..*$`)

func artifact(jar string) string { return versionSuffix.ReplaceAllString(jar, "") }
