package el

// differences are the deliberate ones that these data can show. docs/expression-language.md lists them all.
var differences = []struct {
	expression string
	ours       answer
	reason     string
}{
	{"${file.separator}", answer{}, "data could otherwise read system properties and the environment"},
	{"${x:repeat(70000000):length()}", answer{Error: "evaluate"}, "the size of a result is limited"},
	{"a ##{root}", answer{Text: "a #{root}"}, "NiFi's library drops the text before an escaped parameter"},
	{"${anyAttribute(${name}):notNull()}", answer{Error: "compile"}, "NiFi silently looks up the name EXPRESSION"},
	{"${allAttributes('x', 'size'):count():join(',')}", answer{Error: "compile"}, "NiFi joins the partial counts"},
	{"${emoji:substring(0, 2):append(${emoji:substring(2)})}", answer{Text: "a??b"}, "UTF-8 cannot hold half of a character"},
	{"${emoji:replaceAll('', '-')}", answer{Text: "-a-😀-b-"}, "NiFi splits the character"},
	{"${literal(-30000000000000):toDate()}", answer{Text: "Tue May 04 18:40:00 UTC 1019"}, "the calendar is Gregorian throughout, as it is for format"},
	{"${decimal:math('atan')}", answer{Text: "1.3101939350475555"}, "ours is rounded to nearest, and Java's is one digit off"},
	{`${x:matches('\N{DIGIT SEVEN}')}`, answer{Error: "compile"}, "Go has no table of the names of characters"},
}
