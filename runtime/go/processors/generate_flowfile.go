package processors

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	mathrand "math/rand/v2"

	"golang.org/x/text/encoding"

	"github.com/ffgen/ffgen/runtime/go/el"
	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

var (
	fileSize     = &flow.Property{Name: "File Size", Kind: flow.Size, Default: "0 B", Doc: "The size of the random content"}
	generateSize = &flow.Property{Name: "Batch Size", Kind: flow.Int, Min: 1, Max: most, Default: "1", Doc: "FlowFiles in each run"}
	dataFormat   = &flow.Property{Name: "Data Format", Values: []string{"Text", "Binary"}, Default: "Text", Doc: "Printable characters, or any bytes"}
	uniqueFiles  = flag("Unique FlowFiles", "false", "Makes new random content for each")
	customText   = &flow.Property{Name: "Custom Text", Aliases: []string{"generate-ff-custom-text"}, Kind: flow.Expression, Doc: "The content, in place of random data"}
	mimeType     = &flow.Property{Name: "Mime Type", Aliases: []string{"mime-type"}, Doc: "The attribute `mime.type`"}
)

// GenerateFlowFile makes FlowFiles for tests and timers.
var GenerateFlowFile = &flow.Type{
	Name:          "GenerateFlowFile",
	Doc:           "Makes FlowFiles. Without a `schedule` it runs as fast as back pressure allows. Expressions are evaluated once for each batch.",
	Input:         flow.InputForbidden,
	Properties:    []*flow.Property{fileSize, generateSize, dataFormat, uniqueFiles, customText, characterSet, mimeType},
	Dynamic:       &flow.Property{Name: "an attribute", Kind: flow.Expression, Doc: "Its value"},
	Relationships: everyFlowFile,
	New: func(c *flow.Config) flow.Processor {
		g := &generator{
			size: c.Size(fileSize), count: c.Int(generateSize), random: randomData{printable: c.Text(dataFormat) == "Text"},
			unique: c.Bool(uniqueFiles), charset: charset(c), mimeType: c.Text(mimeType), attributes: dynamicExpressions(c),
		}
		if c.Has(customText) {
			if g.text = c.Expression(customText); g.unique || !g.random.printable {
				c.Reject(customText, errors.New("it needs Data Format Text, and no Unique FlowFiles"))
			}
		}
		return g
	},
}

// largestShared is the most content that is kept in memory for reuse. Larger content is streamed.
const largestShared = 1 << 20

type generator struct {
	size       int64
	count      int
	random     randomData
	unique     bool
	text       *el.Expression
	charset    encoding.Encoding
	mimeType   string
	attributes []namedExpression
	seed       [32]byte
	shared     []byte
}

func (g *generator) Start(*flow.Host) error {
	rand.Read(g.seed[:])
	if g.text == nil && !g.unique && g.size <= largestShared {
		g.shared = make([]byte, g.size)
		_, err := io.ReadFull(g.random.from(g.seed), g.shared)
		return err
	}
	return nil
}

func (*generator) Stop(context.Context) error { return nil }

func (g *generator) Trigger(_ context.Context, s *flow.Session) error {
	values, err := appendTexts(nil, g.attributes, nil)
	if err != nil {
		return err
	}
	content, err := g.fixedContent()
	var source io.Reader
	for i := 0; i < g.count && err == nil; i++ {
		f := s.Create()
		for i, attribute := range g.attributes {
			f.Set(attribute.name, values[i])
		}
		if g.mimeType != "" {
			f.Set(flowfile.AttrMimeType, g.mimeType)
		}
		s.Transfer(f, flow.Success)
		if content != nil || g.text != nil {
			err = s.SetContent(f, content)
			continue
		}
		if source == nil || !g.unique {
			source = g.random.from(g.nextSeed())
		}
		err = s.Import(f, io.LimitReader(source, g.size))
	}
	return err
}

func (g *generator) nextSeed() [32]byte {
	seed := g.seed
	if g.unique {
		rand.Read(seed[:])
	}
	return seed
}

func (g *generator) fixedContent() ([]byte, error) {
	if g.text == nil {
		return g.shared, nil
	}
	text, err := g.text.Text(nil)
	if err != nil {
		return nil, err
	}
	return g.charset.NewEncoder().Bytes([]byte(text))
}

type randomData struct {
	printable bool
	source    io.Reader
}

func (r randomData) from(seed [32]byte) io.Reader {
	r.source = mathrand.NewChaCha8(seed)
	return r
}

func (r randomData) Read(data []byte) (int, error) {
	n, err := r.source.Read(data)
	for i := 0; r.printable && i < n; i++ {
		data[i] = ' ' + data[i]%95
	}
	return n, err
}
