package el

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/unicode"
)

// Java's form encoding keeps * and escapes ~, where Go's does the reverse.
var javaFormStyle = strings.NewReplacer("%2A", "*", "~", "%7E")

func urlEncode(text string) string { return javaFormStyle.Replace(url.QueryEscape(text)) }

func urlDecode(text string) string {
	decoded, err := url.QueryUnescape(text)
	if err != nil {
		fail("urlDecode: %w", err)
	}
	return mendUTF8(decoded)
}

// mendUTF8 puts U+FFFD for each broken sequence, as Java does when it decodes bytes.
func mendUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	// Java takes an encoded surrogate, whole or cut short, for one broken sequence, where Unicode counts each byte.
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] != 0xed || i+1 == len(text) || text[i+1]&0xe0 != 0xa0 {
			out = append(out, text[i])
			continue
		}
		if i++; i+1 < len(text) && !utf8.RuneStart(text[i+1]) {
			i++
		}
		out = utf8.AppendRune(out, utf8.RuneError)
	}
	return string(must(unicode.UTF8.NewDecoder().Bytes(out)))
}

func base64Encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// base64Decode needs no padding, and takes no line breaks.
func base64Decode(text string) string {
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(text, "=") {
		encoding = base64.StdEncoding
	}
	decoded, err := encoding.DecodeString(text)
	if err != nil || strings.ContainsAny(text, "\r\n") {
		fail("base64Decode: %s is not Base64", quote(text))
	}
	return mendUTF8(string(decoded))
}

type digest func([]byte) []byte

func digestOf[H hash.Hash](create func() H) digest {
	return func(data []byte) []byte {
		h := create()
		_, _ = h.Write(data) // A hash never fails.
		return h.Sum(nil)
	}
}

var digests = map[string]digest{
	"MD2": md2, "MD5": digestOf(md5.New), "SHA": digestOf(sha1.New), "SHA-1": digestOf(sha1.New),
	"SHA-224": digestOf(sha256.New224), "SHA-256": digestOf(sha256.New), "SHA-384": digestOf(sha512.New384), "SHA-512": digestOf(sha512.New),
	"SHA-512/224": digestOf(sha512.New512_224), "SHA-512/256": digestOf(sha512.New512_256),
	"SHA3-224": digestOf(sha3.New224), "SHA3-256": digestOf(sha3.New256), "SHA3-384": digestOf(sha3.New384), "SHA3-512": digestOf(sha3.New512),
}

func digestNamed(algorithm string) (digest, error) {
	name := strings.ToUpper(algorithm)
	if bits, undashed := strings.CutPrefix(name, "SHA"); undashed && digests["SHA-"+bits] != nil {
		name = "SHA-" + bits
	}
	if digests[name] == nil {
		return nil, fmt.Errorf("unknown algorithm %s; use one such as SHA-256", quote(algorithm))
	}
	return digests[name], nil
}

func hashText(c *call) evaluator {
	algorithm := needed(c, 0, prepared(c, 0, digestNamed))
	return c.onSubject(null, func(in scope, subject value) value {
		return textValue(hex.EncodeToString(algorithm(in)([]byte(subject.text))))
	})
}

func nameUUID(create func(uuid.UUID, []byte) uuid.UUID) func(*call) evaluator {
	return func(c *call) evaluator {
		namespace := prepared(c, 0, parseUUID)
		return c.onSubject(null, func(in scope, subject value) value {
			namespace, _ := namespace(in)
			return textValue(create(namespace, []byte(subject.text)).String())
		})
	}
}

// parseUUID lets the five groups have any width, as Java does.
func parseUUID(text string) (uuid.UUID, error) {
	groups := strings.Split(text, "-")
	valid, full := len(groups) == 5 && len(text) <= 36, ""
	for i, width := range []int{8, 4, 4, 4, 12} {
		n, err := strconv.ParseInt(groups[min(i, len(groups)-1)], 16, 64)
		valid, full = valid && err == nil, full+fmt.Sprintf("%016x", n)[16-width:]
	}
	if !valid {
		return uuid.Nil, fmt.Errorf("%s is not a UUID", quote(text))
	}
	return uuid.Parse(full)
}
