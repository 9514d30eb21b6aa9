// Package el evaluates Apache NiFi's Expression Language.
//
// [Compile] turns text such as
//
//	out/${filename:substringBefore('.'):toUpper()}
//
// into an [Expression], which any number of goroutines may then evaluate against the attributes of FlowFiles.
package el

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Options are fixed when an expression is compiled. The zero value is ready to use.
type Options struct {
	// Parameters are the values of #{name}. A name that is absent reads as null.
	Parameters map[string]string
	// SensitiveParameters can be read only in text that holds no ${...}, as in NiFi.
	SensitiveParameters map[string]string
	// Environment names the environment variables that stand in for a missing attribute. No other is ever read.
	Environment []string
	// Location is the time zone of dates that name none. The default is time.Local.
	Location *time.Location
	Limits   Limits
}

// Limits bound the work that an expression, or the data that it meets, can cause. Zero means the default.
type Limits struct {
	// RegexTime bounds one use of a regular expression. The default is one second.
	RegexTime time.Duration
	// Depth bounds the nesting of expressions, and that of evaluateELString. The default is 64.
	Depth int
	// Calls bounds the function calls in one text, and the texts that evaluateELString runs in one evaluation. The default is 10,000.
	Calls int
	// ResultBytes bounds any text that a function builds. The default is 64 MiB.
	ResultBytes int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		RegexTime:   cmp.Or(l.RegexTime, time.Second),
		Depth:       cmp.Or(l.Depth, 64),
		Calls:       cmp.Or(l.Calls, 10_000),
		ResultBytes: cmp.Or(l.ResultBytes, 64<<20),
	}
}

// An Expression is compiled text: any mix of plain text, #{parameters} and ${expressions}.
// It is safe for concurrent use.
type Expression struct {
	source     string
	root       node
	settings   *settings
	parameters []string
}

// Compile checks and compiles text. Its error is a [*CompileError].
func Compile(text string, options Options) (*Expression, error) {
	return compile(text, newSettings(options))
}

// MustCompile is [Compile] with the default options, for text that is known to be right.
func MustCompile(text string) *Expression {
	e, err := Compile(text, Options{})
	if err != nil {
		panic(err)
	}
	return e
}

// CompileCondition is [Compile] for text that is meant for [Expression.Bool].
// It refuses text that can never be true or false, such as a forgotten ${...} or a number.
func CompileCondition(text string, options Options) (*Expression, error) {
	e, err := Compile(text, options)
	if err != nil || e.root.typ == Boolean {
		return e, err
	}
	possible := e.root.typ == String && !e.root.mixed
	if e.root.constant {
		possible = readsAs(e.Prefix(), "true") || readsAs(e.Prefix(), "false")
	}
	if !possible {
		return nil, &CompileError{Source: text, Message: "a condition must be true or false, such as ${filename:endsWith('.csv')}"}
	}
	return e, nil
}

// String returns the text that was compiled.
func (e *Expression) String() string { return e.source }

// Type is the type of the result, as far as it is known before evaluation.
func (e *Expression) Type() Type { return e.root.typ }

// IsConstant reports whether every evaluation gives the same value, so that one with nil attributes will do.
func (e *Expression) IsConstant() bool { return e.root.constant }

// Prefix returns the fixed text that every result starts with: out/ for out/${site}, and all of a constant.
func (e *Expression) Prefix() string {
	if e.root.constant {
		return e.settings.print(e.root.value())
	}
	return e.root.prefix
}

// Parameters lists the parameters that the text refers to, whether or not they have a value.
func (e *Expression) Parameters() []string { return slices.Clone(e.parameters) }

// Eval returns the typed result. The attributes may be nil. Its error is an [*EvalError].
func (e *Expression) Eval(attributes Attributes) (result Value, err error) {
	finished := false
	defer e.catch(&finished, &err)
	result, finished = Value{e.root.eval(newScope(attributes)), e.settings}, true
	return result, nil
}

// Text returns the result as NiFi would give it to a processor, with null as empty text.
func (e *Expression) Text(attributes Attributes) (text string, err error) {
	if e.root.attribute != "" && attributes != nil {
		text, _ = attributes.Get(e.root.attribute)
		return text, nil
	}
	finished := false
	defer e.catch(&finished, &err)
	text, finished = e.settings.print(e.root.eval(newScope(attributes))), true
	return text, nil
}

// Bool returns the result of a condition. Null and blank text are false.
// Other text must read true or false, in any case: anything else is an error.
func (e *Expression) Bool(attributes Attributes) (holds bool, err error) {
	finished := false
	defer e.catch(&finished, &err)
	v := e.root.eval(newScope(attributes))
	if finished = v.kind == Boolean; finished {
		return v.isTrue(), nil
	}
	text := e.settings.print(v)
	if holds = readsAs(text, "true"); !holds && !readsAs(text, "false") && !readsAs(text, "") {
		fail("%s is neither true nor false", quote(text))
	}
	return holds, nil
}

// catch turns the failure that unwound an evaluation into its error. One that is known to have finished is spared the cost of recover.
func (e *Expression) catch(finished *bool, err *error) {
	if *finished {
		return
	}
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = &EvalError{Source: e.source, Err: cause.error}
	default:
		*err = &EvalError{Source: e.source, Err: fmt.Errorf("panic: %v", cause)}
	}
}
