package cluster

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ffgen/ffgen/conformance/jvm"
)

// A Storm is ZooKeeper, Nimbus and a Supervisor with two slots for workers.
type Storm struct {
	home    string
	daemons []*jvm.Process
}

const stormSettings = `storm.zookeeper.servers: ["127.0.0.1"]
nimbus.seeds: ["localhost"]
storm.local.hostname: "localhost"
storm.local.dir: %q
supervisor.slots.ports: [6700, 6701]
supervisor.monitor.frequency.secs: 1
nimbus.monitor.freq.secs: 1
topology.subprocess.timeout.secs: 300
worker.childopts: "-Xmx768m %s"
`

const workerLogging = `<configuration>
  <appenders>
    <File name="file" fileName="${sys:workers.artifacts}/${sys:storm.id}/${sys:worker.port}/worker.log"><PatternLayout pattern="%d %p %c{1} %m%n"/></File>
  </appenders>
  <loggers><root level="info"><appender-ref ref="file"/></root></loggers>
</configuration>
`

// StartStorm runs the daemons in a new folder. With fullSpeed the workers' JVMs optimise, for benchmarks.
func StartStorm(fullSpeed bool) (s *Storm, err error) {
	s = &Storm{}
	if s.home, err = os.MkdirTemp("", "storm"); err != nil {
		return nil, err
	}
	workerOptions := strings.Join(jvm.QuickStart, " ")
	if fullSpeed {
		workerOptions = ""
	}
	err = furnish(s.home, StormJars, map[string]string{
		"conf/storm.yaml": fmt.Sprintf(stormSettings, s.home+"/local", workerOptions), "log4j2/worker.xml": workerLogging,
	}, "lib", "lib-worker")
	for _, daemon := range [][]string{
		{"2181", "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain", "2181", "zk"},
		{"6627", "org.apache.storm.daemon.nimbus.Nimbus"},
		{"6628", "org.apache.storm.daemon.supervisor.Supervisor"},
	} {
		if err == nil {
			err = s.start(daemon[0], daemon[1:])
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Storm) arguments(extraJar string, rest ...string) []string {
	return slices.Concat(jvm.QuickStart, []string{
		"-Xmx512m", "-Dstorm.home=" + s.home, "-Dstorm.log.dir=" + s.home + "/logs", "-Dzookeeper.admin.enableServer=false",
		"-cp", s.home + "/conf:" + s.home + "/lib/*" + extraJar,
	}, rest)
}

func (s *Storm) start(port string, main []string) error {
	daemon, err := jvm.Start(s.home, port+".log", jvm.Java(), s.arguments("", main...)...)
	if err != nil {
		return err
	}
	s.daemons = append(s.daemons, daemon)
	return daemon.AwaitStart(func([]byte) (bool, error) {
		link, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && link.Close() == nil, nil
	})
}

// Submit starts a Flux topology.
func (s *Storm) Submit(topology []byte) error {
	lib, err := StormJars.Lib()
	flux, file := filepath.Join(lib, "../flux/flux-core-2.8.0.jar"), filepath.Join(s.home, "topology.yaml")
	if err = errors.Join(err, os.WriteFile(file, topology, 0o644)); err != nil {
		return err
	}
	if output, err := exec.Command(jvm.Java(), s.arguments(":"+flux, "-Dstorm.jar="+flux, "org.apache.storm.flux.Flux", file)...).CombinedOutput(); err != nil {
		return fmt.Errorf("submitting the topology: %w\n%s", err, output)
	}
	return nil
}

// A Task is the process of a spout or a bolt, and that of its worker.
type Task struct{ Process, Worker int }

// Tasks returns those of this cluster's running tasks whose last argument is the component.
func (s *Storm) Tasks(component string) (tasks []Task) {
	files, _ := filepath.Glob(s.home + "/local/workers/*/pids/*")
	for _, file := range files {
		pid := filepath.Base(file)
		command, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		status, _ := os.ReadFile("/proc/" + pid + "/status")
		_, parent, _ := strings.Cut(string(status), "PPid:")
		var task Task
		if _, err := fmt.Sscan(parent, &task.Worker); err != nil || !strings.HasSuffix(string(command), "\x00"+component+"\x00") {
			continue
		}
		// A task whose worker has died has another parent, which is not ours.
		if _, err := os.Stat(filepath.Join(filepath.Dir(file), strconv.Itoa(task.Worker))); err == nil {
			task.Process, _ = strconv.Atoi(pid)
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// Log returns the end of each worker's log.
func (s *Storm) Log() (text string) {
	files, _ := filepath.Glob(s.home + "/logs/workers-artifacts/*/*/worker.log")
	for _, file := range files {
		log, _ := os.ReadFile(file)
		text += fmt.Sprintf("%s:\n%s\n", file, log[max(len(log)-4000, 0):])
	}
	return text
}

// Stop kills the daemons with their workers and tasks, and deletes their data.
func (s *Storm) Stop() error {
	for _, daemon := range slices.Backward(s.daemons) {
		daemon.Kill()
	}
	return os.RemoveAll(s.home)
}
