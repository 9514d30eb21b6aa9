//go:build linux

package stress

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
)

// runFlow runs a flow whose source is a ListenHTTP named listen.
func (s shell) runFlow(rest string) (_ *server, url string) {
	address := freeAddress(s.t)
	_, port, _ := net.SplitHostPort(address)
	s.write("flow.yaml", "processors:\n  listen: {type: ListenHTTP, properties: {Listening Port: ", port, "}}", rest)
	return startServer(s.t, s.dir, s.memory, address, "ffrun flow.yaml"), "http://" + address + "/contentListener"
}

const stoppedFlow = `
  rest: {type: LogAttribute, stopped: true, terminate: [success]}
connections:
  - {from: listen, relationships: [success], to: rest}
`

func tinyRecords(count int) io.Reader { return strings.NewReader(strings.Repeat(v3Start(0), count)) }

func TestLimitsOfAQueue(t *testing.T) {
	_, url := newShell(t, 512*MiB).runFlow(stoppedFlow)
	post(t, url, v3, tinyRecords(9_999), "^200")
	post(t, url, v3, tinyRecords(50_000), "^200")
	post(t, url, v3, tinyRecords(1), "^503 .*full")

	_, url = newShell(t, 512*MiB).runFlow(stoppedFlow)
	post(t, url, v3, zeroRecord(1000*GiB), "^413 .*17179869184 bytes")
	post(t, url, v3, zeroRecord(GiB-1), "^200")
	post(t, url, v3, zeroRecord(1), "^200")
	post(t, url, v3, zeroRecord(1), "^503 .*full")
}

func TestLimitsOfABatchInAFlow(t *testing.T) {
	_, url := newShell(t, 4*GiB).runFlow(stoppedFlow)
	post(t, url, v3, repeating(v3Start(0)), "^413 .*1 GiB of attributes")
	post(t, url, v3, tinyRecords(950_000), "^200")
}

func TestLimitsOfProcessors(t *testing.T) {
	padded := func(size int64) io.Reader {
		return io.MultiReader(strings.NewReader(`{"id":7`), io.LimitReader(repeating(" "), size-8), strings.NewReader("}"))
	}
	// The size that an entry declares is checked before its content is read.
	archive := func(declared uint64, content []byte) io.Reader {
		var data bytes.Buffer
		w := zip.NewWriter(&data)
		entry, err := w.CreateRaw(&zip.FileHeader{Name: "a", CRC32: crc32.ChecksumIEEE(content), CompressedSize64: uint64(len(content)), UncompressedSize64: declared})
		must(t, err)
		_, err = entry.Write(content)
		must(t, errors.Join(err, w.Close()))
		return &data
	}
	for _, limit := range []struct {
		processor, route string
		below, above     io.Reader
		message          string
	}{
		{"EvaluateJsonPath, properties: {id: $.id}, terminate: [unmatched, failure]", "matched", padded(256 * MiB), padded(GiB), "above 256 MiB"},
		{`ExtractText, properties: {id: '^."id":(\d)'}, terminate: [unmatched]`, "matched", padded(64 * MiB), padded(GiB), "above 64 MiB"},
		{"UnpackContent, properties: {Packaging Format: zip, Maximum Unpacked Size: 2 KB}, terminate: [original, failure]", "success",
			archive(KiB, make([]byte, KiB)), archive(1<<50, nil), "Maximum Unpacked Size"},
	} {
		server, url := newShell(t, 2*GiB).runFlow(fmt.Sprintf(`
  tried: {type: %s}
  log: {type: LogAttribute, properties: {Log Prefix: passed}, terminate: [success]}
connections:
  - {from: listen, relationships: [success], to: tried}
  - {from: tried, relationships: [%s], to: log}
`, limit.processor, limit.route))
		for i, body := range []io.Reader{limit.below, limit.above} {
			post(t, url, "application/octet-stream", body, "^200")
			want := []string{"msg=passed", limit.message}[i]
			if eventually(func() bool { return strings.Contains(server.log(), want) || !server.running() }); !strings.Contains(server.log(), want) {
				t.Errorf("the log lacks %q:\n%s", want, server.lastWords())
			}
		}
		server.end(syscall.SIGKILL)
	}
}
