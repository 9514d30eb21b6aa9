package javaregex

import (
	"strings"
	"sync"
	"unicode"
)

var (
	asciiWord       = spans("azAZ09__")
	asciiSpace      = spans("\t\r  ")
	lineBreaks      = spans("\n\n\r\r\u0085\u0085\u2028\u2029")
	verticalSpace   = spans("\n\r\u0085\u0085\u2028\u2029")
	horizontalSpace = spans("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000")

	cased = sync.OnceValue(func() (s set) {
		for _, r := range unicode.CaseRanges {
			s = append(s, interval{rune(r.Lo), rune(r.Hi)})
		}
		return s.or(nil)
	})
)

var posixClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09", "Punct": "!/:@[`{~",
	"Graph": "!~", "Print": " ~", "Blank": "  \t\t", "Cntrl": "\x00\x1f\x7f\x7f", "XDigit": "09afAF", "Space": "\t\r  ",
	"L1": "\x00\u00ff", "all": "\x00\U0010ffff",
	"javaISOControl": "\x00\x1f\x7f\u009f",
	"javaWhitespace": "\t\r\x1c \u1680\u1680\u2000\u2006\u2008\u200a\u2028\u2029\u205f\u205f\u3000\u3000",
}

// javaClasses are the methods of java.lang.Character that mean the same as another property.
var javaClasses = map[string]string{
	"javaLowerCase": "IsLowercase", "javaUpperCase": "IsUppercase", "javaTitleCase": "Lt", "javaDigit": "Nd", "javaLetter": "L",
	"javaLetterOrDigit": "LD", "javaAlphabetic": "IsAlphabetic", "javaIdeographic": "IsIdeographic", "javaSpaceChar": "Z",
	"javaDefined": "IsAssigned",
}

// blocks are the Unicode blocks of the most used scripts. Go's tables have none.
var blocks = map[string]string{
	"basiclatin": "\x00\x7f", "latin1supplement": "\u0080\u00ff", "latinextendeda": "\u0100\u017f", "latinextendedb": "\u0180\u024f",
	"ipaextensions": "\u0250\u02af", "spacingmodifierletters": "\u02b0\u02ff", "combiningdiacriticalmarks": "\u0300\u036f",
	"greek": "\u0370\u03ff", "greekandcoptic": "\u0370\u03ff", "cyrillic": "\u0400\u04ff", "armenian": "\u0530\u058f",
	"hebrew": "\u0590\u05ff", "arabic": "\u0600\u06ff", "devanagari": "\u0900\u097f", "bengali": "\u0980\u09ff", "tamil": "\u0b80\u0bff",
	"thai": "\u0e00\u0e7f", "georgian": "\u10a0\u10ff", "hanguljamo": "\u1100\u11ff", "latinextendedadditional": "\u1e00\u1eff",
	"greekextended": "\u1f00\u1fff", "generalpunctuation": "\u2000\u206f", "currencysymbols": "\u20a0\u20cf", "arrows": "\u2190\u21ff",
	"mathematicaloperators": "\u2200\u22ff", "miscellaneoussymbols": "\u2600\u26ff", "dingbats": "\u2700\u27bf",
	"cjksymbolsandpunctuation": "\u3000\u303f", "hiragana": "\u3040\u309f", "katakana": "\u30a0\u30ff",
	"cjkunifiedideographs": "\u4e00\u9fff", "hangulsyllables": "\uac00\ud7af", "privateusearea": "\ue000\uf8ff",
	"halfwidthandfullwidthforms": "\uff00\uffef", "specials": "\ufff0\uffff",
	"miscellaneoussymbolsandpictographs": "\U0001f300\U0001f5ff", "emoticons": "\U0001f600\U0001f64f",
}

// property returns the set that \p{name} stands for.
func (t *translator) property(name string) set {
	key, value, paired := strings.Cut(name, "=")
	key = strings.ToLower(key)
	var class set
	switch {
	case paired && (key == "sc" || key == "script"):
		class = script(value)
	case paired && (key == "gc" || key == "general_category"):
		class = t.category(value)
	case paired && (key == "blk" || key == "block"):
		class = block(value)
	case strings.HasPrefix(name, "In"):
		class = block(name[2:])
	case strings.HasPrefix(name, "Is"):
		if class = t.binaryProperty(name[2:]); class == nil {
			class = t.category(name[2:]).or(script(name[2:]))
		}
	case t.has(UnicodeCharacterClass) && posixClasses[name] != "" && t.binaryProperty(name) != nil:
		class = t.binaryProperty(name)
	default:
		class = t.category(name)
	}
	if class == nil {
		t.fail(`\p{%.80s} is unknown or not supported`, name)
	}
	return class
}

var withoutSeparators = strings.NewReplacer(" ", "", "_", "", "-", "")

func block(name string) set { return spans(blocks[strings.ToLower(withoutSeparators.Replace(name))]) }

var scriptCodes = map[string]string{
	"latn": "Latin", "grek": "Greek", "cyrl": "Cyrillic", "arab": "Arabic", "hebr": "Hebrew", "hani": "Han", "hira": "Hiragana",
	"kana": "Katakana", "hang": "Hangul", "deva": "Devanagari", "zyyy": "Common",
}

func script(name string) set {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) || known == scriptCodes[strings.ToLower(name)] {
			return fromTables(table)
		}
	}
	return nil
}

func (t *translator) category(name string) set {
	anyCase := t.has(CaseInsensitive)
	switch {
	case anyCase && (name == "Lower" || name == "Upper"):
		return t.category("Alpha")
	case anyCase && (name == "Ll" || name == "Lu" || name == "Lt"):
		return fromTables(unicode.LC)
	case name == "LD":
		return fromTables(unicode.L, unicode.Nd)
	case javaClasses[name] != "":
		return t.property(javaClasses[name])
	case unicode.Categories[name] != nil:
		return fromTables(unicode.Categories[name])
	}
	return spans(posixClasses[name])
}

func (t *translator) binaryProperty(name string) set {
	switch strings.ToLower(withoutSeparators.Replace(name)) {
	case "alphabetic", "alpha":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "lowercase", "lower":
		return t.unlessAnyCase(unicode.Ll, unicode.Other_Lowercase)
	case "uppercase", "upper":
		return t.unlessAnyCase(unicode.Lu, unicode.Other_Uppercase)
	case "titlecase":
		return t.unlessAnyCase(unicode.Lt)
	case "letter":
		return fromTables(unicode.L)
	case "ideographic":
		return fromTables(unicode.Ideographic)
	case "punctuation", "punct":
		return fromTables(unicode.P)
	case "control", "cntrl":
		return fromTables(unicode.Cc)
	case "whitespace", "space":
		return fromTables(unicode.White_Space)
	case "digit":
		return fromTables(unicode.Nd)
	case "hexdigit", "xdigit":
		return fromTables(unicode.Nd, unicode.Hex_Digit)
	case "joincontrol":
		return fromTables(unicode.Join_Control)
	case "noncharactercodepoint":
		return fromTables(unicode.Noncharacter_Code_Point)
	case "assigned":
		return fromTables(unicode.Cn).not()
	case "alnum":
		return t.binaryProperty("alpha").or(fromTables(unicode.Nd))
	case "word":
		return t.binaryProperty("alnum").or(fromTables(unicode.M, unicode.Pc, unicode.Join_Control))
	case "blank":
		return fromTables(unicode.Zs).or(single('\t'))
	case "graph":
		return fromTables(unicode.Z, unicode.Cc, unicode.Cs, unicode.Cn).not()
	case "print":
		return t.binaryProperty("graph").or(fromTables(unicode.Zs))
	}
	return nil
}

func (t *translator) unlessAnyCase(tables ...*unicode.RangeTable) set {
	if t.has(CaseInsensitive) {
		return fromTables(unicode.LC, unicode.Other_Lowercase, unicode.Other_Uppercase)
	}
	return fromTables(tables...)
}
