package generator_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/model"
)

type apacheField struct {
	Key                    int
	Name, TypeID, Required string
}

type apacheProgram struct {
	Enums []struct {
		Name    string
		Members []struct {
			Name  string
			Value int
		}
	}
	Structs []struct {
		Name   string
		Fields []apacheField
	}
	Services []struct {
		Name      string
		Functions []struct {
			Name      string
			Oneway    bool
			Arguments []apacheField
		}
	}
}

// constants matches the parts of Apache's output that are not always JSON: it prints any value as a map's key.
var constants = regexp.MustCompile(`(?ms)^  "constants": \[$.*?^  \],$`)

// apacheKinds maps the names in Apache's JSON output to ours, where they differ.
var apacheKinds = map[string]string{"union": "struct", "exception": "struct", "enum": "i32"}

func (p apacheProgram) facts() (facts []string) {
	fields := func(owner string, fields []apacheField) {
		for _, f := range fields {
			if kind, differs := apacheKinds[f.TypeID]; differs {
				f.TypeID = kind
			}
			facts = append(facts, fmt.Sprintln(owner, f.Name, f.Key, f.TypeID, f.Required))
		}
	}
	for _, e := range p.Enums {
		for _, m := range e.Members {
			facts = append(facts, fmt.Sprintln(e.Name, m.Name, m.Value))
		}
	}
	for _, s := range p.Structs {
		fields(s.Name, s.Fields)
	}
	for _, s := range p.Services {
		for _, f := range s.Functions {
			facts = append(facts, fmt.Sprintln(s.Name, f.Name, f.Oneway))
			fields(s.Name+"."+f.Name, f.Arguments)
		}
	}
	return slices.Sorted(slices.Values(facts))
}

func ourFacts(file *model.File) (facts []string) {
	fields := func(owner string, s *model.Struct) {
		for _, f := range s.Fields {
			kind := strings.NewReplacer("enum", "i32", "attributes", "map", "stream", "binary").Replace(f.Type.Kind.String())
			required := [...]string{model.Default: "req_out", model.Required: "required", model.Optional: "optional"}[f.Requiredness]
			facts = append(facts, fmt.Sprintln(owner, f.Name, f.ID, kind, required))
		}
	}
	for _, e := range file.Enums {
		for _, m := range e.Members {
			facts = append(facts, fmt.Sprintln(e.Name, m.Name, m.Value))
		}
	}
	for _, s := range file.Structs {
		fields(s.Name, s)
	}
	for _, s := range file.Services {
		for _, f := range s.Functions {
			facts = append(facts, fmt.Sprintln(s.Name, f.Name, f.Oneway))
			fields(s.Name+"."+f.Name, f.Arguments)
		}
	}
	return slices.Sorted(slices.Values(facts))
}

// TestAgreesWithApache has Apache's compiler judge what is accepted, and the ids, kinds, requiredness and enum values.
func TestAgreesWithApache(t *testing.T) {
	compiler := os.Getenv("FFGEN_THRIFT")
	paths, _ := filepath.Glob("../../shared/corpus/idl/*/*.thrift")
	if compiler == "" || len(paths) == 0 {
		t.Skip("needs the public IDL files in ../shared/corpus, and Apache's compiler: make test-idl")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := t.TempDir()
			said, refusal := exec.Command(compiler, "-out", dir, "--gen", "json", path).CombinedOutput()
			program, _, err := generator.Load([]string{path}, nil)
			if (err == nil) != (refusal == nil) {
				t.Fatalf("ours: %v\nApache's: %v: %s", err, refusal, said)
			} else if err != nil {
				return
			}
			file := program.Files[len(program.Files)-1]
			text, err := os.ReadFile(filepath.Join(dir, file.Name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			var theirs apacheProgram
			if err := json.Unmarshal(constants.ReplaceAll(text, nil), &theirs); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(theirs.facts(), ourFacts(file)); diff != "" {
				t.Errorf("(-Apache +ours):\n%s", diff)
			}
		})
	}
}
