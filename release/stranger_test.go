// Package release tests what make dist builds. Most of it runs only under make test-dist.
package release

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ffgen/ffgen/internal/version"
)

const host = runtime.GOOS + "_" + runtime.GOARCH

// platforms are those that dist/ was built for.
var platforms = strings.Fields(os.Getenv("FFGEN_PLATFORMS"))

func needDist(t *testing.T) {
	if len(platforms) == 0 {
		t.Skip("make test-dist runs this")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	root = must(filepath.Abs(".."))
	dist = filepath.Join(root, "dist")
)

// A stranger has the toolchains, an empty home, and a checkout of their own at $FFGEN.
// None of their package managers can ask a registry for ffgen.
type stranger struct {
	*testing.T
	home string
	env  []string
}

const mavenSettings = `<settings><mirrors><mirror>
  <id>plugins</id><mirrorOf>central</mirrorOf><url>file://%s</url>
</mirror></mirrors></settings>`

func newStranger(t *testing.T) *stranger {
	needDist(t)
	t.Parallel()
	s := &stranger{T: t, home: t.TempDir()}
	goEnv := strings.Fields(string(must(exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOPROXY").Output())))
	s.env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		family, _, _ := strings.Cut(name, "_")
		return slices.Contains([]string{"FFGEN", "GIT", "NUGET", "PIP", "XDG", "GNUPGHOME", "GOBIN", "GOPATH", "GOMODCACHE", "PYTHONPATH"}, family)
	})
	s.env = append(s.env,
		"HOME="+s.home, "FFGEN="+s.path("checkout"), "PATH="+s.path("go/bin")+":"+os.Getenv("PATH"),
		// With the flags of make dist, its build cache serves.
		"GOCACHE="+goEnv[0], "CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw",
		"GOPROXY=file://"+goEnv[1]+"/cache/download,"+goEnv[2], "GOSUMDB=off", "GONOPROXY=github.com/ffgen", "GIT_ALLOW_PROTOCOL=file",
		"PIP_NO_INDEX=1", "PIP_FIND_LINKS="+os.Getenv("FFGEN_WHEELS"), "PIP_DISABLE_PIP_VERSION_CHECK=1",
		"MAVEN_OPTS=-XX:TieredStopAtLevel=1 -Duser.home="+s.home,
		"DOTNET_CLI_HOME="+s.home, "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=0",
		"MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false")
	s.write(".m2/settings.xml", fmt.Sprintf(mavenSettings, os.Getenv("FFGEN_PLUGINS")))
	s.write(".nuget/NuGet/NuGet.Config", "<configuration><packageSources><clear /></packageSources></configuration>")
	s.write(".gitconfig", "[user]\nname = Stranger\nemail = stranger@example.com\n")

	// The checkout has the work that is not yet committed, as dist/ has.
	s.run(`go telemetry off
		mkdir work "$FFGEN"
		git -C "$1" ls-files -z --cached --others --exclude-standard | tar -c -C "$1" --null --ignore-failed-read -T - | tar -x -C "$FFGEN"
		cd "$FFGEN" && git init --quiet && git add --all --force && git commit --quiet --message Snapshot
		ln -s "$1/dist" dist`, root)
	return s
}

func (s *stranger) path(name string) string { return filepath.Join(s.home, name) }

func (s *stranger) write(name, text string) {
	err := os.MkdirAll(filepath.Dir(s.path(name)), 0o777)
	if err == nil {
		err = os.WriteFile(s.path(name), []byte(text), 0o666)
	}
	if err != nil {
		s.Fatal(err)
	}
}

// run runs a script in the stranger's home, and returns all that it printed.
func (s *stranger) run(script string, args ...string) string {
	s.Helper()
	command := exec.CommandContext(s.Context(), "bash", append([]string{"-eo", "pipefail", "-c", script, "bash"}, args...)...)
	command.Dir, command.Env = s.home, s.env
	said, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%s\n%v:\n%s", script, err, said)
	}
	return string(said)
}

func (s *stranger) prints(want, script string) {
	s.Helper()
	if got := s.run(script); got != want {
		s.Errorf("%s\nprinted %q, want %q", script, got, want)
	}
}

// unpackCommands puts ffgen and ffrun from dist/ in a folder of the home.
func (s *stranger) unpackCommands(folder string) {
	s.run(`mkdir -p "$1" && tar -xzf "$2" -C "$1"`, folder, filepath.Join(dist, "ffgen_"+version.Number+"_"+host+".tar.gz"))
}

// serve starts ffgen serve, which stores into ~/incoming, and returns its URL.
func (s *stranger) serve() string {
	s.unpackCommands("server")
	server := exec.CommandContext(s.Context(), s.path("server/ffgen"), "serve", "--listen", "127.0.0.1:0", "-C", s.path("incoming"))
	messages := bufio.NewReader(must(server.StderrPipe()))
	if err := server.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = server.Wait() }) // the context has ended it
	line, _ := messages.ReadString('\n')
	_, url, found := strings.Cut(line, "listening on ")
	if !found {
		s.Fatalf("ffgen serve said %q", line)
	}
	go func() { _, _ = io.Copy(io.Discard, messages) }()
	return strings.TrimSpace(url)
}
