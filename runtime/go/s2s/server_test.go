package s2s_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ffgen/ffgen/internal/testpki"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/nifitest"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// packet is {a: b} with the content "hi".
const packet = "\x00\x00\x00\x01\x00\x00\x00\x01a\x00\x00\x00\x01b\x00\x00\x00\x00\x00\x00\x00\x02hi"

var (
	packetFile = []*flowfile.FlowFile{flowfile.New([]byte("hi"), "a", "b")}
	packetSum  = fmt.Sprint(crc32.ChecksumIEEE([]byte(packet)))
)

// ask makes a request as any client might, and checks the status and a part of the answer.
func ask(t *testing.T, method, url, body string, status int, part string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	must(t, err)
	request.Header.Set("x-nifi-site-to-site-protocol-version", "1")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode != status || !strings.Contains(string(answer), part) {
		t.Fatalf("%s %s: want %d with %q, got %d with %q", method, url, status, part, response.StatusCode, answer)
	}
	return response, string(answer)
}

func transactions(server *nifitest.Server, d s2s.Direction) string {
	return fmt.Sprintf("%s-api/data-transfer/%s/%s/transactions", server.URL, []string{"input-ports", "output-ports"}[d], s2s.PortID(d, nifitest.Port))
}

func create(t *testing.T, server *nifitest.Server, d s2s.Direction) string {
	response, _ := ask(t, "POST", transactions(server, d), "", 201, `"responseCode":1,`)
	return response.Header.Get("Location")
}

func TestServerCommitsOnlyOnCode12(t *testing.T) {
	server := serve(t, nifitest.Options{})
	for _, code := range []string{"15", "19", "254", "13", "", "x", "12"} {
		same(t, server.Input.FlowFiles(), nil)
		url := create(t, server, s2s.Sending)
		if _, sum := ask(t, "POST", url+"/flow-files", packet, 202, ""); sum != packetSum {
			t.Fatalf("want the bare checksum %s, got %q", packetSum, sum)
		}
		same(t, server.Input.FlowFiles(), nil)
		ask(t, "DELETE", url+"?responseCode="+code, "", 200, map[bool]string{true: ":13,", false: ":15,"}[code == "12"])
		ask(t, "DELETE", url+"?responseCode=12", "", 404, ":250,")
	}
	same(t, server.Input.FlowFiles(), packetFile)
}

func TestServerRefusesBadSends(t *testing.T) {
	server := serve(t, nifitest.Options{ServerOptions: transport.ServerOptions{MaxBytes: 1000}})
	for body, status := range map[string]int{
		"":                                      400,
		packet[:len(packet)-1]:                  400,
		packet + "\x00":                         400,
		"\x7f\xff\xff\xff":                      400,
		"\x00\x00\x00\x00\x7f" + "1234567":      413,
		strings.Repeat(packet, 100):             413,
		strings.Replace(packet, "a", "\xff", 1): 400,
		strings.Replace(packet, "a", " ", 1):    400,
	} {
		url := create(t, server, s2s.Sending)
		ask(t, "POST", url+"/flow-files", body, status, ":250,")
		ask(t, "DELETE", url+"?responseCode=12", "", 404, "")
	}
	ask(t, "DELETE", create(t, server, s2s.Sending)+"?responseCode=12", "", 400, ":250,")

	url := create(t, server, s2s.Sending)
	ask(t, "POST", url+"/flow-files", packet, 202, "")
	ask(t, "POST", url+"/flow-files", packet, 400, "one transfer")
	ask(t, "DELETE", url+"?responseCode=12", "", 404, "")
	same(t, server.Input.FlowFiles(), nil)
}

// MiNiFi C++ takes a 5xx for success.
func TestServerRefusesACommitWith400(t *testing.T) {
	server := serve(t, nifitest.Options{})
	server.Input.FailCommits(errors.New("/secret/disk is full"))
	url := create(t, server, s2s.Sending)
	ask(t, "POST", url+"/flow-files", packet, 202, "")
	if _, answer := ask(t, "DELETE", url+"?responseCode=12", "", 400, ":250,"); strings.Contains(answer, "secret") {
		t.Error("the client was told of the server's insides:", answer)
	}
	err := connect(t, server.URL, s2s.Options{RAW: true}).Send(t.Context(), sample()...)
	if failure(t, err, transport.Rejected).Outcome != transport.NotDelivered {
		t.Error(err)
	}
}

func TestServerKeepsPulledDataUntilItIsConfirmed(t *testing.T) {
	server := serve(t, nifitest.Options{})
	ask(t, "GET", create(t, server, s2s.Receiving)+"/flow-files", "", 200, "")
	server.Output.Add(packetFile...)
	for _, end := range []struct {
		query        string
		status, left int
	}{{"15", 200, 1}, {"12", 400, 1}, {"12&checksum=1", 400, 1}, {"12&checksum=" + packetSum, 200, 0}} {
		url := create(t, server, s2s.Receiving)
		ask(t, "GET", url+"/flow-files", "", 202, packet)
		ask(t, "DELETE", url+"?responseCode="+end.query, "", end.status, "")
		if left := settled(t, &server.Output); left != end.left {
			t.Errorf("after %s, %d are left", end.query, left)
		}
	}
}

func TestServerRollsBackWhatIsAbandoned(t *testing.T) {
	t.Parallel()
	server := serve(t, nifitest.Options{ServerOptions: transport.ServerOptions{TTL: 2 * time.Second}})
	server.Output.Add(packetFile...)
	url := create(t, server, s2s.Receiving)
	ask(t, "GET", url+"/flow-files", "", 202, packet)
	if settled(t, &server.Output) != 1 {
		t.Error("the FlowFile is gone")
	}
	ask(t, "PUT", url, "", 404, "")
}

func TestServerBoundsOpenTransactions(t *testing.T) {
	server := serve(t, nifitest.Options{ServerOptions: transport.ServerOptions{MaxOpen: 1}})
	url := create(t, server, s2s.Sending)
	ask(t, "POST", transactions(server, s2s.Sending), "", 503, ":202,")
	ask(t, "DELETE", url+"?responseCode=15", "", 200, "")
	create(t, server, s2s.Sending)
}

func TestServerHangsUpOnASilentClient(t *testing.T) {
	server := serve(t, nifitest.Options{ServerOptions: transport.ServerOptions{Timeout: 100 * time.Millisecond}})
	site, err := connect(t, server.URL, s2s.Options{}).Site(t.Context())
	must(t, err)
	path := strings.TrimPrefix(create(t, server, s2s.Sending), "http://"+server.Address())
	for address, start := range map[string]string{
		fmt.Sprint("127.0.0.1:", site.RAWPort): "NiFi\x00",
		server.Address():                       "POST " + path + "/flow-files HTTP/1.1\r\nHost: a\r\nx-nifi-site-to-site-protocol-version: 1\r\nContent-Length: 99\r\n\r\n" + packet,
	} {
		conn, err := net.Dial("tcp", address)
		must(t, err)
		must(t, conn.SetDeadline(time.Now().Add(30*time.Second)))
		_, err = io.WriteString(conn, start)
		must(t, err)
		_, err = io.ReadAll(conn)
		must(t, errors.Join(err, conn.Close()))
	}
}

func TestServerChecksCertificates(t *testing.T) {
	authority := testpki.NewAuthority("authority")
	certificate, err := transport.RequireCertificate("CN=(good|idle)", "CN=authority")
	must(t, err)
	server := serve(t, nifitest.Options{
		TLS: authority.Trusting(authority.Issue("server", "127.0.0.1")),
		ServerOptions: transport.ServerOptions{Authorize: func(origin transport.Origin) error {
			if origin.Subject == "CN=idle" && origin.Port != "" {
				return errors.New("no port for this client")
			}
			return certificate(origin)
		}},
	})
	bothTransports(t, func(t *testing.T, raw bool) {
		send := func(own ...*testpki.Identity) error {
			return connect(t, server.URL, s2s.Options{RAW: raw, Options: transport.Options{TLS: authority.Trusting(own...)}}).Send(t.Context(), sample()...)
		}
		must(t, send(authority.Issue("good")))
		_ = failure(t, send(), transport.Denied)
		_ = failure(t, send(authority.Issue("good enough")), transport.Denied)
		_ = failure(t, send(authority.Issue("idle")), transport.NotFound)
	})
}

func TestPortIDsNeverChange(t *testing.T) {
	// As Python's uuid.uuid5(uuid.NAMESPACE_URL, "ffgen:/data-transfer/input-ports/data") gives it.
	if got := s2s.PortID(s2s.Sending, "data"); got != "95935a27-68ba-5c19-bf0b-cfd4f5070960" {
		t.Error(got)
	}
}
