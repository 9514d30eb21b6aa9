package javatime

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // NiFi knows every zone, whatever the host has installed.
)

// A Zone is a region's rules or a fixed offset, under Java's id for it.
type Zone struct {
	id string
	// location is nil for a fixed offset.
	location *time.Location
	offset   int
}

// UTC is the offset zero.
var UTC = &Zone{id: "Z"}

// ZoneOf wraps a Go location.
func ZoneOf(location *time.Location) *Zone {
	id := location.String()
	if id == "Local" {
		link, _ := os.Readlink("/etc/localtime")
		_, id, _ = strings.Cut(link, "zoneinfo/")
	}
	return regionZone(id, location)
}

func regionZone(id string, location *time.Location) *Zone {
	epoch := time.Unix(0, 0).In(location)
	if start, end := epoch.ZoneBounds(); start.IsZero() && end.IsZero() {
		name, offset := epoch.Zone()
		return &Zone{id: cmp.Or(id, name), offset: offset}
	}
	return &Zone{id: id, location: location}
}

var (
	offsetID = regexp.MustCompile(`^(UTC|GMT|UT|)(?:([-+])(?:(\d)|(\d\d)(?:(\d\d)(\d\d)?|:(\d\d)(?::(\d\d))?)?))?$`)
	loaded   sync.Map
)

// LoadZone is Java's ZoneId.of.
func LoadZone(id string) (*Zone, error) {
	if zone, ok := loaded.Load(id); ok {
		return zone.(*Zone), nil
	}
	if id == "Z" {
		return UTC, nil
	}
	if m := offsetID.FindStringSubmatch(id); m != nil && id != "" {
		hours, _ := strconv.Atoi(m[3] + m[4])
		minutes, _ := strconv.Atoi(m[5] + m[7])
		seconds, _ := strconv.Atoi(m[6] + m[8])
		if offset := hours*3600 + minutes*60 + seconds; minutes < 60 && seconds < 60 && offset <= maxOffset {
			if m[2] == "-" {
				offset = -offset
			}
			return offsetZone(m[1], offset), nil
		}
	} else if zoneTable().names[id] != nil {
		if location, err := time.LoadLocation(id); err == nil {
			zone := regionZone(strings.Clone(id), location)
			loaded.Store(zone.id, zone)
			return zone, nil
		}
	}
	return nil, fmt.Errorf("unknown time zone %.80q; use a name such as Europe/Paris or UTC, or an offset such as +05:30", id)
}

const maxOffset = 18 * 3600

func offsetZone(prefix string, offset int) *Zone {
	id := prefix
	if offset != 0 {
		id = string(appendOffset([]byte(prefix), offset, offsetWithSeconds, true))
	}
	return &Zone{id: cmp.Or(id, "Z"), offset: offset}
}

func (z *Zone) offsetAt(epochSecond int64) int {
	if z.location == nil {
		return z.offset
	}
	_, offset := time.Unix(epochSecond, 0).In(z.location).Zone()
	return offset
}

// offsetsFor returns the offsets that a local time may have: two in an overlap, and otherwise the same twice.
// In a gap that is the offset before it.
func (z *Zone) offsetsFor(localSecond int64) (earlier, later int, inGap bool) {
	before, after := z.offsetAt(localSecond-secondsPerDay), z.offsetAt(localSecond+secondsPerDay)
	if before == after {
		return before, before, false
	}
	fitsBefore, fitsAfter := z.offsetAt(localSecond-int64(before)) == before, z.offsetAt(localSecond-int64(after)) == after
	switch {
	case !fitsAfter:
		return before, before, !fitsBefore
	case !fitsBefore:
		return after, after, false
	}
	return before, after, false
}

// name returns what the pattern letters z and v print.
func (z *Zone) name(epochSecond int64, full, generic bool) string {
	names := zoneTable().names[z.id]
	if names == nil && z.location == nil {
		return z.id
	}
	t := time.Unix(epochSecond, 0).In(cmp.Or(z.location, time.UTC))
	abbreviation, offset := t.Zone()
	if names == nil {
		return abbreviation
	}
	if full {
		names = names[3:]
	}
	daylight := t.IsDST()
	if z.id == "Europe/Dublin" || z.id == "Eire" {
		// The tz database has Ireland saving a negative hour in winter. Java keeps the usual view.
		daylight = offset > 0
	}
	switch {
	case generic:
		return names[2]
	case daylight:
		return names[1]
	}
	return names[0]
}

//go:embed zones.tsv
var zonesTSV string

// A zoneName is text that stands for a zone when a date is read.
type zoneName struct{ text, id string }

type zoneFacts struct {
	names map[string][]string
	// The keys are in lower case.
	ids, short, full map[string]zoneName
	longest          int
}

var zoneTable = sync.OnceValue(func() *zoneFacts {
	facts := &zoneFacts{names: map[string][]string{}, ids: map[string]zoneName{}, short: map[string]zoneName{}, full: map[string]zoneName{}}
	for line := range strings.Lines(zonesTSV) {
		row := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		switch row[0] {
		case "zone":
			facts.names[row[1]] = row[2:]
			facts.ids[strings.ToLower(row[1])] = zoneName{row[1], row[1]}
		case "short":
			facts.short[strings.ToLower(row[1])] = zoneName{row[1], row[2]}
		case "full":
			facts.full[strings.ToLower(row[1])] = zoneName{row[1], row[2]}
		default:
			continue
		}
		facts.longest = max(facts.longest, len(row[1]))
	}
	return facts
})

// isDaylightName reports whether a name that was read is a zone's summer name.
func (f *zoneFacts) isDaylightName(name zoneName) bool {
	return slices.Index(f.names[name.id], name.text)%3 == 1
}
