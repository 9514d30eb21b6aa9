package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// The dimensions of an input. The unit of content is a KiB.
const (
	records    = "records"
	attributes = "attributes"
	content    = "content"
)

// input returns FlowFiles that have the size in one dimension. There is one, of 10 attributes and 1 KiB, in the others.
func input(dimension string, size int) []*flowfile.FlowFile {
	sizes := map[string]int{records: 1, attributes: 10, content: 1}
	sizes[dimension] = size
	data := make([]byte, sizes[content]<<10)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	files := make([]*flowfile.FlowFile, sizes[records])
	for i := range files {
		files[i] = flowfile.New(data, flowfile.AttrFilename, fmt.Sprintf("%07d.bin", i))
		for n := range sizes[attributes] - 1 {
			files[i].Attributes.Set(fmt.Sprintf("key.%07d", n), fmt.Sprintf("valeur é %07d", i+n))
		}
	}
	return files
}

func pack(dst []byte, format flowfile.Format, files []*flowfile.FlowFile) []byte {
	for _, file := range files {
		dst = must(format.Append(dst, file))
	}
	return dst
}

func recordSet(files []*flowfile.FlowFile) *flowfile.RecordSet {
	set := new(flowfile.RecordSet)
	for _, file := range files {
		set.FlowFiles = append(set.FlowFiles, *file)
	}
	return set
}
