package wirespec

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/plan"
	"github.com/ffgen/ffgen/idl"
)

func builtIn(t testing.TB) string {
	text, err := idl.Files.ReadFile(idl.WireSpec)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestASpecAsWindowsSavesItMeansTheSame(t *testing.T) {
	var errs diag.List
	clean, _ := Parse("a", []byte(builtIn(t)), &errs)
	saved, _ := Parse("a", []byte("\ufeff"+strings.NewReplacer("\n", "\r\n", "    ", "\t").Replace(builtIn(t))), &errs)
	if diff := cmp.Diff(clean, saved); errs.Err() != nil || diff != "" {
		t.Fatal(errs.Err(), diff)
	}
	if v3 := clean[0]; v3.Signature != "NiFiFF3" || v3.MinCount != 1 || v3.Strings.ShortMax != 65534 || v3.Strings.Marker != 65535 {
		t.Errorf("got %+v", v3)
	}
}

func TestMistakes(t *testing.T) {
	for spec, want := range map[string]string{
		"length a {\n u8 up to 300\n}":                          "s:2:2: u8 cannot hold 300",
		"length a {\n u8\n i32 after 255\n}":                    "s:3:2: the marker must be above 255",
		"length a {\n u8 up to 9\n i32\n}":                      "s:3:2: expected `after MARKER`",
		"record A {\n count u8\n strings u8\n}":                 "s:1:8: A needs a content line",
		"record A {\n count u8\n strings u8\n content i63\n}":   "s:4:10: i63 is not a length",
		"record A {\n signatur \"x\"\n}":                        "did you mean",
		"record A {\n signature NiFi\n}":                        "s:2:12: expected text in double quotes",
		"record A {\n count u8 at least 2 at most 1\n}":         "no record could have that many",
		"record A {\n count u8\n strings u8\n content u8 u8\n}": "s:4:13: unexpected u8",
		"record A {":          "s:1:8: A has no closing }",
		"length u8 {\n u8\n}": "the name u8 is taken",
	} {
		var errs diag.List
		if Parse("s", []byte(spec), &errs); errs.Err() == nil || !strings.Contains(errs.Err().Error(), want) {
			t.Errorf("%q: got %v, want %s", spec, errs.Err(), want)
		}
	}
}

// FuzzParse checks that whatever is accepted can be lowered.
func FuzzParse(f *testing.F) {
	f.Add(builtIn(f))
	f.Fuzz(func(t *testing.T, spec string) {
		var errs diag.List
		if records, lengths := Parse("s", []byte(spec), &errs); errs.Err() == nil {
			if p := plan.Build(&model.Program{Records: records, Lengths: lengths}); len(p.Records) != len(records) {
				t.Errorf("%d plans for %d records", len(p.Records), len(records))
			}
		}
	})
}
