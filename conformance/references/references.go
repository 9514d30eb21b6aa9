// Package references builds adapters for NiFi's and Apache Thrift's own libraries.
// make/conform.mk installs those, and says where they are through the environment.
package references

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/conformance/adapters"
	"github.com/ffgen/ffgen/conformance/corpus"
	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/idl"
)

//go:embed java python/*.py perl _golang
var sources embed.FS

// Differences lists the cases that a reference fails, for [conformance.ParseDifferences].
//
//go:embed differences.txt
var Differences string

const javaOptions = "java:generated_annotations=suppress"

// Tools are the programs and libraries from which the adapters are built.
type Tools struct {
	thrift, javac, java, python, perl, golang string
	classPath, perlLibraries                  string
}

// FindTools reads the environment.
func FindTools() (*Tools, error) {
	var errs []error
	find := func(variable, program string) string {
		path, err := adapters.Tool(variable, program)
		errs = append(errs, err)
		return path
	}
	return &Tools{
		thrift: find("FFGEN_THRIFT", "thrift"), javac: find("FFGEN_JAVAC21", "javac"), java: find("FFGEN_JAVA21", "java"),
		python: find("FFGEN_APACHE_PYTHON", "python3"), perl: find("FFGEN_PERL", "perl"), golang: find("FFGEN_GO", "go"),
		classPath: "classes" + string(filepath.ListSeparator) + os.Getenv("FFGEN_REFERENCE_JARS"), perlLibraries: os.Getenv("FFGEN_PERL5LIB"),
	}, errors.Join(errs...)
}

func recipe(name string, files []backend.File, start adapters.Command, steps ...[]string) adapters.Recipe {
	var commands []adapters.Command
	for _, step := range steps {
		commands = append(commands, adapters.Command{Args: step})
	}
	return adapters.Recipe{
		Name:  name,
		Files: func(adapters.Input) []backend.File { return files },
		Build: func() ([]adapters.Command, error) { return commands, nil },
		Start: func() (adapters.Command, error) { return start, nil },
	}
}

// filesOf returns an adapter's source, beside the IDL.
func filesOf(folder string) []backend.File {
	return slices.Concat(backend.Embedded(sources, folder), backend.Embedded(corpus.Files, "idl"), adapters.Embedded(idl.Files))
}

func (t *Tools) generate(language, file string) []string {
	return []string{t.thrift, "-nowarn", "-r", "-out", ".", "--gen", language, file}
}

func (t *Tools) generateAll(language string, more []*model.File) [][]string {
	steps := [][]string{t.generate(language, idl.FlowFile), t.generate(language, "features.thrift")}
	for _, file := range more {
		steps = append(steps, t.generate(language, file.Path))
	}
	return steps
}

func (t *Tools) javaRecipe(name, main string, files []backend.File, steps ...[]string) adapters.Recipe {
	// A small heap, because these libraries allocate whatever a length declares.
	start := adapters.Command{Args: []string{t.java, "-Xmx256m", "-XX:+UseSerialGC", "-cp", t.classPath, main}}
	return recipe(name, append(filesOf("java"), files...), start, steps...)
}

func (t *Tools) compile(arguments ...string) []string {
	return append([]string{t.javac, "-encoding", "UTF-8", "-cp", t.classPath, "-sourcepath", ".", "-d", "classes"}, arguments...)
}

func (t *Tools) compileStrictly(file string) []string {
	return t.compile("-Xlint:all,-path", "-Werror", file)
}

// NiFi is the adapter of NiFi's packagers.
func (t *Tools) NiFi() adapters.Recipe {
	return t.javaRecipe("nifi", "NifiAdapter", nil, t.compileStrictly("NifiAdapter.java"))
}

// ApacheJava is the adapter of Apache Thrift for Java. It also knows the types of any further files, whose paths are absolute.
func (t *Tools) ApacheJava(c *corpus.Corpus, more ...*model.File) adapters.Recipe {
	// Apache's compiler refuses the names in awkward.thrift.
	known := slices.DeleteFunc(slices.Concat(c.SDK.Files, c.IDL.Files), func(f *model.File) bool {
		return !slices.Contains([]string{"flowfile", "features", "shapes"}, f.Name)
	})
	var classes, sourceList []byte
	for _, s := range corpus.Structs(append(known, more...)) {
		class := strings.TrimPrefix(s.File.Namespace("java")+"."+s.Name, ".")
		classes = fmt.Appendf(classes, "%s=%s\n", corpus.Name(s), class)
		sourceList = fmt.Appendf(sourceList, "%s.java\n", strings.ReplaceAll(class, ".", "/"))
	}
	files := []backend.File{{Path: "classes.properties", Content: classes}, {Path: "sources.txt", Content: sourceList}}
	steps := append(t.generateAll(javaOptions, more), t.compile("-nowarn", "@sources.txt", "conform/features/Mirror.java"), t.compileStrictly("ApacheAdapter.java"))
	return t.javaRecipe("apache-java", "ApacheAdapter", files, steps...)
}

// ApachePython is the adapter of Apache Thrift for Python. It too knows any further files.
func (t *Tools) ApachePython(more ...*model.File) adapters.Recipe {
	start := adapters.Command{Args: []string{t.python, "apache_adapter.py"}}
	for _, file := range more {
		start.Args = append(start.Args, file.Name+"="+cmp.Or(file.Namespace("py"), file.Name))
	}
	return recipe("apache-python", filesOf("python"), start, t.generateAll("py", more)...)
}

// ApachePerl is the adapter of Apache Thrift for Perl.
func (t *Tools) ApachePerl() adapters.Recipe {
	start := adapters.Command{Args: []string{t.perl, "-I.", "apache_adapter.pl"}, Env: []string{"PERL5LIB=" + t.perlLibraries}}
	return recipe("apache-perl", filesOf("perl"), start, t.generate("perl", idl.FlowFile))
}

// ApacheGo is the adapter of Apache Thrift for Go.
func (t *Tools) ApacheGo() adapters.Recipe {
	files := append(filesOf("_golang"),
		backend.File{Path: "go.mod", Content: []byte("module reference\n\ngo 1.26\n\nrequire github.com/apache/thrift v0.25.0\n")},
		backend.File{Path: "words/words.go", Content: adapters.GoWords})
	return recipe("apache-go", files, adapters.Command{Args: []string{"./adapter"}},
		t.generate("go", idl.FlowFile), []string{t.golang, "build", "-mod=mod", "-buildvcs=false", "-o", "adapter", "."}, []string{t.golang, "vet", "."})
}
