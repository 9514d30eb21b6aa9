package corpus

import (
	"archive/tar"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Bytes is a run of bytes in a case, perhaps with a faulty item marked.
type Bytes struct {
	Data       []byte
	Start, End int // of what is between [ and ]; all of Data if nothing is
}

var bytesToken = regexp.MustCompile(quoted + `|\*\d+|tar\(|\w+|\S`)

// ParseBytes reads a string, or hex digits and strings between < and >. Any of these can be
// repeated with *N, and tar(NAME BODY ...) is an archive of such items.
func ParseBytes(word string) (Bytes, error) {
	var items [][]byte
	start, end, archive := 0, -1, -1
	for _, token := range bytesToken.FindAllString(word, -1) {
		var item []byte
		var err error
		switch last := len(items) - 1; {
		case token == "<" || token == ">":
			continue
		case token == "[":
			start = len(bytes.Join(items, nil))
			continue
		case token == "]":
			end = len(bytes.Join(items, nil))
			continue
		case token == "tar(":
			archive = len(items)
			continue
		case token == ")" && archive >= 0 && archive <= len(items):
			item, err = Tar(items[archive:])
			items, archive = items[:archive], -1
		case token[0] == '*' && last >= 0:
			item, err = repeat(items[last], token[1:])
			items = items[:last]
		case token[0] == '"' || token[0] == '`':
			var text string
			text, err = strconv.Unquote(token)
			item = []byte(text)
		default:
			item, err = hex.DecodeString(token)
		}
		if err != nil {
			return Bytes{}, fmt.Errorf("%.40s: %w", token, err)
		}
		items = append(items, item)
	}
	data := bytes.Join(items, nil)
	if end < 0 {
		end = len(data)
	}
	return Bytes{data, start, end}, nil
}

func repeat(item []byte, times string) ([]byte, error) {
	const most = 1 << 24
	count, err := strconv.Atoi(times)
	if err != nil || count > most/max(1, len(item)) {
		return nil, errors.New("too many repeats")
	}
	return bytes.Repeat(item, count), nil
}

// Tar archives names and bodies, which take turns in items.
func Tar(items [][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for ; len(items) >= 2; items = items[2:] {
		header := archive.WriteHeader(&tar.Header{Name: string(items[0]), Size: int64(len(items[1])), Mode: 0o644})
		if _, err := archive.Write(items[1]); header != nil || err != nil {
			return nil, errors.Join(header, err)
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// FormatBytes writes data for [ParseBytes], so that people can read it too.
func FormatBytes(data []byte) string {
	const width = 120
	out, column := "<", 20
	for len(data) > 0 {
		item, size := nextItem(data)
		if column += len(item) + 1; column > width && out != "<" {
			out, column = out+"\n   ", len(item)+4
		}
		if out != "<" {
			out += " "
		}
		out, data = out+item, data[size:]
	}
	return out + ">"
}

func nextItem(data []byte) (item string, size int) {
	if run := runAt(data); run > 0 {
		return fmt.Sprintf("%02x*%d", data[0], run), run
	}
	for size < min(len(data), 100) && data[size] >= ' ' && data[size] <= '~' && runAt(data[size:]) == 0 {
		size++
	}
	switch text := string(data[:size]); {
	case size < 3:
		return fmt.Sprintf("%02x", data[0]), 1
	case strings.Contains(text, `"`) && strconv.CanBackquote(text):
		return "`" + text + "`", size
	default:
		return strconv.Quote(text), size
	}
}

// runAt returns how often the first byte repeats, if that is worth counting.
func runAt(data []byte) int {
	run := 0
	for run < len(data) && data[run] == data[0] {
		run++
	}
	if run < 12 {
		return 0
	}
	return run
}
