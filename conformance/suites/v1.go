package suites

import (
	"archive/tar"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/corpus"
)

const (
	v1Attributes = "flowfile.attributes"
	v1Content    = "flowfile.content"
	tarBlock     = 512
	// longestV1 is the longest package that is mutated.
	longestV1 = 24 * tarBlock
)

// Java's Properties.loadFromXML, which NiFi uses, insists on this.
var propertiesDoctype = regexp.MustCompile(`<!DOCTYPE\s+properties\s+SYSTEM\s+["']http://java.sun.com/dtd/properties.dtd["']\s*>`)

// v1Words reads a V1 package as the protocol's RECORDS. Writers may differ in a tar's
// dates and in the layout of XML, so their bytes cannot be compared with NiFi's.
func v1Words(data []byte) ([]string, error) {
	if len(data)%tarBlock != 0 {
		return nil, errors.New("it does not end on a tar block")
	}
	var words []string
	count := 0
	for ; len(data) > 0; count++ {
		rest := bytes.NewReader(data)
		record, err := v1Record(tar.NewReader(rest))
		if err != nil {
			return nil, fmt.Errorf("record %d: %w", count+1, err)
		}
		words = append(words, record...)
		data = bytes.TrimLeft(data[len(data)-rest.Len():], "\x00")
	}
	return append([]string{conformance.Number(count)}, words...), nil
}

func v1Record(archive *tar.Reader) ([]string, error) {
	text, err := tarEntry(archive, v1Attributes)
	if err != nil {
		return nil, err
	}
	content, err := tarEntry(archive, v1Content)
	if err != nil {
		return nil, err
	}
	if _, err := archive.Next(); !errors.Is(err, io.EOF) {
		return nil, errors.New("the tar does not end after the content")
	}
	if !propertiesDoctype.Match(text) {
		return nil, errors.New("the attributes lack the DOCTYPE of Java's properties")
	}
	var properties struct {
		XMLName xml.Name `xml:"properties"`
		Entries []struct {
			Key   string `xml:"key,attr"`
			Value string `xml:",chardata"`
		} `xml:"entry"`
	}
	if err := xml.Unmarshal(text, &properties); err != nil {
		return nil, err
	}
	words := []string{conformance.Number(len(properties.Entries))}
	for _, entry := range properties.Entries {
		words = append(words, conformance.Bytes(entry.Key), conformance.Bytes(entry.Value))
	}
	return append(words, conformance.Number(len(content)), conformance.Bytes(content)), nil
}

func tarEntry(archive *tar.Reader, name string) ([]byte, error) {
	header, err := archive.Next()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if header.Name != name {
		return nil, fmt.Errorf("%q stands where %s should", header.Name, name)
	}
	return io.ReadAll(archive)
}

// mutateV1 mostly damages the first record's XML, and puts that in a sound tar.
// Damage anywhere in the package would seldom meet more than padding or a header's checksum.
func mutateV1(source *rand.Rand, original []byte) []byte {
	rest := bytes.NewReader(original)
	archive := tar.NewReader(rest)
	document, documentErr := tarEntry(archive, v1Attributes)
	content, contentErr := tarEntry(archive, v1Content)
	if documentErr != nil || contentErr != nil || source.IntN(4) == 0 {
		return mutate(source, original)
	}
	damaged, _ := corpus.Tar([][]byte{[]byte(v1Attributes), mutate(source, document), []byte(v1Content), content}) // the names are fit for a tar
	return slices.Concat(damaged, bytes.TrimLeft(original[len(original)-rest.Len():], "\x00"))
}
