package generator

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/ffgen/ffgen/generator/output"
)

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

// goImportPath returns the import path of dir, which need not exist. It is empty outside
// a module, and in one that is itself this run's output.
func goImportPath(dir string, out *output.Dir) (string, error) {
	if out.Owns("go.mod") {
		return "", nil
	}
	for root, below := dir, ""; ; root, below = filepath.Dir(root), path.Join(filepath.Base(root), below) {
		name := filepath.Join(root, "go.mod")
		if text, err := os.ReadFile(name); err == nil {
			module := modfile.ModulePath(text)
			if module == "" {
				return "", fmt.Errorf("%s has no module line", name)
			}
			return path.Join(module, below), nil
		}
		if root == filepath.Dir(root) {
			return "", nil
		}
	}
}
