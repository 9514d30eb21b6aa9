// Package cluster runs a real HBase and a real Storm from Maven artifacts, on fixed ports.
// `make cluster-servers` downloads them, and they start only under scripts/isolated.
package cluster

import (
	"embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/ffgen/ffgen/conformance/jvm"
)

//go:embed maven
var files embed.FS

// What can be assembled.
var (
	HBaseJars      = jvm.Bundle{Group: "cluster", Name: "hbase-2.6.4", Files: files}
	StormJars      = jvm.Bundle{Group: "cluster", Name: "storm-2.8.0", Files: files}
	AsyncHBaseJars = jvm.Bundle{Group: "cluster", Name: "asynchbase-1.8.2", Files: files}
)

// furnish writes files into a server's folder, and links its jars there under each of the names.
func furnish(home string, jars jvm.Bundle, contents map[string]string, links ...string) error {
	lib, err := jars.Lib()
	for _, link := range links {
		err = errors.Join(err, os.Symlink(lib, filepath.Join(home, link)))
	}
	for name, content := range contents {
		path := filepath.Join(home, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	}
	return err
}
