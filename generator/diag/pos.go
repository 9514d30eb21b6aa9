// Package diag reports mistakes in the generator's input.
package diag

import "fmt"

// A Pos is a place in a source file. Line and Column count from 1, Column in characters.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }
