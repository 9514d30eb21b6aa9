// Command assemble downloads the HBase and Storm that the tests run against, and the peer of the benchmarks.
package main

import (
	"errors"
	"log"

	"github.com/ffgen/ffgen/conformance/cluster"
)

func main() {
	if err := errors.Join(cluster.HBaseJars.Assemble(), cluster.StormJars.Assemble(), cluster.AsyncHBaseJars.Assemble()); err != nil {
		log.Fatal(err)
	}
}
