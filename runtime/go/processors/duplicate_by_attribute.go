package processors

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

var (
	duplicateBy     = &flow.Property{Name: "Attribute to Duplicate By", Kind: flow.Expression, Required: true, Doc: "The name of the attribute that holds the list"}
	outputAttribute = &flow.Property{Name: "Output Attribute", Kind: flow.Expression, Required: true, Doc: "The name of the attribute that gets each element"}
)

// DuplicateByAttribute fans a FlowFile out over a list.
var DuplicateByAttribute = &flow.Type{
	Name: "DuplicateByAttribute",
	Doc: "Makes a clone for each element of a list in an attribute. The list is CSV: commas and line breaks separate elements, " +
		"double quotes protect them, and spaces count. The clones share the content.",
	Properties: []*flow.Property{duplicateBy, outputAttribute},
	Relationships: []flow.Relationship{
		{Name: flow.Success, Doc: "The clones, each with its element and without the list"},
		{Name: flow.Original, Doc: "The FlowFile that arrived"},
		failure,
	},
	New: func(c *flow.Config) flow.Processor {
		listName := parsing(c, duplicateBy, nonEmpty)
		outputName := parsing(c, outputAttribute, func(name string) (string, error) {
			if name == flowfile.AttrUUID {
				return "", errors.New("uuid cannot be set")
			}
			return nonEmpty(name)
		})
		return flow.Each(func(s *flow.Session, f *flow.FlowFile) error {
			list, listErr := listName(f)
			output, err := outputName(f)
			if err = errors.Join(listErr, err); err == nil {
				err = duplicate(s, f, list, output)
			}
			return settle(s, f, flow.Original, err)
		})
	},
}

func duplicate(s *flow.Session, f *flow.FlowFile, list, output string) error {
	text, ok := f.Get(list)
	if !ok {
		return fmt.Errorf("there is no attribute %q", list)
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	lines, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("the attribute %q is not CSV: %w", list, err)
	}
	for _, element := range slices.Concat(lines...) {
		clone := s.Clone(f)
		clone.Delete(list)
		clone.Set(output, element)
		s.Transfer(clone, flow.Success)
	}
	return nil
}
