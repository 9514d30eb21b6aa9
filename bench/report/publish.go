package main

import (
	"fmt"
	"html"
	"math"
	"os"
	"slices"
	"strings"
)

const (
	page      = "../docs/performance.md"
	chartFile = "../docs/performance.svg"
	// The page is written by hand down to this line.
	marker = "<!-- `make bench-publish` writes the rest of this page. -->\n"
)

// publish puts the rows into the manual.
func publish(rows []row) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	prose, _, found := strings.Cut(string(text), marker)
	if !found {
		return fmt.Errorf("%s lacks the line %s", page, marker)
	}
	if err := os.WriteFile(page, []byte(prose+marker+tables(rows)), 0o644); err != nil {
		return err
	}
	return os.WriteFile(chartFile, []byte(chart(rows)), 0o644)
}

// groups keeps the order in which each key first appears.
func groups(rows []row, key func(row) string) (all [][]row) {
	place := map[string]int{}
	for _, r := range rows {
		if _, known := place[key(r)]; !known {
			place[key(r)], all = len(all), append(all, nil)
		}
		all[place[key(r)]] = append(all[place[key(r)]], r)
	}
	return all
}

func tables(rows []row) string {
	var b strings.Builder
	for _, section := range groups(rows, func(r row) string { return r.iface }) {
		fmt.Fprintf(&b, "\n### %s\n\n| Work | Peer | Target | Ratio by size, with our time | Spread |\n|---|---|---|---|---|\n", section[0].iface)
		for _, line := range groups(section, func(r row) string { return fmt.Sprint(r.work, r.label(), r.target) }) {
			var cells []string
			spread, target := 0.0, "none"
			for _, r := range line {
				ratio := fmt.Sprintf("%.2f", r.ratio())
				if r.missed() {
					ratio = "**" + ratio + "**"
				}
				cells = append(cells, fmt.Sprintf("%s %s (%s)", r.size, ratio, duration(r.ours.median())))
				spread = max(spread, r.ours.spread(), r.theirs.spread())
			}
			if line[0].target > 0 {
				target = fmt.Sprint(line[0].target)
			}
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %.0f%% |\n", line[0].work, line[0].label(), target, strings.Join(cells, ", "), 100*spread)
		}
	}
	return b.String()
}

func duration(ns float64) string {
	unit := 0
	for ; ns >= 999.5 && unit < 3; unit++ {
		ns /= 1000
	}
	return fmt.Sprintf("%.3g %s", ns, []string{"ns", "µs", "ms", "s"}[unit])
}

// chart draws the typical rows that have a target and a peer in the same language, on a scale of doublings.
func chart(rows []row) string {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.size != "typical" || r.baseline || r.target == 0 })
	const left, perDoubling, pitch, least, most = 400, 60, 16, 0.5, 64.0
	x := func(ratio float64) float64 { return left + perDoubling*math.Log2(min(max(ratio, least), most)/least) }
	bottom := 24 + pitch*len(rows)
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" font-family="sans-serif" font-size="11">`+"\n", x(most)+50, bottom+8)
	b.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for ratio := least; ratio <= most; ratio *= 2 {
		fmt.Fprintf(&b, `<path d="M%.0f 18V%d" stroke="#ddd"/><text x="%.0[1]f" y="13" text-anchor="middle">%[3]gx</text>`+"\n", x(ratio), bottom, ratio)
	}
	for i, r := range rows {
		y, colour := 24+pitch*i, "#2b7bba"
		if r.missed() {
			colour = "#d9822b"
		}
		from, to := min(x(1), x(r.ratio())), max(x(1), x(r.ratio()))
		fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-6, y+10, html.EscapeString(r.iface+" "+r.work+" against "+r.peer))
		fmt.Fprintf(&b, `<rect x="%.0f" y="%d" width="%.0f" height="12" fill="%s"/>`, from, y, to-from, colour)
		fmt.Fprintf(&b, `<path d="M%.0f %dv14" stroke="black"/><text x="%.0f" y="%d">%.1f</text>`+"\n", x(r.target), y-1, max(to, x(r.target))+4, y+10, r.ratio())
	}
	return b.String() + "</svg>\n"
}
