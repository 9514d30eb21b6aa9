package transports

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// Numbered returns small FlowFiles that differ from each other.
func Numbered(count int) []*flowfile.FlowFile {
	files := make([]*flowfile.FlowFile, count)
	for i := range files {
		files[i] = file(fmt.Sprint("content ", i), "filename", fmt.Sprint("file-", i))
	}
	return files
}

// Awkward returns FlowFiles at the edges of the formats: of the length prefixes, of UTF-8, and of compressed chunks.
func Awkward() []*flowfile.FlowFile {
	noise := make([]byte, 150_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	return []*flowfile.FlowFile{
		file("", "filename", "empty"),
		file("five.", "filename", "text", "clé", "größe 日本語 😀", "nul", "a\x00b", "lines", "a\r\nb", "none", ""),
		file("", "filename", "lengths", "a", strings.Repeat("a", 300), "b", strings.Repeat("b", 65534), "c", strings.Repeat("c", 65535)),
		file(string(noise), "filename", "noise"),
		file(strings.Repeat("SYNC", 1<<15), "filename", "repetitive"),
		file("", "filename", "empty too"),
	}
}

func file(content string, attributes ...string) *flowfile.FlowFile {
	return flowfile.New([]byte(content), attributes...)
}
