package conformance

import (
	"fmt"
	"regexp"
	"strings"
)

// A Difference names cases that a reference fails because ffgen differs from it on purpose.
type Difference struct {
	Adapter, Case *regexp.Regexp
	Reason        string
}

// ParseDifferences reads paragraphs. Each has a reason, in lines that start with "# ", and then
// lines of two patterns: one for the adapter's whole name, and one for the case's.
func ParseDifferences(text string) ([]Difference, error) {
	var differences []Difference
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		var reason []string
		for line := range strings.Lines(paragraph) {
			patterns := strings.Fields(line)
			if len(patterns) == 0 {
				continue
			}
			if patterns[0] == "#" {
				reason = append(reason, patterns[1:]...)
				continue
			}
			if len(patterns) != 2 || reason == nil {
				return nil, fmt.Errorf("%q should be two patterns that follow a reason", line)
			}
			whole := make([]*regexp.Regexp, 2)
			for i, pattern := range patterns {
				var err error
				if whole[i], err = regexp.Compile("^(?:" + pattern + ")$"); err != nil {
					return nil, err
				}
			}
			differences = append(differences, Difference{whole[0], whole[1], strings.Join(reason, " ")})
		}
	}
	return differences, nil
}

// allowFor turns a listed failure into a difference, and a listed pass into a failure.
func allowFor(differences []Difference, result Result) Result {
	for _, d := range differences {
		if result.Outcome == Skipped || !d.Adapter.MatchString(result.Adapter) || !d.Case.MatchString(result.Case) {
			continue
		}
		if result.Outcome == Failed {
			result.Outcome, result.Detail = Differs, d.Reason
		} else {
			result.Outcome, result.Detail = Failed, "it passes, but is listed as a difference: "+d.Reason
		}
		break
	}
	return result
}
