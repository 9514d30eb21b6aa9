package hbase

import "fmt"

// A Part is one of the things that a cell holds.
type Part string

// The parts.
const (
	PartRow       Part = "row"
	PartFamily    Part = "family"
	PartQualifier Part = "qualifier"
	PartValue     Part = "value"
	PartTimestamp Part = "timestamp"
)

// An Extractor makes records of cells.
type Extractor struct {
	// Parts defaults to the qualifier and the value.
	Parts []Part
	Types
}

// Extract returns a field for each chosen part, under the part's name. The timestamp is an int64.
func (e *Extractor) Extract(cell Cell) (Fields, error) {
	parts := e.Parts
	if len(parts) == 0 {
		parts = []Part{PartQualifier, PartValue}
	}
	fields := make(Fields, len(parts))
	for _, part := range parts {
		value, err := e.part(cell, part)
		if err != nil {
			return nil, fmt.Errorf("the %s of cell %.80q in row %.80q: %w", part, cell.Qualifier, cell.Row, err)
		}
		fields[string(part)] = value
	}
	return fields, nil
}

func (e *Extractor) part(cell Cell, part Part) (any, error) {
	switch part {
	case PartRow:
		return orBytes(e.RowAs).Deserialize(cell.Row)
	case PartFamily:
		return orBytes(e.FamilyAs).Deserialize(cell.Family)
	case PartQualifier:
		return orBytes(e.QualifierAs).Deserialize(cell.Qualifier)
	case PartValue:
		return orBytes(e.ValueAs).Deserialize(cell.Value)
	case PartTimestamp:
		return cell.Timestamp, nil
	}
	return nil, fmt.Errorf("a cell has no %q", part)
}
