package javatime

import "strings"

type wordStyle uint8

const (
	shortStyle wordStyle = iota
	fullStyle
	narrowStyle
)

// A vocabulary names the values of a field, from first on, in each style.
type vocabulary struct {
	first  int64
	styles [3][]string
}

func newVocabulary(first int64, short, full, narrow string) *vocabulary {
	return &vocabulary{first, [3][]string{strings.Split(short, ","), strings.Split(full, ","), strings.Split(narrow, ",")}}
}

const periods = "in the morning,in the afternoon,in the evening,at night"

var vocabularies = [fieldCount]*vocabulary{
	month: newVocabulary(1, "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec",
		"January,February,March,April,May,June,July,August,September,October,November,December", "J,F,M,A,M,J,J,A,S,O,N,D"),
	dayOfWeek: newVocabulary(1, "Mon,Tue,Wed,Thu,Fri,Sat,Sun", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday", "M,T,W,T,F,S,S"),
	quarter:   newVocabulary(1, "Q1,Q2,Q3,Q4", "1st quarter,2nd quarter,3rd quarter,4th quarter", "1,2,3,4"),
	era:       newVocabulary(0, "BC,AD", "Before Christ,Anno Domini", "B,A"),
	amPM:      newVocabulary(0, "AM,PM", "AM,PM", "a,p"),
	dayPeriod: newVocabulary(0, "midnight,noon,"+periods, "midnight,noon,"+periods, "mi,n,"+periods),
}

// periodMinutes has the first minute of each period of the day, and the first that follows it.
var periodMinutes = [][2]int64{{0, 1}, {720, 721}, {0, 720}, {720, 1080}, {1080, 1260}, {1260, 1440}}

func inPeriod(period, minuteOfDay int64) bool {
	return periodMinutes[period][0] <= minuteOfDay && minuteOfDay < periodMinutes[period][1]
}
