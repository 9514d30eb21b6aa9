package suites

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/ffgen/ffgen/conformance"
	"github.com/ffgen/ffgen/conformance/dynamic"
)

// mutation damages the small samples. Nobody has recorded what the results should be,
// so the adapters must agree with each other: all refuse an input, or all find the same value.
func (b *Builder) mutation() conformance.Suite {
	suite := conformance.Suite{Name: "mutation"}
	for _, sample := range b.samples {
		if len(sample.recorded) > 2*longestCut {
			continue
		}
		var verdicts sync.Map // by adapter, mode and input
		check := func(s *conformance.Session) error {
			if s.Role == conformance.Reference {
				return conformance.ErrSkip
			}
			var errs []error
			source := b.source("mutation/" + sample.name())
			for range b.Mutants {
				if err := sample.checkAgreement(s, mutate(source, sample.recorded), &verdicts); err != nil {
					if errs = append(errs, err); len(errs) == 3 {
						break
					}
				}
			}
			return errors.Join(errs...)
		}
		// A stream may go on after a Thrift value, so only buffers must agree on those.
		op := sample.readOp + "/buffer"
		if sample.isPackage() {
			op = sample.readOp
		}
		suite.Cases = append(suite.Cases, conformance.Case{Name: sample.name(), Op: op, Check: check})
	}
	return suite
}

func mutate(source *rand.Rand, original []byte) []byte {
	const telling = "\x00\x01\x02\x0b\x0c\x0d\x0f\x10\x7f\x80\xc3\xff\"\\,:{}[] -+.0159eu="
	data := slices.Clone(original)
	for range 1 + source.IntN(4)/3 {
		if len(data) == 0 {
			break
		}
		at, special := source.IntN(len(data)), telling[source.IntN(len(telling))]
		end := min(len(data), at+1+source.IntN(8))
		switch source.IntN(8) {
		case 0, 1:
			data[at] ^= 1 << source.IntN(8)
		case 2, 3:
			data[at] = special
		case 4:
			data = slices.Insert(data, at, special)
		case 5:
			data = slices.Delete(data, at, at+1)
		case 6:
			data = slices.Delete(data, at, end)
		default:
			data = slices.Insert(data, at, slices.Clone(data[at:end])...)
		}
	}
	return data
}

// checkAgreement fails an adapter unless more than half of them, itself included, share its verdict.
func (f form) checkAgreement(s *conformance.Session, data []byte, verdicts *sync.Map) error {
	own, err := f.verdict(s, data)
	if err != nil {
		return err
	}
	agreeing, dissent := 1, []string(nil)
	for _, peer := range s.Everyone(f.readOp + "/buffer") {
		if peer.Role == conformance.Reference || peer.Name == s.Name && peer.Op == s.Op {
			continue
		}
		key := peer.Name + string(data)
		theirs, known := verdicts.Load(key)
		if !known {
			if theirs, err = f.verdict(peer, data); err != nil {
				continue // its own case reports that
			}
			verdicts.Store(key, theirs)
		}
		if theirs == own {
			agreeing++
		} else {
			dissent = append(dissent, fmt.Sprintf("%s: %.400s", peer.Name, theirs))
		}
	}
	if agreeing > len(dissent) {
		return nil
	}
	return fmt.Errorf("the adapters disagree on %q\n%s: %.400s\n%s", data, s.Name, own, strings.Join(dissent, "\n"))
}

func (f form) verdict(s *conformance.Session, data []byte) (string, error) {
	reply, err := s.Ask(f.readRequest(data)...)
	switch {
	case err != nil:
		return "", err
	case reply.Status == "error":
		return "refused", nil
	case reply.Status != "ok":
		return "", fmt.Errorf("want a value or a data error for %q", data)
	case f.readOp != "transcode":
		return strings.Join(readable(reply.Words), " "), nil
	}
	written, err := conformance.ParseBytes(strings.Join(reply.Words, " "))
	if err != nil {
		return "", err
	}
	v, err := dynamic.Decode("binary", f.Type, written)
	if err != nil {
		return "", fmt.Errorf("the bytes are refused by Apache Thrift: %w", err)
	}
	return dynamic.Format(v, true), nil
}
