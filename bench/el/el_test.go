// Package el times the expressions of cases.json. Twin.java times the same ones in NiFi's library.
package el

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func BenchmarkExpressions(b *testing.B) {
	var cases struct{ Attributes, Expressions el.Map }
	data, err := os.ReadFile("cases.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		b.Fatal(err)
	}
	attributes := new(wire.Attributes)
	for name, value := range cases.Attributes.All() {
		attributes.Set(name, value)
	}
	filter := regexp.MustCompile(os.Getenv("BENCH_FILTER"))
	for _, work := range slices.Sorted(maps.Keys(cases.Expressions)) {
		if !filter.MatchString(work + "/typical") {
			continue
		}
		expression := el.MustCompile(cases.Expressions[work])
		b.Run(work+"/typical/ours", func(b *testing.B) {
			b.ReportAllocs()
			for range b.N {
				if text, err := expression.Text(attributes); text == "" {
					b.Fatal("no result: ", err)
				}
			}
		})
	}
}
