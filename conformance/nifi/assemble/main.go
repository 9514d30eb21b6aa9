// Command assemble downloads the NiFi servers and the official client that the tests run against.
package main

import (
	"log"

	"github.com/ffgen/ffgen/conformance/nifi"
)

func main() {
	for _, release := range []nifi.Release{nifi.V2, nifi.V1, nifi.OfficialClient} {
		if err := release.Assemble(); err != nil {
			log.Fatal(err)
		}
	}
}
