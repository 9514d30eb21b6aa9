// Command samples turns the output of Go benchmarks named Anything/work/size/subject into samples.
// The first three runs of each are its warm-up, and are left out.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"regexp"
)

const warmUps = 3

var result = regexp.MustCompile(`^Benchmark\w+/(\S+)/(\S+)/(\S+?)(?:-\d+)?\s+\d+\s+(\S+) ns/op\s+(\S+) B/op\s+(\S+) allocs/op`)

func main() {
	runs := map[[3]string]int{}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		m := result.FindStringSubmatch(lines.Text())
		if m == nil {
			fmt.Fprintln(os.Stderr, lines.Text())
			continue
		}
		name := [3]string(m[1:4])
		if runs[name]++; runs[name] > warmUps {
			fmt.Printf("go\t%s\t%s\t%s\t%s\t%s\t%s\n", m[1], m[2], m[3], m[4], m[5], m[6])
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
}
