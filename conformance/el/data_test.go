package el

import "github.com/ffgen/ffgen/runtime/go/el"

// Every question sees these. The attribute "missing" is absent.
var (
	attributes = el.Map{
		"filename": "sales.2024.csv", "size": "1500", "sites": "north,south", "created": "1709979300000", "template": "${size} bytes",
		"order": `{"id":7,"items":[{"sku":"a","n":1},{"sku":"b","n":2}]}`,
		"x":     "7", "name": "filename", "my attribute": "spaced", "empty": "", "blank": " \t ", "yes": " TRUE ", "no": "false",
		"accents": "Ärger in İstanbul: straße, ΟΔΟΣ, ǆ, 日本語", "emoji": "a😀b", "padded": "  Hello, World\n",
		"lines": "one two\r\nThree-3\n\nfour_4\n", "markup": `<a href="/x?a=1&b='2'">é €&eacute;&#65;&#x1F600;&amp;lt;&apos;&bad;</a>`,
		"csv": `a,"b,c",d\,e,,"f""g",`, "escapes": `tab\there \u00e9\101\"\/\q \ud83d\ude00`, "url": "a+b%2F%C3%A9%E2%82~*", "base64": "w6l0w6k",
		"negative": "-42", "decimal": "3.75", "hex": "0x1F", "huge": "9223372036854775807", "slashed": "2024/03/10 02:30:00.123",
		"printed": "Sun Nov 03 01:30:00 EST 2024", "iso": "2024-02-29T23:59:59.123456789+05:30", "mail": "Tue, 3 Jun 2008 11:05:30 GMT",
		"store": `{ "book": [
			{"category": "reference", "author": "Ana", "price": 8.95, "tags": ["a", "b"], "stock": 0},
			{"category": "fiction", "author": "Bo \"B\"", "price": 12.990, "tags": [], "isbn": "0-55", "stock": 3},
			{"category": "fiction", "author": "Éa\u00e9\n", "price": 22, "tags": ["b"], "isbn": null, "used": true}],
			"bike": {"color": "red", "price": 1.995e1, "parts": {"price": 2}}, "limit": 10, "numbers": [3, -1, 2.5, "4", 12345678901234567890],
			"grid": [[1, 2], [3], []], "one": [["x"]], "none": null, "a b": {"c.d": 1}, "limit": 11 }`,
	}
	parameters = el.Map{"root": "/data", "my parameter": "p q", "count": "3", "secret": "hunter2", "expression": "${size}"}
	state      = el.Map{"count": "41"}
)
