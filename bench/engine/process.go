package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A directory holds a flow file and its data.
type directory struct{ ffrun, path string }

func (s *suite) inDirectory(flow string, use func(directory) error) error {
	path, err := os.MkdirTemp("", "ffrun-bench")
	if err != nil {
		return err
	}
	if err = errors.Join(os.WriteFile(filepath.Join(path, "flow.yaml"), []byte(flow), 0o666), os.Mkdir(filepath.Join(path, "in"), 0o777)); err == nil {
		err = use(directory{s.ffrun, path})
	}
	return errors.Join(err, os.RemoveAll(path))
}

type process struct {
	pid        int
	startUp    time.Duration
	metricsURL string
}

// run starts ffrun, calls use once the flow runs, and kills it.
func (d directory) run(flags []string, use func(*process) error) error {
	command := exec.Command(d.ffrun, append(flags, "flow.yaml", "--log-format", "json")...)
	command.Dir = d.path
	logs, err := command.StderrPipe()
	if err != nil {
		return err
	}
	began := time.Now()
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { _, _ = command.Process.Kill(), command.Wait() }()
	p, lines := &process{pid: command.Process.Pid}, bufio.NewScanner(logs)
	for lines.Scan() {
		var entry struct{ Msg, URL string }
		if err := json.Unmarshal(lines.Bytes(), &entry); err != nil {
			return errors.New(lines.Text())
		}
		if entry.URL != "" {
			p.metricsURL = entry.URL
		} else if entry.Msg == "started" {
			p.startUp = time.Since(began)
			go func() { _, _ = io.Copy(os.Stderr, logs) }()
			return use(p)
		}
	}
	return errors.New("ffrun ended before its flow ran")
}

func (p *process) metric(name string) (float64, error) {
	response, err := http.Get(p.metricsURL)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return numberAfter(name, text, err)
}

func (p *process) mebibytes(field string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	kibibytes, err := numberAfter(field+":", text, err)
	return kibibytes / 1024, err
}

// cpuTime adds up the scheduler's figure for each thread, which is finer than the process's ticks.
func (p *process) cpuTime() (total time.Duration, _ error) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.pid))
	if len(threads) == 0 {
		return 0, errors.Join(errors.New("the kernel keeps no scheduler statistics"), err)
	}
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		ns, err := numberAfter("", text, err)
		if err != nil {
			return 0, err
		}
		total += time.Duration(ns)
	}
	return total, nil
}

func numberAfter(label string, text []byte, err error) (float64, error) {
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(label) + `\s*(\S+)`).FindSubmatch(text)
	if err != nil || match == nil {
		return 0, errors.Join(fmt.Errorf("cannot read %s", strings.TrimSuffix(label, ":")), err)
	}
	return strconv.ParseFloat(string(match[1]), 64)
}
