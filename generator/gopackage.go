package generator

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/ffgen/ffgen/generator/output"
)

const runtimeModule = "github.com/ffgen/ffgen"

// goPackageName returns the name of the package in dir. It is empty if there is none,
// or none but what this run replaces, so that a second run sees what the first one saw.
func goPackageName(dir string, out *output.Dir) (string, error) {
	entries, _ := os.ReadDir(dir) // it may not exist yet
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return path.Ext(e.Name()) == ".go" && !out.Owns(e.Name()) }) {
		return "", nil
	}
	found, err := packages.Load(&packages.Config{Mode: packages.NeedName, Dir: dir}, ".")
	if err != nil {
		return "", fmt.Errorf("finding the Go package in %s: %w", dir, err)
	}
	if len(found) == 0 {
		return "", nil
	}
	return found[0].Name, nil
}

// A goModule is the module that a directory lies in.
type goModule struct {
	root     string
	manifest []byte
}

// findGoModule returns the module of dir, which need not exist. It is nil outside
// a module, and in one that is itself this run's output.
func findGoModule(dir string, out *output.Dir) *goModule {
	if out.Owns("go.mod") {
		return nil
	}
	for root := dir; ; root = filepath.Dir(root) {
		if text, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
			return &goModule{root, text}
		}
		if root == filepath.Dir(root) {
			return nil
		}
	}
}

func (m *goModule) importPath(dir string) (string, error) {
	module := modfile.ModulePath(m.manifest)
	if module == "" {
		return "", fmt.Errorf("%s has no module line", filepath.Join(m.root, "go.mod"))
	}
	below, err := filepath.Rel(m.root, dir)
	return path.Join(module, filepath.ToSlash(below)), err
}

// advice says how a module that lacks the runtime gets it. The go command would suggest
// go get, which cannot find a module that is not published.
func (m *goModule) advice() []string {
	if m == nil || bytes.Contains(m.manifest, []byte(runtimeModule)) {
		return nil
	}
	return []string{
		fmt.Sprintf("the code imports %s, which is in no registry, and which the module in %s does not require. Run there:", runtimeModule, m.root),
		"    ffgen generate --lang go --out ../ffgen-sdk",
		"    go mod edit -replace " + runtimeModule + "=../ffgen-sdk/third_party/ffgen",
		"    go mod tidy",
		"With a checkout of ffgen, which has the NiFi clients too, skip the first line and give its path in the second.",
	}
}
