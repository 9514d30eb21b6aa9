package el

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const hostLabel = `[[:alnum:]]([-[:alnum:]]*[[:alnum:]])?`

var (
	uriScheme = regexp.MustCompile(`^[[:alpha:]][-+.[:alnum:]]*$`)
	// Of several labels, the last must start with a letter.
	uriHostName = regexp.MustCompile(`^(` + hostLabel + `|(` + hostLabel + `\.)+[[:alpha:]]([-[:alnum:]]*[[:alnum:]])?)\.?$`)
)

// getURI is the constructor of java.net.URI, which unlike net/url keeps letters beyond ASCII. Null parts are left out.
func getURI(c *call) evaluator {
	s, args := c.settings, evaluatorsOf(c.args)
	return func(in scope) value {
		var parts [7]value
		for i, arg := range args {
			parts[i] = arg(in)
		}
		scheme, user, host, path, query, fragment := parts[0], parts[1], parts[2], parts[4], parts[5], parts[6]
		port, err := strconv.ParseInt(parts[3].text, 10, 32)
		if err != nil || port < -1 && !host.isNull() {
			fail("getUri: %s is not a port; use -1 for none", quote(parts[3].text))
		}
		uri := ""
		if !host.isNull() {
			uri = uriPart("", user, ";:&=+$,", "@") + uriHost(host.text)
			if port != -1 {
				uri += ":" + strconv.FormatInt(port, 10)
			}
			if uri != "" && host.text == "" {
				fail("getUri: a user or a port needs a host")
			}
			uri = "//" + uri
		}
		const reserved = ";/?:@&=+$,[]"
		uri += uriPart("", path, ";/:@&=+$,", "") + uriPart("?", query, reserved, "")
		if !scheme.isNull() {
			if !uriScheme.MatchString(scheme.text) || uri == "" || path.text != "" && path.text[0] != '/' {
				fail("getUri: %s is not a scheme, or what follows it is not absolute", quote(scheme.text))
			}
			uri = scheme.text + ":" + uri
		}
		if uri += uriPart("#", fragment, reserved, ""); strings.HasSuffix(uri, "//") && host == emptyText && path.text == "" && query.isNull() {
			fail("getUri: the host is empty and nothing follows it")
		}
		s.allow(len(uri))
		return textValue(uri)
	}
}

func uriHost(host string) string {
	if strings.Contains(host, ":") && !strings.HasPrefix(host, "[") {
		host = "[" + host + "]"
	}
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err != nil && host != "" && !uriHostName.MatchString(host) {
		fail("getUri: %s is not a host", quote(host))
	}
	return host
}

func uriPart(before string, part value, allowed, after string) string {
	if part.isNull() {
		return ""
	}
	return before + escapeEach(part.text, func(r rune) (string, bool) {
		if r == ' ' {
			return "%20", true
		}
		keep := r > unicode.MaxASCII && !unicode.In(r, unicode.Z, unicode.Cc) || strings.ContainsRune(allowed+"!'()*", r)
		return url.QueryEscape(string(r)), !keep
	}) + after
}
