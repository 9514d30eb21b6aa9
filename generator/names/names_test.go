package names

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCases(t *testing.T) {
	for name, want := range map[string][4]string{
		"flowFile":       {"FlowFile", "FlowFile", "flowFile", "flow_file"},
		"parseHTTPUrl_2": {"ParseHttpUrl2", "ParseHttpUrl2", "parseHttpUrl2", "parse_http_url_2"},
		"IOError":        {"IoError", "IOError", "ioError", "io_error"},
		"traceIDs":       {"TraceIds", "TraceIds", "traceIds", "trace_ids"},
		"NOW_EAT_THIS":   {"NowEatThis", "NowEatThis", "nowEatThis", "now_eat_this"},
		"i32Value":       {"I32Value", "I32Value", "i32Value", "i32_value"},
		"_9":             {"X9", "X9", "x9", "x_9"},
		"__":             {"X", "X", "x", "x"},
	} {
		if diff := cmp.Diff(want, [4]string{Pascal(name), TypeName(name), Camel(name), Snake(name)}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestScopeKeepsCompanionsApart(t *testing.T) {
	var s Scope
	s.Reserve("class")
	isSet := func(name string) string { return "isSet" + name }
	got := []string{s.Claim("class"), s.Claim("class"), s.Claim("isSetMode", isSet), s.Claim("Mode", isSet)}
	if diff := cmp.Diff([]string{"class_", "class_2", "isSetMode", "Mode_"}, got); diff != "" {
		t.Error(diff)
	}
}
