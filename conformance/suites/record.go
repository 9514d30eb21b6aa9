package suites

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"golang.org/x/tools/txtar"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/corpus"
)

var recordedLines = regexp.MustCompile(`(?ms)^recorded .*`)

// Recorder returns a suite that fills in the "recorded" lines of the case files under folder, with what
// the adapters write. It is run on one reference for packages and one for Thrift.
func (b *Builder) Recorder(folder string) (conformance.Suite, error) {
	suite := conformance.Suite{Name: "record"}
	sections, err := corpus.Sections(os.DirFS(folder))
	if err != nil {
		return suite, err
	}
	var rewriting sync.Mutex
	for _, section := range sections {
		if section.Lines[0][0] != "value" {
			continue
		}
		samples, err := b.parseSamples(section)
		if err != nil || len(samples) == 0 {
			return suite, fmt.Errorf("case %s/%s has nothing to record: %w", section.Suite, section.Name, err)
		}
		check := func(s *conformance.Session) error {
			lines, err := record(s, samples)
			if err != nil {
				return err
			}
			rewriting.Lock()
			defer rewriting.Unlock()
			return rewrite(filepath.Join(folder, "cases", section.Suite+".txtar"), section.Name, lines)
		}
		suite.Cases = append(suite.Cases, conformance.Case{Name: section.Name, Op: samples[0].writeOp, OneMode: true, Check: check})
	}
	return suite, nil
}

func record(s *conformance.Session, samples []sample) (lines []byte, err error) {
	for _, sample := range samples {
		data, err := sample.write(s, sample.value)
		if err != nil {
			return nil, err
		}
		if sample.encoding == "v1" && len(data) == len(sample.recorded) && sample.checkV1Record(s) == nil {
			data = sample.recorded // only the dates in the tar are new
		}
		lines = fmt.Appendf(lines, "recorded %s %s\n", sample.encoding, corpus.FormatBytes(data))
	}
	return append(lines, '\n'), nil
}

func (s sample) checkV1Record(session *conformance.Session) error {
	words, err := v1Words(s.recorded)
	if err != nil {
		return err
	}
	return sameWords(session, words, valueWords(s.value, true))
}

func rewrite(file, section string, lines []byte) error {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		return err
	}
	for i, part := range archive.Files {
		if part.Name == section {
			archive.Files[i].Data = recordedLines.ReplaceAllLiteral(part.Data, lines)
		}
	}
	return os.WriteFile(file, txtar.Format(archive), 0o666)
}
