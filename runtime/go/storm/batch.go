package storm

import (
	"fmt"
	"hash/crc32"

	"github.com/golang/snappy"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// A tuple is a group number and one string, since anything richer would need classes registered with Kryo.
// The string is payloadMark, then a V3 package, compressed with Snappy, as the characters of [appendText].
const payloadMark = "~"

const (
	// tupleBytes is the content at which a tuple is full.
	tupleBytes = 512 << 10
	// largestFlowFile keeps a tuple well inside a worker's heap.
	largestFlowFile = 16 << 20
)

func checkSize(size int64) error {
	if size > largestFlowFile {
		return fmt.Errorf("its content has %d bytes, and a tuple takes at most %d", size, largestFlowFile)
	}
	return nil
}

// A packer builds the payload of a tuple.
type packer struct {
	data  []byte
	count int
}

func (p *packer) add(f *flowfile.FlowFile) error {
	data, err := flowfile.V3.Append(p.data, f)
	if err == nil {
		p.data, p.count = data, p.count+1
	}
	return err
}

func (p *packer) take() []byte {
	payload := snappy.Encode(nil, p.data)
	p.data, p.count = p.data[:0], 0
	return payload
}

func unpack(payload []byte) (files []*flowfile.FlowFile, err error) {
	if size, err := snappy.DecodedLen(payload); err != nil || size > 8*largestFlowFile {
		return nil, snappy.ErrCorrupt
	}
	data, err := snappy.Decode(nil, payload)
	if err != nil {
		return nil, err
	}
	for f, err := range flowfile.NewBytesReader(data, flowfile.V3).FlowFiles() {
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// byGroup sorts FlowFiles by the task that gets them. Storm's hash sends consecutive numbers to different tasks.
func byGroup[F any](t *task, l *link, files []F, attributes func(F) *flowfile.Attributes) map[int][]F {
	if l.to.groupBy == "" && len(files) > 0 {
		return map[int][]F{0: files}
	}
	groups, tasks := map[int][]F{}, uint32(max(len(t.tasks[l.to.id]), 1))
	for _, f := range files {
		group := int(crc32.ChecksumIEEE([]byte(attributes(f).Value(l.to.groupBy))) % tasks)
		groups[group] = append(groups[group], f)
	}
	return groups
}
