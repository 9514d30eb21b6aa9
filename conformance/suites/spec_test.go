//go:build sdks

package suites

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/adapters/python"
	"github.com/ffgen/ffgen/conformance/corpus"
	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/backend"
	"github.com/ffgen/ffgen/idl"
)

func TestEditingTheWireSpecChangesEverySDK(t *testing.T) {
	edits := strings.NewReplacer(`"NiFiFF3"`, `"A-longer-one"`, "u16 up to 65534", "u8 up to 2", "i32 after 0xFFFF", "u16 after 0xFE")
	edited := fstest.MapFS{}
	for _, f := range backend.Embedded(idl.Files, ".") {
		edited[f.Path] = &fstest.MapFile{Data: []byte(edits.Replace(string(f.Content)))}
	}
	loaded, err := corpus.Load()
	if err == nil {
		loaded.SDK, err = generator.LoadSDKFrom(edited)
	}
	if err != nil {
		t.Fatal(err)
	}
	const record = "1 1 x61 x626364 2 x6869" // {a: bcd} and hi
	bytes := conformance.Bytes("A-longer-one" + "\x01" + "\x01a" + "\xfe\x00\x03bcd" + "\x00\x00\x00\x00\x00\x00\x00\x02hi")
	expect := func(op, request, want string) conformance.Case {
		return conformance.Case{Name: op, Op: op, Check: func(s *conformance.Session) error {
			got, err := s.Result(request)
			if err == nil && strings.Join(got, " ") != want {
				t.Errorf("%s, %s: got %v, want %s", s.Name, s.Op, got, want)
			}
			return err
		}}
	}
	sdks := SDKs(conformance.Adapter{}, "../../build/adapters", loaded.Input())
	report := conformance.Run(t.Context(), conformance.Options{
		// The compiled Python SDK has the same source as the plain one.
		Adapters: slices.DeleteFunc(sdks, func(sdk conformance.Adapter) bool { return sdk.Name == python.Compiled.Name }),
		Suites: []conformance.Suite{{Name: "spec", Cases: []conformance.Case{
			expect("pack", "v3 "+record, "ok "+bytes),
			expect("unpack", "0,0,0,0 v3 all "+bytes, record),
		}}},
	})
	if err := report.Err(); err != nil {
		t.Error(err, report.Print(os.Stdout))
	}
}
