package dotnet

import (
	"github.com/ffgen/ffgen/generator/names"
	"github.com/ffgen/ffgen/generator/plan"
)

type layoutView struct {
	*plan.Record
	Class       string
	Write, Read body
}

type lengthView struct {
	Name        string
	Write, Read body
}

type layoutsView struct {
	*unit
	Records []layoutView
	Lengths []lengthView
}

func (u *unit) layoutsView() layoutsView {
	view := layoutsView{unit: u}
	for _, r := range u.program.Records {
		write := place{unit: u, Value: "attributes", Lengths: "PairLengths", InRecord: true}
		read := write
		read.mode = trying
		view.Records = append(view.Records, layoutView{r, names.TypeName(r.Name) + "Layout", body{write, r.Write}, body{read, r.Read}})
	}
	for _, l := range u.program.Lengths {
		view.Lengths = append(view.Lengths, u.lengthView(l.Name, l.Codec))
	}
	return view
}

func (u *unit) lengthView(name string, codec plan.Codec) lengthView {
	return lengthView{
		name,
		body{place{unit: u, Value: "length", wide: true}, codec.Write},
		body{place{unit: u, Value: "length", mode: trying}, codec.Read},
	}
}

// A pairsView is the struct that tells the support library how a block of attributes counts its bytes.
type pairsView struct {
	*unit
	lengthView
	Pairs plan.Pairs
}

// Block returns the view of the Pairs among the steps, or nil.
func (b body) Block() *pairsView {
	for _, step := range b.steps {
		switch s := step.(type) {
		case plan.Pairs:
			length := []plan.Step{s.Length}
			return &pairsView{b.unit, b.lengthView(b.Lengths, plan.Codec{Write: length, Read: length}), s}
		case plan.Part:
			if found := (body{b.place, s.Steps}).Block(); found != nil {
				return found
			}
		}
	}
	return nil
}
