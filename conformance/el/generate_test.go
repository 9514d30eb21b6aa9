package el

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/el"
)

// newerThanTheJar are judged by NiFi's source and guide, in runtime/go/el.
var newerThanTheJar = strings.Fields(`unique compactDelimitedList trimDelimitedList isValidDate isValidInstant
	plusDuration minusDuration plusInstantDuration minusInstantDuration`)

// chainable lists the functions that take a subject and that the jar knows.
var chainable = slices.DeleteFunc(el.Functions(), func(f el.Function) bool {
	return f.Subject == el.Null || slices.Contains(newerThanTheJar, f.Name)
})

// Each pool is a list of choices with ¦ between them. A choice may name other pools, as ‹pool›.
var pools = map[string]string{
	"subject": "filename¦size¦sites¦missing¦empty¦blank¦yes¦no¦accents¦padded¦lines¦markup¦csv¦escapes¦url¦base64¦negative¦decimal¦hex¦created¦template¦" +
		"literal(‹number›)¦literal('‹numeral›')¦'my attribute'¦${name}¦#{root}¦#{count}¦#{secret}¦getStateValue('count')",
	"moment":  "created¦slashed¦printed¦iso¦mail¦literal(‹millis›)¦literal(‹millis›)¦literal(‹millis›):toDate()¦literal(‹millis›):toInstant()",
	"millis":  "0¦1¦951782400000¦1710054000000¦1730611800000¦1730615400999¦1735516800123¦1719835200000¦1609459199999¦1‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›‹digit›",
	"digit":   "0¦1¦2¦3¦4¦5¦6¦7¦8¦9",
	"whole":   "0¦1¦2¦3¦5¦8¦10¦16¦36¦40¦-1¦+4¦'2'¦${x}",
	"number":  "‹whole›¦‹whole›¦1500¦-42¦0.0¦-0.0¦2.5¦3.75¦.5¦1e7¦1.0E-4¦123456.789¦1e308¦9223372036854775807¦-9223372036854775808¦${decimal}¦${hex}",
	"numeral": "1e3¦1.¦.5¦-.5e-3¦1.5E+2¦0x1p3¦0x1.8p1¦0X.8p0¦-0x10¦+7¦007¦ 12 ¦1_000¦1,5¦NaN¦-Infinity¦infinity¦1.5f¦99999999999999999999¦4.9e-324¦0.001¦0.00099¦9999999.0¦10000000.0¦٣",
	"text":    `''¦'.'¦','¦' '¦'a'¦'e'¦'s'¦'ß'¦'日本'¦'"'¦"'"¦'\\'¦'\n'¦'true'¦'1500'¦'SALES.2024.CSV'¦'${size}'¦'<${x}>'¦'$${x}'¦${empty}¦${filename}¦7¦1.50¦true`,
	"odd":     "null¦${missing}¦''¦'x'¦true¦-1¦1.5¦${created:toDate()}¦${size:gt(1)}",
	"boolean": "true¦false¦'TRUE'¦${yes}¦${size:gt(1)}¦${missing}",

	"delimiter": `','¦' '¦'.'¦'|'`, "quote": `'"'¦'a'`, "escape": `'\\'¦'e'`,
	"algorithm": "'MD2'¦'md5'¦'SHA'¦'SHA1'¦'SHA-224'¦'sha256'¦'SHA-384'¦'SHA-512'¦'SHA-512/224'¦'SHA-512/256'¦'SHA3-224'¦'SHA3-256'¦'SHA3-384'¦'SHA3-512'¦'CRC'",
	"namespace": "'6ba7b810-9dad-11d1-80b4-00c04fd430c8'¦'1-2-3-4-5'¦'6ba7b8109dad11d180b400c04fd430c8'",
	"method":    "'abs'¦'ceil'¦'floor'¦'rint'¦'round'¦'sqrt'¦'signum'¦'max'¦'min'¦'floorMod'¦'floorDiv'¦'ceilDiv'¦'addExact'¦'multiplyExact'¦'multiplyHigh'¦'negateExact'¦'scalb'¦'ulp'¦'toRadians'¦'toDegrees'¦'nextUp'¦'getExponent'¦'IEEEremainder'¦'toIntExact'",
	"mappings":  "'.*csv:table, \\d+:number'¦'(:bad,.*:any'¦'a'¦' :x,.*: ,'¦'.*:a:b'",

	"regex":    "'‹flags›‹terms›'¦'‹flags›‹terms›'¦'‹terms›|‹terms›'¦'‹wildcard›‹wildcard›‹wildcard›'",
	"wildcard": `.*¦.*¦.*¦sales¦s¦\.¦\.csv¦0¦`,
	"flags":    "¦¦¦¦(?i)¦(?m)¦(?s)¦(?iu)¦(?x)¦(?U)¦(?dm)",
	"terms":    "‹term›¦‹term›¦‹term›‹term›¦‹term›‹term›‹term›",
	"term":     "‹atom›‹repeat›¦‹atom›‹repeat›¦‹atom›‹repeat›¦‹anchor›¦‹group›",
	"repeat":   "¦¦¦¦*¦+¦+¦?¦*?¦+?¦*+¦++¦{2}¦{1,3}¦{2,}?",
	"anchor":   `^¦$¦\b¦\B¦\A¦\z¦\Z¦\G¦(?=‹atom›)¦(?!‹atom›)¦(?<=‹atom›)¦(?<!‹atom›)`,
	"group":    `(‹terms›)¦(‹atom›)‹repeat›¦(?:‹atom›|‹terms›)¦(?<word>‹terms›)¦(?>‹terms›)¦(‹atom›)\1¦(?i:‹terms›)`,
	"atom":     `.¦.¦a¦e¦s¦S¦o¦ä¦σ¦ ¦,¦0¦-¦]¦}¦\.¦\x41¦\u00df¦\x{65e5}¦\0141¦\cJ¦\Q.\E¦‹class›¦‹class›¦‹class›¦‹class›¦[‹members›]¦[‹members›]¦[^‹members›]¦[‹members›&&[^‹members›]]`,
	"class":    `\d¦\D¦\w¦\W¦\s¦\S¦\h¦\v¦\p{L}¦\pL¦\P{Lu}¦\p{Alpha}¦\p{Upper}¦\p{Punct}¦\p{IsGreek}¦\p{IsAlphabetic}¦\p{InBasicLatin}¦\p{javaLowerCase}¦\P{ASCII}`,
	"members":  `‹member›¦‹member›‹member›¦‹member›‹member›-`,
	"member":   `a-f¦A-Z¦0-9¦e¦.¦$¦_¦ä-ü¦\]¦\-¦\n¦[s-u]¦‹class›`,

	"replacement": `''¦'x'¦'[$0]'¦'$1'¦'$11'¦'$2$1'¦'\$'¦'\\\\'¦'$'¦'é'¦'$${word}'`,

	"zone": "'UTC'¦'GMT'¦'Z'¦'America/New_York'¦'Europe/Paris'¦'Europe/London'¦'Europe/Dublin'¦'Asia/Kolkata'¦'Asia/Tokyo'¦'Australia/Lord_Howe'¦'America/Sao_Paulo'¦" +
		"'America/Los_Angeles'¦'+05:30'¦'-0800'¦'GMT+2'¦'UTC-03:30'¦'Etc/GMT+5'¦'utc'¦'PST'",
	"pattern":   "'‹date›'¦'‹date›‹separator›‹time›'¦'‹date›‹separator›‹time›‹offset›'¦'‹date› ‹time›‹offset›'¦'‹time›'¦'‹letters›‹separator›‹letters›'",
	"date":      "yyyy-MM-dd¦yyyyMMdd¦yyMMdd¦M/d/yy¦dd.MM.uuuu¦d MMM y¦EEE, dd MMMM yyyy¦yyyy-DDD¦YYYY-ww-e¦YYYY-MM-dd¦yyyy-MM¦MM-dd¦G yyyy QQQ MM dd¦yyyy MM W E¦yyyy MM F E",
	"time":      `HH:mm:ss¦HH:mm:ss.SSS¦HHmmssSSS¦HH:mm¦H¦hh:mm a¦hh:mm:ss¦K:m:s a¦kk:mm[:ss[.SSSSSS]]¦mm:ss¦A`,
	"offset":    "X¦XX¦XXX¦Z¦ Z¦xxx¦ZZZZZ¦ O¦ ZZZZ¦ z¦ zzzz¦ VV¦[XXX]",
	"separator": ` ¦ ¦\'T\'¦¦_¦\'\'`,
	"letters": "G¦GGGG¦y¦yy¦yyy¦yyyyy¦u¦Y¦YY¦Q¦QQQQ¦qq¦M¦MMM¦LLLL¦w¦W¦d¦ppd ¦D¦DD¦F¦g¦E¦EEEE¦e¦ee¦eee¦c¦a¦B¦h¦K¦k¦H¦m¦s¦S¦SSSSSSSSS¦n¦N¦v¦vvvv¦x¦XXXX¦" +
		"ddd¦aa¦T¦#¦]",

	"path":   "'$‹steps›'¦'$‹steps›'¦'$.book‹steps›'¦'$.book[?(‹filter›)]‹step›'¦'$..[?(‹filter›)]'¦'$.‹key›‹function›'¦'$..‹key›‹function›'¦'$.numbers‹function›'¦'$.book[*].‹key›‹function›'¦'book‹step›'",
	"steps":  "‹step›¦‹step›¦‹step›‹step›¦‹step›‹step›‹step›",
	"step":   `.‹key›¦.‹key›¦.‹key›¦..‹key›¦["‹key›"]¦["‹key›", "‹key›"]¦["a b"]¦.*¦[*]¦..*¦[0]¦[1]¦[-1]¦[7]¦[0,2]¦[1:]¦[:2]¦[-2:]¦[0:-1]¦..[0]¦[?(‹filter›)]`,
	"key":    "book¦book¦author¦price¦price¦tags¦isbn¦bike¦limit¦numbers¦grid¦one¦none¦absent",
	"filter": "‹test›¦‹test›¦‹test› && ‹test›¦‹test› || ‹test›¦!(‹test›)",
	"test": `@.‹key›¦!@.‹key›¦‹operand› ‹operator› ‹operand›¦@.price ‹operator› ‹operand›¦@.price<10¦@.category=="fiction"¦@.author =~ /a.*/i¦@.tags =~ /b/¦@.tags empty true¦` +
		`"b" in @.tags¦@.tags size 1¦@.tags.length() > 0¦@ > 2`,
	"operand":  `@.‹key›¦@.stock¦@.tags¦@.used¦@¦$.limit¦22¦8.95¦0¦"22"¦"Ana"¦"b"¦true¦null¦["a", "b"]¦[22, 3]`,
	"operator": "==¦==¦!=¦<¦<=¦>¦>=¦===¦in¦nin¦contains¦subsetof¦anyof¦noneof¦size",
	"function": ".length()¦.length()¦.size()¦.sum()¦.avg()¦.min()¦.max()¦.stddev()¦.keys()¦.first()¦.last()¦.index(1)¦.concat()¦.nope()",
	"value":    "‹text›¦‹number›¦null", "key name": "'k'¦'price'¦1¦''",

	"head": "anyAttribute('filename', 'missing', 'size')¦allAttributes('size', 'x')¦allAttributes('missing', 'yes')¦anyMatchingAttribute('si.*')¦allMatchingAttributes('size', 'none.*')¦" +
		"allMatchingAttributes('none')¦anyDelineatedValue(${csv}, ',')¦allDelineatedValues('${lines}', ‹regex›)¦allDelineatedValues(${missing}, ',')¦allDelineatedValues('1,2.5,x', ',')",
	"ending":   "¦:join('|')¦:count()¦:isEmpty()¦:contains('s')¦:gt(2)",
	"fragment": `a¦ ¦$¦$$¦{¦}¦'¦\¦${x}¦${x}¦$${x}¦$$${x}¦${x:plus(1)}¦${literal('‹inner›‹inner›‹inner›')}¦#{root}¦#{'my parameter'}¦#{secret}¦#{none}¦${¦${ x }¦${"x"}`,
	"inner":    `a¦$¦$$¦{¦}¦\\¦\'¦"¦\n¦\d¦${x}¦$${x}¦$$${x}¦${x:plus(1)}¦#{root}`,
	"template": "‹fragment›‹fragment›¦‹fragment›‹fragment›‹fragment›¦‹fragment›‹fragment›‹fragment›‹fragment›‹fragment›",
	"uri":      "${getUri(‹scheme›, ‹user›, ‹host›, ‹port›, ‹uri path›, ‹query›, ‹query›)}", "scheme": "'https'¦'https'¦null¦''", "user": "null¦null¦'a:b@c'¦''",
	"host": "'example.org'¦'example.org'¦'192.0.2.1'¦'2001:db8::1'¦'a_b'¦null¦''", "port": "-1¦-1¦8443¦'80'¦''", "uri path": "'/a b/é%20?'¦'/'¦''¦null", "query": "null¦''¦'a=1&b=[%41 #]'",
}

// poolsByType serve the parameters that have no pool of their own name.
var poolsByType = map[el.Type]string{el.String: "text", el.Any: "value", el.Whole: "whole", el.Number: "number", el.Boolean: "boolean"}

type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func (g generator) pick(pool string) string {
	choices := strings.Split(pools[pool], "¦")
	return g.expand(choices[g.IntN(len(choices))])
}

func (g generator) expand(text string) string {
	before, rest, found := strings.Cut(text, "‹")
	if !found {
		return text
	}
	pool, after, _ := strings.Cut(rest, "›")
	return before + g.pick(pool) + g.expand(after)
}

func (g generator) call(f el.Function) string {
	count := f.Required + g.IntN(len(f.Parameters)-f.Required+1)
	if f.Name == "repeat" {
		count = 1
	}
	args := make([]string, count)
	for i, p := range f.Parameters[:count] {
		switch {
		case g.IntN(15) == 0:
			args[i] = g.pick("odd")
		case p.Name == "key":
			args[i] = g.pick("key name")
		case pools[p.Name] != "" && p.Name != "value":
			args[i] = g.pick(p.Name)
		default:
			args[i] = g.pick(poolsByType[p.Type])
		}
	}
	return fmt.Sprintf(":%s(%s)", f.Name, strings.Join(args, ", "))
}

func (g generator) subjectFor(f el.Function) string {
	switch {
	case f.Group == "JSON":
		return "store"
	case f.Group == "Dates and instants":
		return g.pick("moment")
	case f.Subject != el.String && g.IntN(2) == 0:
		return g.expand("literal(‹number›)")
	}
	return g.pick("subject")
}

func (g generator) function() el.Function { return chainable[g.IntN(len(chainable))] }

func (g generator) chain() string {
	first := g.function()
	text := g.subjectFor(first)
	if first.Result == el.Boolean {
		text += []string{":toUpper()", ":toLower()", "", ""}[g.IntN(4)]
	}
	text += g.call(first)
	for range g.IntN(3) {
		text += g.call(g.function())
	}
	return "${" + text + "}"
}

// reread prints a moment by a pattern and reads it back, now and then after a change that only a lenient reader forgives.
func (g generator) reread() string {
	pattern, zone := g.pick("pattern"), g.pick("zone")
	change := []string{"", "", "", ":toLower()", ":replaceFirst('0', '')", ":replaceFirst('[0-2]', '3')", ":append('0')"}[g.IntN(7)]
	return fmt.Sprintf("${literal(%s):format(%s, %s)%s:%s(%[2]s, %[6]s):toNumber()}",
		g.pick("millis"), pattern, zone, change, []string{"toDate", "toDate", "toInstant"}[g.IntN(3)], g.pick("zone"))
}

func (g generator) question() question {
	q := question{Zone: []string{"", "", "America/New_York", "Asia/Kolkata"}[g.IntN(4)]}
	switch kind := g.IntN(20); {
	case kind < 8:
		q.Expression = g.chain()
	case kind < 10:
		q.Expression = g.reread()
	case kind < 11:
		f, ending := g.function(), ""
		if f.Name != "join" && f.Name != "count" {
			ending = g.pick("ending")
		}
		q.Expression = "${" + g.pick("head") + g.call(f) + ending + "}"
	default:
		q.Expression = g.expand([]string{
			"${‹subject›:replaceAll(‹regex›, '[$0]')}", "${lines:replaceAll(‹regex›, '[$0]')}", "${accents:replaceAll(‹regex›, ‹replacement›)}",
			"${store:jsonPath(‹path›)}", "${store:jsonPath(‹path›)}", "${‹moment›:format(‹pattern›, ‹zone›)}", "‹template›", "‹template›", "‹uri›",
		}[kind-11])
	}
	return q
}

func randomQuestions(seed uint64, count int) []question {
	g, questions := newGenerator(seed), make([]question, count)
	for i := range questions {
		questions[i] = g.question()
	}
	return questions
}

// questionsPerFunction tries each function on its example, and on null, empty, non-ASCII and suitable subjects.
func questionsPerFunction() (questions []question) {
	for _, f := range el.Functions() {
		if !slices.Contains(newerThanTheJar, f.Name) && (!f.Varies || f.Group != "Without a subject") {
			questions = append(questions, question{Expression: f.Example})
		}
	}
	g := newGenerator(0)
	for _, f := range chainable {
		for _, subject := range []string{"missing", "empty", "accents", "emoji", g.subjectFor(f), g.subjectFor(f), g.subjectFor(f)} {
			questions = append(questions, question{Expression: "${" + subject + g.call(f) + "}"})
		}
	}
	return questions
}
