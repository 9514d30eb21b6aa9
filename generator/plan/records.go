package plan

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/generator/names"
)

var integers = map[model.Int]Primitive{
	{Bytes: 1}: U8, {Bytes: 2}: U16, {Bytes: 4}: U32,
	{Bytes: 1, Signed: true}: I8, {Bytes: 2, Signed: true}: I16,
	{Bytes: 4, Signed: true}: I32, {Bytes: 8, Signed: true}: I64,
}

func (p *Program) lowerRecords(records []*model.Record) {
	var scope names.Scope
	lengths := map[*model.Length]*Length{}
	length := func(rule *model.Length) Step {
		if lengths[rule] == nil {
			lengths[rule] = &Length{Name: scope.Claim(names.Pascal(rule.Name)), Codec: lowerLength(rule)}
			p.Lengths = append(p.Lengths, lengths[rule])
		}
		return Nested{Length: lengths[rule]}
	}
	for _, r := range records {
		p.Records = append(p.Records, &Record{Record: r, Codec: lowerRecord(r, length)})
	}
}

func lowerRecord(r *model.Record, length func(*model.Length) Step) Codec {
	var signature []Step
	if r.Signature != "" {
		signature = []Step{Part{"signature", text(r.Signature)}}
	}
	countChecks := func(tooFew string) (checks []Step) {
		if r.MinCount > 0 {
			checks = append(checks, Check{AtLeast, r.MinCount, Fault{tooFew, fmt.Sprintf("a %s record needs %d or more attributes", r.Name, r.MinCount)}})
		}
		if r.MaxCount > 0 {
			checks = append(checks, Check{AtMost, r.MaxCount, Fault{"TooLarge", fmt.Sprintf("a %s record holds at most %d attributes", r.Name, r.MaxCount)}})
		}
		return checks
	}
	count := []Step{length(r.Count)}
	read := Pairs{Length: length(r.Strings), QuickBytes: r.Strings.Short.Bytes, QuickMax: int(min(r.Strings.ShortMax, math.MaxInt32))}
	write := read
	write.RefuseBlankKeys = true
	content := Part{"content", []Step{length(r.Content)}}
	return Codec{
		Write: sequence(signature, []Step{Part{"attributes", []Step{Count{sequence(countChecks("InvalidValue"), count)}, write}}, content}),
		Read:  sequence(signature, []Step{Part{"attributes", []Step{Count{sequence(count, countChecks("Malformed"))}, read}}, content}),
	}
}

func lowerLength(rule *model.Length) Codec {
	short := lowerForm(rule.Short, rule.ShortMax)
	if rule.Long == nil {
		return short
	}
	long := lowerForm(*rule.Long, rule.Long.Max())
	marker := binary.BigEndian.AppendUint64(nil, uint64(rule.Marker))[8-rule.Short.Bytes:]
	move := []Step{Scalar{Primitive: integers[rule.Short]}}
	shortChecks := short.Read[1:]
	if rule.ShortMax+1 == rule.Marker && rule.Marker == rule.Short.Max() && !rule.Short.Signed {
		shortChecks = nil // all but the marker is a length
	}
	return Codec{
		Write: []Step{Branch{AtMost, rule.ShortMax, move, sequence(literal(marker...), long.Write)}},
		Read:  sequence(move, []Step{Branch{Equals, rule.Marker, long.Read, shortChecks}}),
	}
}

// lowerForm moves a number from 0 to most as one integer.
func lowerForm(form model.Int, most int64) Codec {
	move := []Step{Scalar{Primitive: integers[form]}}
	above := fmt.Sprintf("a length is above %d", most)
	c := Codec{Write: move, Read: move}
	if most < math.MaxInt64 {
		c.Write = sequence([]Step{Check{AtMost, most, Fault{"TooLarge", above}}}, move)
	}
	if form.Signed {
		c.Read = sequence(c.Read, []Step{Check{AtLeast, 0, Fault{"Malformed", "a length is negative"}}})
	}
	if most < form.Max() {
		c.Read = sequence(c.Read, []Step{Check{AtMost, most, Fault{"Malformed", above}}})
	}
	return c
}
