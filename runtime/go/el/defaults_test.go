package el

import (
	"testing"

	"github.com/ffgen/ffgen/internal/manual"
)

func TestTheManualHasTheDefaultLimits(t *testing.T) {
	const page = "../../../docs/expression-language.md"
	limits := Limits{}.withDefaults()
	manual.Default(t, page, "`RegexTime`", limits.RegexTime)
	manual.Default(t, page, "`Depth`", limits.Depth)
	manual.Default(t, page, "`Calls`", limits.Calls)
	manual.Default(t, page, "`ResultBytes`", manual.Bytes(limits.ResultBytes))
}
