package hbase_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	. "github.com/ffgen/ffgen/runtime/go/hbase" //nolint:staticcheck // the tables read better without the prefix
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func expression(t *testing.T, text string) Source {
	e, err := el.Compile(text, el.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Expression(e)
}

func TestMappers(t *testing.T) {
	record := Fields{"id": 7, "name": "ann", "tags": []string{"a", "b"}, "scores": map[string]int{"y": 2, "x": 1}, "none": []string{}}
	for want, m := range map[string]Mapper{
		`put r [{"q" "ann"}]`:                       {Qualifier: Const("q"), Value: Field("name")},
		`put r [{"ANN-7" "\x00\a"}]`:                {Qualifier: expression(t, "${name:toUpper()}-${id}"), Value: Field("id"), Types: Types{ValueAs: Short}},
		`put r [{"a" "ann"} {"b" "c"}]`:             {Qualifiers: Field("tags"), Values: List(Field("name"), Const("c"))},
		`put r [{"x" "1"} {"y" "2"}]`:               {Cells: Field("scores"), Types: Types{ValueAs: String}},
		`get r [{"\x00\x01" ""}]`:                   {Kind: Get, Qualifiers: Const([]int{1}), Types: Types{QualifierAs: Short, ValueAs: Long}},
		`increment r [{"n" ""}] by 7`:               {Kind: Increment, Qualifier: Const("n"), Amount: Field("id")},
		`delete r [] at 7`:                          {Kind: Delete, Scope: WholeFamily, Timestamp: Field("id")},
		`value: the record has no "gone"`:           {Qualifier: Const("q"), Value: Field("gone")},
		`qualifier: ${gone} has no value`:           {Kind: Delete, Qualifier: expression(t, "${gone}")},
		`value: a int needs a serializer`:           {Qualifier: Const("q"), Value: Field("id")},
		`values: there are 0 for 2 qualifiers`:      {Qualifiers: Field("tags"), Values: Field("none")},
		`qualifiers: this is not a list`:            {Kind: Get, Qualifiers: Field("name")},
		`"70000" is not a value of type short`:      {Qualifier: Const("q"), Value: Const(70000), Types: Types{ValueAs: Short}},
		`give one of a qualifier, qualifiers and c`: {Kind: Delete},
	} {
		m.Table, m.Row, m.Family = Const("t"), Const("r"), Const("f")
		call, err := m.Map(record)
		got := fmt.Sprintf("%s %s %q", call.Kind, call.Row, call.Columns)
		if err != nil {
			got = err.Error()
		} else if call.Amount != 0 {
			got += fmt.Sprint(" by ", call.Amount)
		} else if call.Timestamp != nil {
			got += fmt.Sprint(" at ", *call.Timestamp)
		}
		if !strings.Contains(got, want) {
			t.Errorf("want %s, got %s", want, got)
		}
	}
}

func TestNoCallOfARecordIsSentIfOneIsInvalid(t *testing.T) {
	client, memory := open(t, Options{})
	applied := slow(memory, 0)
	count := Mapper{Kind: Increment, Table: Const("t"), Row: Const("r"), Family: Const("f"), Qualifier: Const("n")}
	erase := Mapper{Kind: Delete, Table: Const("t"), Row: Const("r"), Family: Const("f"), Qualifiers: Field("columns")}
	_, err := client.SubmitMapped(t.Context(), Fields{"columns": []string{}}, &count, &erase)
	if _ = client.Close(t.Context()); !errors.Is(err, ErrInvalid) || applied.Load() != 0 {
		t.Fatal(applied.Load(), err)
	}
}

func TestExtractionUsesEachPartsOwnSerializer(t *testing.T) {
	typed := Thrift[flowfile.InvalidOperationException](wire.Compact)
	value, err := typed.Serialize(&flowfile.InvalidOperationException{Code: 7})
	extractor := Extractor{[]Part{PartRow, PartFamily, PartQualifier, PartValue, PartTimestamp}, Types{Short, String, Boolean, typed}}
	fields, extractErr := extractor.Extract(Cell{[]byte{0xff, 0xfe}, []byte("f"), []byte{1}, value, 9})
	if err = errors.Join(err, extractErr); err != nil {
		t.Fatal(err)
	}
	if fields["row"] != int16(-2) || fields["family"] != "f" || fields["qualifier"] != true || fields["timestamp"] != int64(9) ||
		fields["value"].(*flowfile.InvalidOperationException).Code != 7 {
		t.Error(fields)
	}
	if _, err := extractor.Extract(Cell{Row: []byte{1}}); err == nil {
		t.Error("one byte was read as a short")
	}
}

func TestManualQuotesTheExample(t *testing.T) {
	page, pageErr := os.ReadFile("../../../docs/hbase.md")
	example, err := os.ReadFile("example_test.go")
	_, code, _ := strings.Cut(string(page), "```go\n")
	if code, _, _ = strings.Cut(code, "```"); code == "" || !strings.Contains(string(example), code) {
		t.Error("docs/hbase.md differs from the example", pageErr, err)
	}
}
