package suites

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/dynamic"
	"github.com/ffgen/ffgen/generator/model"
)

// Random has each adapter read what Apache Thrift wrote, and the reverse, for so many values of each struct.
func (b *Builder) Random(structs []*model.Struct, count int) conformance.Suite {
	suite := conformance.Suite{Name: "random"}
	for _, f := range thriftForms(structs) {
		suite.Cases = append(suite.Cases,
			conformance.Case{Name: f.name() + "/read", Op: f.readOp, Check: b.forValues(f, count, func(s *conformance.Session, v *model.Value) error {
				return f.checkRead(s, dynamic.Encode(f.encoding, v), v)
			})},
			conformance.Case{Name: f.name() + "/write", Op: f.writeOp, Check: b.forValues(f, count, func(s *conformance.Session, v *model.Value) error {
				_, err := f.write(s, v)
				return err
			})})
	}
	return suite
}

// Cross has each adapter read what every adapter wrote, for so many values of each struct.
func (b *Builder) Cross(structs []*model.Struct, count int) conformance.Suite {
	suite := conformance.Suite{Name: "cross"}
	for _, f := range thriftForms(structs) {
		suite.Cases = append(suite.Cases, conformance.Case{Name: f.name(), Op: f.readOp, OneMode: true, Check: b.forValues(f, count, f.readFromEveryone)})
	}
	return suite
}

func (b *Builder) crossPackages() []conformance.Case {
	var cases []conformance.Case
	for _, format := range formats {
		f := formOf(b.typeNamed("flowfile.RecordSet"), format)
		for _, records := range []int{1, 4} {
			name := fmt.Sprintf("%s/%d-records", format, records)
			cases = append(cases, conformance.Case{Name: name, Op: f.readOp, Check: func(s *conformance.Session) error {
				source := b.source(name)
				for range 10 {
					if err := f.readFromEveryone(s, b.randomRecords(source, format, records)); err != nil {
						return err
					}
				}
				return nil
			}})
		}
	}
	return cases
}

func thriftForms(structs []*model.Struct) []form {
	var forms []form
	for _, s := range structs {
		for _, protocol := range dynamic.Protocols {
			forms = append(forms, formOf(dynamic.TypeOf(s), protocol))
		}
	}
	return forms
}

func (b *Builder) forValues(f form, count int, check func(*conformance.Session, *model.Value) error) func(*conformance.Session) error {
	return func(s *conformance.Session) error {
		source := b.source(f.name())
		for range count {
			v := dynamic.Random(source, f.Type)
			if v == nil {
				return conformance.ErrSkip
			}
			if err := check(s, v); err != nil {
				return err
			}
		}
		return nil
	}
}

func (f form) readFromEveryone(s *conformance.Session, v *model.Value) error {
	read := false
	for _, writer := range s.Everyone(f.writeOp) {
		data, err := f.write(writer, v)
		if err != nil && (writer.Name != s.Name || !f.isPackage() || errors.Is(err, conformance.ErrSkip)) {
			continue // the writer's own cases report that
		}
		var found []string
		if err == nil {
			found, err = s.Result(f.readRequest(data)...)
		}
		if err == nil && writer.Role == conformance.Reference {
			err = f.checkFound(writer, found, v) // the order of the attributes is lost already
		} else if err == nil {
			err = f.checkFound(s, found, v)
		}
		if err != nil {
			return fmt.Errorf("written by %s: %w", writer.Name, err)
		}
		read = true
	}
	if !read {
		return conformance.ErrSkip
	}
	return nil
}

// randomRecords returns records that the format can carry.
func (b *Builder) randomRecords(source *rand.Rand, format string, count int) *model.Value {
	text := func() string {
		return strings.Map(func(r rune) rune {
			if format == "v1" && (r < ' ' || r >= 0xfffe) {
				return -1
			}
			return r
		}, dynamic.RandomText(source))
	}
	var records strings.Builder
	for range count {
		records.WriteString("{attributes: {")
		for i := range 1 + source.IntN(5) {
			fmt.Fprintf(&records, "%q: %q, ", fmt.Sprint(text(), i), text())
		}
		fmt.Fprintf(&records, "}, content: %q*%d}, ", dynamic.RandomBytes(source), source.IntN(8))
	}
	return b.mustParse("flowfile.RecordSet{flowFiles: [" + records.String() + "]}")
}

func (b *Builder) mustParse(word string) *model.Value {
	v, err := b.parseValue(word)
	if err != nil {
		panic(err)
	}
	return v
}
