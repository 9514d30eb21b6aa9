package lint_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ffgen/ffgen/generator"
	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/lint"
	"github.com/ffgen/ffgen/generator/model"
)

func load(t *testing.T, text string) *model.Program {
	program, _, err := generator.LoadFS(fstest.MapFS{"x.thrift": {Data: []byte(text)}}, []string{"x.thrift"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestFindings(t *testing.T) {
	const fine, warning, broken = "", "warning", "error"
	for _, c := range []struct{ old, current, verdict, mention string }{
		{"", "enum E {A = 1, B = 1}", warning, "same value as A"},
		{"", "struct A {1: required B b} struct B {1: required A a}", warning, "none can be written"},
		{"", "union U {}", warning, "no fields"},
		{"", "struct S {1: set<double> s}", warning, "keyed by double"},

		{"struct S {1: i32 a, 2: S next}", "typedef i32 N struct S {2: optional S next, 1: N a, 3: string b}", fine, ""},
		{"struct S {1: i32 a}", "enum E {A} struct S {1: E a}", fine, ""},
		{"struct S {1: i32 a}", "struct S {1: i32 b}", warning, "b takes the place of a"},
		{"struct S {1: i32 a}", "struct T {1: i32 a}", warning, "T takes the place of S"},
		{"struct S {1: i32 a}", "struct S {}", warning, "never use its id"},
		{"struct S {1: i32 a = 1}", "struct S {1: i32 a = 2}", warning, "default"},
		{"struct S {1: string a}", "struct S {1: binary a}", warning, "Thrift JSON"},
		{"struct S {1: i32 a}", "", broken, "S was removed"},
		{"struct S {1: i32 a}", "struct S {1: i64 a}", broken, "from i32 to i64"},
		{"struct S {1: map<i8,list<i8>> a}", "struct S {1: map<i8,set<i8>> a}", broken, "changed from map"},
		{"struct S {1: i32 a}", "struct S {2: i32 a}", broken, "from 1 to 2"},
		{"struct S {i32 a}", "struct S {i32 b, i32 a}", broken, "from -1 to -2"},
		{"struct S {1: required i32 a}", "struct S {}", broken, "old readers need it"},
		{"struct S {1: required i32 a}", "struct S {1: optional i32 a}", broken, "no longer required"},
		{"struct S {1: i32 a}", "struct S {1: required i32 a}", broken, "became required"},
		{"struct S {}", "struct S {1: required i32 a}", broken, "new field S.a"},
		{"struct S {1: i32 a}", "union S {1: i32 a}", broken, "union"},
		{"struct A {1: i8 x} struct B {1: i16 x} struct S {1: A a}", "struct A {1: i8 x} struct B {1: i16 x} struct S {1: B a}", broken, "from i8 to i16"},

		{"enum E {A}", "enum E {A, B}", fine, ""},
		{"enum E {A}", "enum E {Z}", warning, "Z takes the place of A"},
		{"enum E {A, B}", "enum E {A}", broken, "E.B (1) was removed"},
		{"enum E {A, B}", "enum E {A, NEW, B}", broken, "from 1 to 2"},
		{"const i32 N = 1", "const i32 N = 2", warning, "another value"},

		{"service S {void f()}", "service B {void f(1: i32 a)} service S extends B {void g()}", fine, ""},
		{"exception X {} service S {void f()}", "exception X {} service S {void f() throws (1: X x)}", warning, "old clients"},
		{"service S {}", "", broken, "service S was removed"},
		{"service S {void f()}", "service S {void g()}", broken, "function f was removed"},
		{"service S {void f()}", "service S {oneway void f()}", broken, "oneway"},
		{"service S {void f()}", "service S {i32 f()}", broken, "void"},
		{"service S {i64 f()}", "service S {i32 f()}", broken, "the result of f"},
		{"service S {void f(1: i32 a)}", "service S {void f(1: bool a)}", broken, "f.a changed"},

		{`struct S {1: i32 a (ffgen.attribute = "x")}`, `struct S {1: i32 a (ffgen.attribute = "x"), 2: optional i32 b}`, fine, ""},
		{`struct S {1: i32 a (ffgen.attribute = "x")}`, `struct S {1: i32 a (ffgen.attribute = "y")}`, broken, `from attribute "x" to "y"`},
		{`struct S {1: i32 a (ffgen.attribute = "x")}`, `struct S {1: i32 a (ffgen.attribute = "x"), 2: i32 b}`, broken, `needs attribute "b"`},
		{`enum E {A} struct S {1: E e (ffgen.attribute)}`, `enum E {B} struct S {1: E e (ffgen.attribute)}`, broken, "names of enum members"},
		{`struct B {} struct S {1: B b (ffgen.content = "json")}`, `struct B {} struct S {1: B b (ffgen.content = "binary")}`, broken, "content"},
	} {
		var findings diag.List
		current := load(t, c.current)
		lint.Check(current, &findings)
		lint.Compare(load(t, c.old), current, &findings)
		verdict, said := fine, ""
		if err := findings.Err(); err != nil {
			verdict, said = broken, err.Error()
		} else if warnings := findings.Warnings(); len(warnings) > 0 {
			verdict, said = warning, fmt.Sprint(warnings)
		}
		if verdict != c.verdict || !strings.Contains(said, c.mention) {
			t.Errorf("%s -> %s: want %s about %q, got %s %s", c.old, c.current, c.verdict, c.mention, verdict, said)
		}
	}
}
