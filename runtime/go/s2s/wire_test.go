package s2s

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"io"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

const (
	// nifiChunk is {a: b} with the content "hi", from NiFi's StandardFlowFileCodec and CompressionOutputStream.
	nifiChunk = "53594e4300000018000000187801636060606400e244109104244080292313000bcf019a00"
	// javaText is text, from the JDK's DataOutputStream.writeUTF.
	javaText = "000e61c080c3a9e282aceda0bdedb880"
	text     = "a\x00é€😀"
)

func unhex(digits string) []byte {
	data, _ := hex.DecodeString(digits)
	return data
}

// A recording is a connection whose other side has said all that it will.
type recording struct {
	net.Conn
	said  io.Reader
	heard bytes.Buffer
}

func (r *recording) Read(buffer []byte) (int, error) { return r.said.Read(buffer) }
func (r *recording) Write(data []byte) (int, error)  { return r.heard.Write(data) }
func (*recording) Close() error                      { return nil }
func (*recording) SetReadDeadline(time.Time) error   { return nil }
func (*recording) SetWriteDeadline(time.Time) error  { return nil }
func (*recording) LocalAddr() net.Addr               { return &net.TCPAddr{} }
func (*recording) RemoteAddr() net.Addr              { return &net.TCPAddr{} }

func spoken(speak func(*socket)) []byte {
	conn := &recording{}
	s := newSocket(conn, time.Second)
	speak(s)
	s.flush()
	return conn.heard.Bytes()
}

func hearing(data []byte) *socket {
	return newSocket(&recording{said: bytes.NewReader(data)}, time.Second)
}

func TestControlTextIsJavas(t *testing.T) {
	if got := hex.EncodeToString(spoken(func(s *socket) { s.writeText(text) })); got != javaText {
		t.Errorf("wrote %s", got)
	}
	if got := hearing(unhex(javaText)).readText(); got != text {
		t.Errorf("read %q", got)
	}
	if s := hearing(spoken(func(s *socket) { s.writeText(strings.Repeat("€", 30_000)) })); s.readText() == "" || s.in.Buffered() > 0 {
		t.Error("a text that is too long must be cut to fit its length")
	}
}

func TestOnlySomeCodesHaveAMessage(t *testing.T) {
	for code, want := range map[sitetosite.TransferCode]string{12: "RC\x0c\x00\x00", 19: "RC\x13", 200: "RC\xc8", 201: "RC\xc9\x00\x00", 202: "RC\xca"} {
		if got := spoken(func(s *socket) { s.writeResponse(code, "") }); string(got) != want {
			t.Errorf("code %d: wrote %q", code, got)
		}
	}
}

func TestReadsNiFisChunks(t *testing.T) {
	packets := newBodyReader(bytes.NewReader(unhex(nifiChunk+nifiChunk)), true)
	got, err := transport.ReadAll(packets.all)
	want := flowfile.New([]byte("hi"), "a", "b")
	if err != nil || !cmp.Equal(got, []*flowfile.FlowFile{want, want}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWritingAllocatesNothingForARecord(t *testing.T) {
	for _, compress := range []bool{false, true} {
		packets := newPacketWriter(bufio.NewWriter(io.Discard), compress)
		content := bytes.NewReader(nil)
		record, data := &flowfile.Record{Attributes: flowfile.NewAttributes("a", "b"), Size: 1024, Content: content}, make([]byte, 1024)
		if got := testing.AllocsPerRun(100, func() { content.Reset(data); _ = packets.write(record) }); got > 0 {
			t.Errorf("compress %v: %v allocations", compress, got)
		}
	}
}

// Whatever can be read must give the same records and checksum when it is written and read in the other way.
func FuzzPackets(f *testing.F) {
	f.Add(unhex(nifiChunk), true)
	f.Add(make([]byte, 24), false)
	f.Fuzz(func(t *testing.T, data []byte, compress bool) {
		files, err := transport.ReadAll(newBodyReader(bytes.NewReader(data), compress).all)
		if err != nil {
			return
		}
		var written bytes.Buffer
		out := bufio.NewWriter(&written)
		writer := newPacketWriter(out, !compress)
		for _, file := range files {
			if writer.write(file.Record()) != nil {
				return // a blank key can be read and not written
			}
		}
		out.Flush()
		reader := newBodyReader(&written, !compress)
		again, err := transport.ReadAll(reader.all)
		if err != nil || !cmp.Equal(again, files) || reader.sum.String() != writer.sum.String() {
			t.Errorf("got %v, %v", again, err)
		}
	})
}

func handshake(s *socket, version int, properties ...string) {
	s.write([]byte("NiFi")...)
	s.writeText("SocketFlowFileProtocol")
	s.writeInt(version)
	s.writeText("id")
	s.writeText("nifi://host:1")
	s.writeInt(len(properties) / 2)
	for _, word := range properties {
		s.writeText(word)
	}
}

// talk returns what a server answers, and how many batches it commits.
func talk(said []byte) (answer []byte, commits int) {
	server := NewServer(ServerOptions{
		ServerOptions: transport.ServerOptions{Logger: slog.New(slog.DiscardHandler)},
		Inputs: map[string]transport.Sink{"in": transport.SinkFunc(func(transport.Origin, []*flowfile.FlowFile) error {
			commits++
			return nil
		})},
	})
	defer server.Close()
	conn := &recording{said: bytes.NewReader(said)}
	server.converse(conn, &rawPort{number: 1})
	return conn.heard.Bytes(), commits
}

func minifiSend(confirmation sitetosite.TransferCode) []byte {
	return spoken(func(s *socket) {
		handshake(s, 5, "GZIP", "true", "PORT_IDENTIFIER", PortID(Sending, "in"))
		s.writeText("REQUEST_PEER_LIST")
		s.writeText("SEND_FLOWFILES")
		s.write(unhex(nifiChunk)...)
		s.writeResponse(codeFinish, "")
		s.writeResponse(confirmation, "CONFIRM_TRANSACTION")
	})
}

func TestRAWServerAnswers(t *testing.T) {
	const opening = "\x14RC\x01\x00\x00\x00\x01\x00\x04host\x00\x00\x00\x01\x00\x00\x00\x00\x00RC\x0c"
	if answer, commits := talk(minifiSend(codeConfirm)); commits != 1 || !bytes.HasPrefix(answer, []byte(opening)) || !bytes.HasSuffix(answer, []byte("RC\x0d")) {
		t.Errorf("%d commits, and the answer %q", commits, answer)
	}
	for _, refusal := range []sitetosite.TransferCode{codeBadChecksum, codeCancel} {
		if _, commits := talk(minifiSend(refusal)); commits != 0 {
			t.Errorf("committed after %v", refusal)
		}
	}
	for want, speak := range map[string]func(*socket){
		"\x15\x00\x00\x00\x06": func(s *socket) { handshake(s, 7) },
		"\xff":                 func(s *socket) { handshake(s, 1) },
		"\x14RC\xc8":           func(s *socket) { handshake(s, 6, "PORT_IDENTIFIER", "other") },
		"\x14RC\xe7":           func(s *socket) { handshake(s, 6, "BATCH_COUNT", "many") },
	} {
		if answer, _ := talk(spoken(speak)); !bytes.HasPrefix(answer, []byte(want)) {
			t.Errorf("want %q, got %q", want, answer)
		}
	}
}

func FuzzRAWServer(f *testing.F) {
	f.Add(minifiSend(codeConfirm))
	f.Fuzz(func(t *testing.T, said []byte) {
		if _, commits := talk(said); commits > bytes.Count(said, []byte("RC\x0c")) {
			t.Error("a batch was committed that the client did not confirm")
		}
	})
}

func FuzzRAWClient(f *testing.F) {
	f.Add([]byte("\x14RC\x01\x14RC\x14" + string(make([]byte, 12)) + "RC\x0bRC\x0c\x00\x00"))
	f.Add([]byte("\x15\x00\x00\x00\x05\x14RC\xc9\x00\x01x"))
	client, err := NewClient("http://127.0.0.1", "port", Options{RAW: true})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, said []byte) {
		raw := &rawTransaction{socket: hearing(said), client: client}
		if client.shakeHands(raw.socket, "peer", "port") != nil {
			return
		}
		if packets, _ := raw.receive(); packets != nil {
			if _, err := transport.ReadAll(packets.all); err == nil && !bytes.Contains(said, []byte("RC\x0c")) {
				t.Error("a batch was taken whose checksum the server did not confirm")
			}
		}
	})
}
