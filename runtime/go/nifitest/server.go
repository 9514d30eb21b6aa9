// Package nifitest is a stand-in for NiFi in tests. It runs the real servers of packages listenhttp and s2s
// on loopback, keeps what it is sent in memory, and misbehaves at any step when it is told to.
package nifitest

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/ffgen/ffgen/runtime/go/flowfile/sitetosite"
	"github.com/ffgen/ffgen/runtime/go/listenhttp"
	"github.com/ffgen/ffgen/runtime/go/s2s"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// Port is the name of the input port and of the output port, unless [Options] give another.
const Port = "data"

// Options configure a [Server]. The zero value is usable.
type Options struct {
	transport.ServerOptions
	Port   string
	TLS    *tls.Config // for https and for RAW
	Prefix string      // a path in front of all others, as behind a reverse proxy
	// User and Password turn on the login. Site-to-Site then needs a token from it, or Token.
	User, Password, Token string
}

// A Server answers ListenHTTP and Site-to-Site, over HTTP and RAW. All that it is sent goes to Input.
type Server struct {
	URL       string // for an s2s.Client
	ListenURL string // for a listenhttp.Client
	Input     Sink
	Output    Queue

	options Options
	web     *httptest.Server
	site    *s2s.Server
	listen  *listenhttp.Handler
	closed  chan struct{}
	close   sync.Once

	mu        sync.Mutex
	scripts   map[transport.Step][]Fault
	always    map[transport.Step]Fault
	rawFaults []RAWFault
	requests  []Request
	sockets   int
	tokens    []string
	logins    int
}

// A Request is one that the server has seen.
type Request struct {
	Step       transport.Step
	Method     string
	URL        string // the path and the query
	Host       string
	ServerName string // from SNI
	Header     http.Header
}

// The steps that the server tells apart besides those of package transport.
const (
	StepExtend transport.Step = "extend"
	StepCancel transport.Step = "cancel" // any end of a transaction but a commit
)

// NewServer starts a Server, which must be closed.
func NewServer(options Options) *Server {
	options.Port = cmp.Or(options.Port, Port)
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	s := &Server{options: options, closed: make(chan struct{}), scripts: map[transport.Step][]Fault{}, always: map[transport.Step]Fault{}}
	s.listen = listenhttp.NewHandler(&s.Input, listenhttp.HandlerOptions{ServerOptions: options.ServerOptions})
	s.site = s2s.NewServer(s2s.ServerOptions{
		ServerOptions: options.ServerOptions,
		Inputs:        map[string]transport.Sink{options.Port: &s.Input},
		Outputs:       map[string]s2s.Queue{options.Port: &s.Output},
	})
	raw, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	s.site.StartRAW(rawListener{raw, s}, options.TLS)

	s.web = httptest.NewUnstartedServer(http.StripPrefix(options.Prefix, http.HandlerFunc(s.serve)))
	s.web.Config.ErrorLog = slog.NewLogLogger(options.Logger.Handler(), slog.LevelWarn)
	if s.web.TLS = options.TLS; options.TLS != nil {
		s.web.StartTLS()
	} else {
		s.web.Start()
	}
	s.URL = s.web.URL + options.Prefix + "/nifi"
	s.ListenURL = s.web.URL + options.Prefix + sitetosite.PathContentListener
	return s
}

// Address returns the host:port of the HTTP server.
func (s *Server) Address() string { return s.web.Listener.Addr().String() }

// Close stops the server, and rolls back what is not committed.
func (s *Server) Close() {
	s.close.Do(func() {
		close(s.closed)
		s.web.CloseClientConnections()
		s.web.Close()
		s.site.Close()
		s.listen.Close()
	})
}

// Script gives the next requests of a step these faults, one each. A nil fault lets its request pass.
func (s *Server) Script(step transport.Step, faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[step] = append(s.scripts[step], faults...)
}

// Always gives a fault to every request of a step that has no scripted one. Nil ends that.
func (s *Server) Always(step transport.Step, fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.always[step] = fault
}

// Requests returns the HTTP requests of these steps so far, or of all steps if none is named.
func (s *Server) Requests(steps ...transport.Step) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return len(steps) > 0 && !slices.Contains(steps, r.Step) })
}

// A Peer is an entry in the list that [Server.Advertise] sets.
type Peer struct {
	Address string // host:port
	Count   int    // of queued FlowFiles
}

// Advertise sets the peers that the server lists over HTTP, which is how several servers make a cluster.
func (s *Server) Advertise(peers ...Peer) {
	var list []map[string]any
	for _, peer := range peers {
		host, port, _ := net.SplitHostPort(peer.Address)
		list = append(list, map[string]any{"hostname": host, "port": json.Number(port), "secure": s.options.TLS != nil, "flowFileCount": peer.Count})
	}
	body, err := json.Marshal(map[string]any{"peers": list})
	if err != nil {
		panic(err)
	}
	s.Always(transport.StepPeers, Answer(http.StatusOK, string(body), "Content-Type", "application/json"))
}

// ExpireTokens makes every token from the login worthless.
func (s *Server) ExpireTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens = nil
}

func stepOf(r *http.Request) transport.Step {
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, sitetosite.PathToken):
		return transport.StepLogin
	case strings.HasSuffix(path, sitetosite.PathSite):
		return transport.StepSite
	case strings.HasSuffix(path, sitetosite.PathPeers):
		return transport.StepPeers
	case strings.HasSuffix(path, sitetosite.PathTransactions):
		return transport.StepCreate
	case r.Method == http.MethodHead:
		return transport.StepNegotiate
	case r.Method == http.MethodPut:
		return StepExtend
	case r.Method != http.MethodDelete:
		return transport.StepTransfer
	case strings.Contains(path, sitetosite.PathHolds), r.URL.Query().Get(sitetosite.QueryResponseCode) == "12":
		return transport.StepCommit
	}
	return StepCancel
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	seen := Request{Step: stepOf(r), Method: r.Method, URL: r.URL.RequestURI(), Host: r.Host, Header: r.Header.Clone()}
	if r.TLS != nil {
		seen.ServerName = r.TLS.ServerName
	}
	s.mu.Lock()
	s.requests = append(s.requests, seen)
	fault := s.always[seen.Step]
	if script := s.scripts[seen.Step]; len(script) > 0 {
		fault, s.scripts[seen.Step] = script[0], script[1:]
	}
	s.mu.Unlock()
	if fault == nil {
		s.behave(w, r)
	} else {
		fault(&Exchange{W: w, R: r, server: s})
	}
}

func (s *Server) behave(w http.ResponseWriter, r *http.Request) {
	switch {
	case !strings.HasPrefix(r.URL.Path, sitetosite.PathAPI):
		s.listen.ServeHTTP(w, r)
	case stepOf(r) == transport.StepLogin:
		s.login(w, r)
	case !s.authenticated(r):
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
	default:
		s.site.ServeHTTP(w, r)
	}
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	if s.options.User == "" {
		http.Error(w, "Username/Password login not supported by this NiFi.", http.StatusConflict)
		return
	}
	if r.PostFormValue("username") != s.options.User || r.PostFormValue("password") != s.options.Password {
		http.Error(w, "The supplied username and password are not valid.", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.logins++
	token := fmt.Sprintf("token-%d-of-%s", s.logins, s.Address())
	s.tokens = append(s.tokens, token)
	s.mu.Unlock()
	http.SetCookie(w, &http.Cookie{Name: "__Secure-Authorization-Bearer", Value: token, Path: "/", Secure: true})
	w.WriteHeader(http.StatusCreated)
	fmt.Fprint(w, token)
}

func (s *Server) authenticated(r *http.Request) bool {
	if s.options.User == "" && s.options.Token == "" {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	token, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return found && (token == s.options.Token || slices.Contains(s.tokens, token))
}
