package conformance

import (
	"encoding/xml"
	"os"
	"strings"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit saves the report as JUnit XML, with a test suite for each adapter.
func (r *Report) WriteJUnit(file string) error {
	var document struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}
	var suite *junitSuite
	for _, result := range r.Results {
		if suite == nil || suite.Name != result.Adapter {
			suite = &junitSuite{Name: result.Adapter}
			document.Suites = append(document.Suites, suite)
		}
		test := junitCase{Name: result.Case, Class: result.Adapter + "." + result.Suite, Seconds: float64(result.Time.Milliseconds()) / 1000}
		firstLine, _, _ := strings.Cut(result.Detail, "\n")
		switch result.Outcome {
		case Failed:
			suite.Failures++
			test.Failure = &junitNote{Message: firstLine, Text: result.Detail}
		case Skipped, Differs:
			suite.Skipped++
			test.Skipped = &junitNote{Message: firstLine}
		}
		suite.Tests++
		suite.Cases = append(suite.Cases, test)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(xml.Header+string(text)+"\n"), 0o666)
}
