// Package adapters says how the conformance runner builds and starts the adapter of an SDK.
// Each folder below it holds one adapter's source and its Recipe.
package adapters

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/plan"
)

// A Recipe builds an adapter in a folder of its own. The folder is kept under a hash of
// the files and the commands, so a build runs once for each change.
type Recipe struct {
	Name string // as given to --lang
	// Files returns all that the build needs: the SDK, the code for the IDL, the adapter's
	// source, and some table from which it finds Input.Types.
	Files func(Input) []backend.File
	// Build returns commands to run in the folder, in order. They leave no daemon behind.
	Build func() ([]Command, error)
	// Start returns the command that runs the adapter, also in the folder.
	Start func() (Command, error)
}

// Input is what an adapter is built for.
type Input struct {
	SDK *plan.Program // the built-in IDL and wire spec
	// IDL is features.thrift with its include, and at times other files too.
	IDL   *plan.Program
	Model *model.Program // from which IDL was planned
	// Types maps each NAME of the protocol to its struct. None is streamed.
	Types map[string]*model.Struct
}

// A Command is a program with its arguments. Relative paths start at the adapter's folder.
type Command struct {
	Args []string
	Env  []string // KEY=VALUE, added to the runner's environment
	Dir  string   // set by Prepare
}

// Tool finds the program that an environment variable names, or else the given one on PATH.
func Tool(variable, program string) (string, error) {
	if named := os.Getenv(variable); named != "" {
		program = named
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s was not found: install it, or set %s to its path", program, variable)
	}
	return filepath.Abs(found)
}

// Under moves files into a folder.
func Under(folder string, files []backend.File) []backend.File {
	moved := make([]backend.File, len(files))
	for i, file := range files {
		moved[i] = backend.File{Path: path.Join(folder, file.Path), Content: file.Content}
	}
	return moved
}

// Embedded lists all the files of an embedded tree.
func Embedded(tree fs.FS) []backend.File { return backend.Embedded(tree, ".") }
