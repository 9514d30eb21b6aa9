package dotnet_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/generator/backend"
)

// The SDK's own tests run the manual's other examples.
func TestManualsFirstStepsWork(t *testing.T) {
	sdk, bin := filepath.Dir(dotnetProgram(t)), t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../../cmd/ffgen").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("PATH", strings.Join([]string{bin, sdk, os.Getenv("PATH")}, string(os.PathListSeparator)))
	manual, err := os.ReadFile("../../docs/dotnet.md")
	if err != nil {
		t.Fatal(err)
	}
	steps := regexp.MustCompile("(?s)\n\n(    ffgen .*?)\n\nWith `(.*?)`:\n\n```csharp\n(.*?)```").FindStringSubmatch(string(manual))
	if steps == nil {
		t.Fatal("the manual does not start with commands, a using and an example")
	}
	program := []backend.File{{Path: "Program.cs", Content: []byte(steps[2] + "\n" + steps[3])}}
	output := runIn(t, program, "sh", "-ec", steps[1]+"\nmv Program.cs app\ndotnet run --project app --disable-build-servers -p:RunAnalyzers=false")
	if want := "hello.txt: 11 bytes\n"; !strings.HasSuffix(output, want) {
		t.Errorf("the output does not end with %q:\n%s", want, output)
	}
}
