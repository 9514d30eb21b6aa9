package jvm

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Java returns the program that runs jars made for Java 17.
func Java() string { return cmp.Or(os.Getenv("FFGEN_JAVA"), "java") }

// QuickStart holds the options for a JVM that should start soon rather than run fast.
var QuickStart = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}

// A Process is a running server.
type Process struct {
	command *exec.Cmd
	log     string
	exited  chan struct{}
}

// Start runs a program in home, with its output in the file log there. It refuses unless the machine has loopback only.
func Start(home, log, program string, args ...string) (*Process, error) {
	if err := checkIsolation(); err != nil {
		return nil, err
	}
	p := &Process{exec.Command(program, args...), filepath.Join(home, log), make(chan struct{})}
	output, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	p.command.Dir, p.command.Stdout, p.command.Stderr = home, output, output
	leadGroup(p.command)
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.command.Wait() // it ends by being killed
		close(p.exited)
	}()
	return p, nil
}

func checkIsolation() error {
	addresses, err := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); !ok || !network.IP.IsLoopback() {
			return errors.New("the server may bind every interface: run this under scripts/isolated")
		}
	}
	return err
}

// Log returns what the process has printed.
func (p *Process) Log() []byte {
	log, _ := os.ReadFile(p.log)
	return log
}

// AwaitStart waits until started says so. Its error holds the log.
func (p *Process) AwaitStart(started func(log []byte) (bool, error)) error {
	err := Await("the server to start", 10*time.Minute, func() (bool, error) {
		select {
		case <-p.exited:
			return false, errors.New("the server exited")
		default:
			return started(p.Log())
		}
	})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, p.Log())
	}
	return nil
}

// Kill ends the process at once, with all that it has started.
func (p *Process) Kill() {
	killGroup(p.command.Process)
	<-p.exited
}

// Await polls until done says so or fails.
func Await(what string, patience time.Duration, done func() (bool, error)) error {
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(200 * time.Millisecond) {
		if ok, err := done(); ok || err != nil {
			return err
		}
	}
	return fmt.Errorf("waited %v for %s", patience, what)
}
