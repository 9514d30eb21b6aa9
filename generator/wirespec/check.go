package wirespec

import (
	"maps"
	"slices"
	"text/scanner"

	"github.com/ffgen/ffgen/generator/diag"
	"github.com/ffgen/ffgen/generator/model"
	"github.com/ffgen/ffgen/internal/suggest"
)

var integers = map[string]model.Int{
	"u8": {Bytes: 1}, "u16": {Bytes: 2}, "u32": {Bytes: 4},
	"i8": {Bytes: 1, Signed: true}, "i16": {Bytes: 2, Signed: true},
	"i32": {Bytes: 4, Signed: true}, "i64": {Bytes: 8, Signed: true},
}

type checker struct {
	errs    *diag.List
	lengths map[string]*model.Length // the declared rules, and a rule for each bare integer
}

// Parse reads a wire spec, and adds its mistakes to errs.
func Parse(name string, src []byte, errs *diag.List) (records []*model.Record, lengths []*model.Length) {
	errs.AddSource(name, string(src))
	c := checker{errs, map[string]*model.Length{}}
	for name, form := range integers {
		c.lengths[name] = &model.Length{Decl: model.Decl{Name: name + "_length"}, Short: form, ShortMax: form.Max()}
	}
	seen := map[string]bool{}
	for _, b := range split(name, src, errs) {
		if seen[b.name.text] || c.lengths[b.name.text] != nil {
			errs.Errorf(b.name.pos, "the name %s is taken", b.name.text)
		}
		seen[b.name.text] = true
		decl := model.Decl{Name: b.name.text, Doc: b.doc, Pos: b.name.pos}
		switch b.kind.text {
		case "length":
			c.lengths[decl.Name] = c.length(decl, b.lines)
			lengths = append(lengths, c.lengths[decl.Name])
		case "record":
			records = append(records, c.record(decl, b.lines))
		default:
			errs.Errorf(b.kind.pos, "expected length or record, not %s", b.kind.text)
		}
	}
	return records, lengths
}

func (c *checker) length(decl model.Decl, lines [][]token) *model.Length {
	rule := &model.Length{Decl: decl}
	if len(lines) == 0 || len(lines) > 2 {
		c.errs.Errorf(decl.Pos, "a length has one form or two")
		return rule
	}
	short := &cursor{line: lines[0], errs: c.errs}
	rule.Short = lookUp(short, integers, "an integer type")
	if rule.ShortMax = rule.Short.Max(); short.phrase("up", "to") {
		rule.ShortMax = short.number()
	}
	if short.end(); rule.ShortMax > rule.Short.Max() {
		short.failAt(lines[0][0], "%s cannot hold %d", lines[0][0].text, rule.ShortMax)
	}
	if len(lines) == 1 {
		return rule
	}
	long := &cursor{line: lines[1], errs: c.errs, failed: short.failed}
	rule.Long = new(lookUp(long, integers, "an integer type"))
	if !long.phrase("after") {
		long.failAt(lines[1][0], "expected `after MARKER` behind the long form")
	}
	rule.Marker = long.number()
	if long.end(); rule.Marker <= rule.ShortMax || rule.Marker > rule.Short.Max() {
		long.failAt(lines[1][0], "the marker must be above %d, the largest short length, and fit %s", rule.ShortMax, lines[0][0].text)
	}
	return rule
}

var recordParts = []string{"media", "signature", "count", "strings", "content"}

func (c *checker) record(decl model.Decl, lines [][]token) *model.Record {
	r := &model.Record{Decl: decl}
	seen := map[string]bool{}
	for _, line := range lines {
		in := &cursor{line: line, next: 1, errs: c.errs}
		part := line[0].text
		if seen[part] {
			in.failAt(line[0], "%s has two %s lines", decl.Name, part)
		}
		seen[part] = true
		switch part {
		case "media":
			r.MediaType = in.quoted()
		case "signature":
			r.Signature = in.quoted()
		case "count":
			r.Count = lookUp(in, c.lengths, "a length")
			if in.phrase("at", "least") {
				r.MinCount = in.number()
			}
			if in.phrase("at", "most") {
				if r.MaxCount = in.number(); r.MaxCount < max(r.MinCount, 1) {
					in.failAt(line[0], "no record could have that many attributes")
				}
			}
		case "strings":
			r.Strings = lookUp(in, c.lengths, "a length")
		case "content":
			r.Content = lookUp(in, c.lengths, "a length")
		default:
			in.failAt(line[0], "a record has no part named %s%s", part, suggest.DidYouMean(part, recordParts))
		}
		in.end()
	}
	for _, part := range recordParts[2:] {
		if !seen[part] {
			c.errs.Errorf(decl.Pos, "%s needs a %s line", decl.Name, part)
		}
	}
	return r
}

func lookUp[T any](in *cursor, known map[string]T, what string) T {
	t := in.take(scanner.Ident, what)
	found, ok := known[t.text]
	if !ok {
		in.failAt(t, "%s is not %s%s", t.text, what, suggest.DidYouMean(t.text, slices.Sorted(maps.Keys(known))))
	}
	return found
}
