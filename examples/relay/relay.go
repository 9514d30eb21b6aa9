// Command relay copies a V3 package from standard input to standard output,
// and passes each FlowFile through the three Thrift protocols on the way.
package main

import (
	"log"
	"os"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

func main() {
	out := flowfile.NewWriter(os.Stdout, flowfile.V3)
	for file, err := range flowfile.NewReader(os.Stdin, flowfile.V3).FlowFiles() {
		check(err)
		for _, protocol := range []wire.Protocol{wire.Binary, wire.Compact, wire.JSON} {
			data, err := file.AppendThrift(nil, protocol)
			check(err)
			check(file.UnmarshalThrift(data, protocol))
		}
		check(out.WriteFlowFile(file))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
