package golang

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/names"
)

// A goPackage is one directory of the output.
type goPackage struct {
	name, dir, path string
	scope, stems    names.Scope
}

// localNames are the imports and variables of generated code, which no package or parameter may hide.
var localNames = strings.Fields(`wire flowfile rpc apache thrift context errors bytes maps slices math strconv
	b c e i r v w ok err ctx key elem args pair size text value other count result service handler binder`)

func isFree(name string) bool {
	return !token.IsKeyword(name) && types.Universe.Lookup(name) == nil && !slices.Contains(localNames, name)
}

// packageName is the last part of the file's namespace, or else its own name.
func packageName(f *model.File) string {
	namespace := cmp.Or(f.Namespace("go"), strings.ReplaceAll(f.Name, ".", "_"))
	name := strings.ToLower(names.Pascal(namespace[strings.LastIndexByte(namespace, '.')+1:]))
	if token.IsKeyword(name) || slices.Contains([]string{"main", "init", "internal", "vendor", "testdata", "documentation"}, name) {
		name += "idl"
	}
	return name
}

// assignPackages puts the named files in the output directory, with those that declare the same
// namespace. Any other file, and any whose names would clash there, gets a package below it.
func (n *naming) assignPackages() {
	var roots, included []*model.File
	for _, f := range n.program.Files {
		if f.Root {
			roots = append(roots, f.File)
		} else {
			included = append(included, f.File)
		}
	}
	first := roots[0]
	if n.options.SDK {
		first = roots[slices.IndexFunc(roots, func(f *model.File) bool { return packageName(f) == "flowfile" })]
	}
	n.main = &goPackage{name: cmp.Or(n.options.GoPackage, packageName(first))}
	n.main.path = cmp.Or(n.options.GoImportPath, "generated/"+n.main.name)

	inMain := map[*model.File]bool{}
	var taken names.Scope
	for _, f := range append(roots, included...) {
		sameNamespace := f.Namespace("go") != "" && f.Namespace("go") == first.Namespace("go")
		defined := typeNames(f)
		if (sameNamespace || f.Root && !n.options.SDK) && !slices.ContainsFunc(defined, taken.Taken) {
			inMain[f] = true
			taken.Reserve(defined...)
		}
	}
	// A package below may not import the one above, which imports it.
	for _, f := range slices.Backward(n.program.Files) {
		for _, include := range f.Includes {
			inMain[include] = inMain[include] && inMain[f.File]
		}
	}

	var dirs names.Scope
	dirs.Reserve(n.main.name)
	for _, f := range n.program.Files {
		pkg := n.main
		if !inMain[f.File] {
			name := packageName(f.File)
			if dirs.Taken(name) {
				name = strings.ToLower(names.Pascal(f.Name))
			}
			if !isFree(name) || dirs.Taken(name) {
				name += "idl"
			}
			name = dirs.Claim(name)
			pkg = &goPackage{name: name, dir: name, path: n.main.path + "/" + name}
		}
		n.packages[f.File] = pkg
		// With an underscore, a name such as api_linux would be a build constraint.
		n.stems[f.File] = strings.ReplaceAll(pkg.stems.Claim(names.Snake(f.Name)), "_", "-")
	}
}

func typeNames(f *model.File) []string {
	var all []string
	for _, s := range f.Structs {
		all = append(all, typeName(s.CodeName()))
	}
	for _, e := range f.Enums {
		all = append(all, typeName(e.CodeName()))
	}
	for _, t := range f.Typedefs {
		all = append(all, typeName(t.CodeName()))
	}
	for _, s := range f.Services {
		all = append(all, typeName(s.CodeName()))
	}
	return all
}

// isFreeParameter reports whether a name hides nothing that a client's method uses.
func isFreeParameter(name string) bool {
	return !token.IsKeyword(name) && types.Universe.Lookup(name) == nil &&
		!slices.Contains([]string{"c", "ctx", "err", "result", "context", "rpc", "wire"}, name)
}
