// Command inputs writes the files that every language's benchmarks read into the named directory.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
)

// inputs makes each file's bytes.
var inputs = map[string]func(*rand.Rand) ([]byte, error){
	"tiny.v3":     records(16, 100, plainAttributes(1)),
	"typical.v3":  records(16, 1<<10, plainAttributes(10)),
	"wide.v3":     records(16, 256, plainAttributes(100)),
	"large.v3":    records(4, 1<<20, plainAttributes(10)),
	"accented.v3": records(16, 700, mixedAttributes),
	"varied.v3":   records(16, 3000, flowAttributes),
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: inputs DIRECTORY")
	}
	if err := os.MkdirAll(os.Args[1], 0o755); err != nil {
		log.Fatal(err)
	}
	for name, build := range inputs {
		data, err := build(rand.New(rand.NewPCG(1, 2)))
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func records(count, size int, attributes func(*rand.Rand) flowfile.Attributes) func(*rand.Rand) ([]byte, error) {
	return func(random *rand.Rand) (data []byte, err error) {
		for i := 0; i < count && err == nil; i++ {
			data, err = flowfile.V3.Append(data, &flowfile.FlowFile{Attributes: attributes(random), Content: noise(random, size)})
		}
		return data, err
	}
}

var commonKeys = strings.Fields("filename path uuid mime.type fragment.index fragment.count kafka.topic kafka.offset record.count schema.name")

// plainAttributes are ASCII, and about 27 bytes each.
func plainAttributes(count int) func(*rand.Rand) flowfile.Attributes {
	return func(random *rand.Rand) (a flowfile.Attributes) {
		for i := range count {
			key := fmt.Sprintf("%s.%d", word(random, scripts[0], 4+random.IntN(7)), i)
			if i < len(commonKeys) {
				key = commonKeys[i]
			}
			a.Set(key, word(random, scripts[0], 4+random.IntN(27)))
		}
		return a
	}
}

var scripts = []string{"abcdefghijklmnopqrstuvwxyz", "aeéèüößñçlnrst", "абвгдежзиклмно", "数据流文件属性内容", `ab "c"\/😀`}

func mixedAttributes(random *rand.Rand) (a flowfile.Attributes) {
	a.Set(commonKeys[0], word(random, scripts[1], 12))
	for i := range 2 + random.IntN(38) {
		key := fmt.Sprint(word(random, scripts[random.IntN(2)], 3+random.IntN(20)), i)
		a.Set(key, word(random, scripts[random.IntN(len(scripts))], random.IntN(1<<(1+random.IntN(8)))))
	}
	return a
}

// flowAttributes are such as pile up along a flow: long keys with shared ends, numbers, and now and then a schema.
func flowAttributes(random *rand.Rand) (a flowfile.Attributes) {
	prefixes := strings.Fields("http.headers. s3.user.metadata. kafka.header. invokehttp.response. sql.args.")
	a.Set(commonKeys[0], word(random, scripts[0], 36))
	for i := range 1 + random.IntN(60) {
		value := word(random, "0123456789abcdef-", 1+random.IntN(40))
		if random.IntN(20) == 0 {
			value = word(random, `{}[]":, namefieldtype`, 200+random.IntN(1500))
		}
		a.Set(fmt.Sprint(prefixes[random.IntN(len(prefixes))], i, ".value"), value)
	}
	return a
}

func word(random *rand.Rand, alphabet string, length int) string {
	letters, text := []rune(alphabet), make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func noise(random *rand.Rand, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}
