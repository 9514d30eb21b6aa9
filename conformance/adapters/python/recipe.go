// Package python holds the conformance adapter of the Python SDK.
package python

import (
	"embed"
	"encoding/json"

	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/python"
)

//go:embed *.py
var source embed.FS

// Recipe runs the SDK as plain Python. The cases that use HTTP need a Python that has httpx.
var Recipe = recipe("python", "FFGEN_PYTHON")

// Compiled runs the same source compiled with mypyc, which needs mypy, setuptools and a C compiler.
var Compiled = recipe("python-mypyc", "FFGEN_MYPYC_PYTHON", "setup.py", "--quiet", "build_ext", "--inplace", "--parallel=2")

func recipe(name, variable string, build ...string) adapters.Recipe {
	command := func(env []string, args ...string) (adapters.Command, error) {
		program, err := adapters.Tool(variable, "python3")
		return adapters.Command{Args: append([]string{program}, args...), Env: env}, err
	}
	return adapters.Recipe{
		Name:  name,
		Files: files,
		Build: func() ([]adapters.Command, error) {
			if build == nil {
				return nil, nil
			}
			// Optimising takes minutes for a large IDL, and changes no answer.
			step, err := command([]string{"FFGEN_COMPILE=1", "FFGEN_OPTIMIZE=0"}, build...)
			return []adapters.Command{step}, err
		},
		Start: func() (adapters.Command, error) { return command([]string{"PYTHONPATH=src"}, "adapter.py", name) },
	}
}

func files(input adapters.Input) []backend.File {
	classOf := python.ClassOf(input.IDL)
	classes := map[string]string{}
	for name, s := range input.Types {
		module, class := classOf(s)
		classes[name] = module + ":" + class
	}
	table, _ := json.Marshal(classes) // strings always can be
	all := append(adapters.Embedded(source), backend.File{Path: "classes.json", Content: table})

	// The SDK is printed anew, so that the adapter has the wire spec that it was given.
	sdk := map[string][]byte{}
	for _, f := range python.Print(input.SDK, backend.Options{SDK: true}) {
		sdk[f.Path] = f.Content
	}
	for _, f := range python.Print(input.IDL, backend.Options{}) {
		if fresh, ok := sdk[f.Path]; ok && f.Path != "setup.py" && f.Path != "pyproject.toml" {
			f.Content = fresh
		}
		all = append(all, f)
	}
	return all
}
