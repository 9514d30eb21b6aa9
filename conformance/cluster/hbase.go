package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/ffgen/ffgen/conformance/jvm"
)

// HBaseOptions say what kind of HBase to start.
type HBaseOptions struct {
	// Kerberos starts a server that demands it. It never gets beyond refusing clients, and has other ports.
	Kerberos bool
	// FullSpeed lets the JVM optimise, for benchmarks.
	FullSpeed bool
	// Properties are added to hbase-site.xml.
	Properties map[string]string
}

// An HBase is a master, a region server and ZooKeeper in one process.
type HBase struct {
	Quorum string
	*jvm.Process

	home    string
	options HBaseOptions
	admin   gohbase.AdminClient
}

const hbaseLogging = `log4j.rootLogger=INFO,out
log4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.layout=org.apache.log4j.SimpleLayout
`

// StartHBase runs a server in a new folder, and waits until it is ready.
func StartHBase(options HBaseOptions) (h *HBase, err error) {
	h = &HBase{options: options}
	if h.home, err = os.MkdirTemp("", "hbase"); err != nil {
		return nil, err
	}
	err = furnish(h.home, HBaseJars, map[string]string{"conf/hbase-site.xml": h.site(), "conf/log4j.properties": hbaseLogging}, "lib")
	if err == nil {
		err = h.Restart()
	}
	if err != nil {
		return nil, errors.Join(err, h.Stop())
	}
	return h, nil
}

func (h *HBase) site() string {
	properties := map[string]string{
		"hbase.tmp.dir": h.home + "/data", "hbase.unsafe.stream.capability.enforce": "false",
		"hbase.zookeeper.quorum": "127.0.0.1", "hbase.master.ipc.address": "127.0.0.1", "hbase.regionserver.ipc.address": "127.0.0.1",
		"hbase.master.hostname": "localhost", "hbase.unsafe.regionserver.hostname": "localhost",
		"hbase.master.info.port": "-1", "hbase.regionserver.info.port": "-1",
		// The checksummed local file system holds back what the write-ahead log has flushed.
		"fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
	}
	offset := 0
	if h.options.Kerberos {
		offset, properties["hbase.security.authentication"] = 1, "kerberos"
	}
	for key, port := range map[string]int{"hbase.zookeeper.property.clientPort": 22181, "hbase.master.port": 16000, "hbase.regionserver.port": 16020} {
		properties[key] = strconv.Itoa(port + offset)
	}
	h.Quorum = "127.0.0.1:" + properties["hbase.zookeeper.property.clientPort"]
	maps.Copy(properties, h.options.Properties)
	site := "<configuration>\n"
	for key, value := range properties {
		site += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>\n", key, value)
	}
	return site + "</configuration>\n"
}

// Restart kills the server if it runs, and starts it on the same data.
func (h *HBase) Restart() (err error) {
	if h.Process != nil {
		h.Kill()
	}
	args := []string{"-Xmx1g", "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true", "-Dzookeeper.admin.enableServer=false"}
	for _, opened := range []string{"java.nio", "sun.nio.ch", "java.lang", "jdk.internal.misc"} {
		args = append(args, "--add-opens=java.base/"+opened+"=ALL-UNNAMED")
	}
	if !h.options.FullSpeed {
		args = slices.Concat(args, jvm.QuickStart)
	}
	h.Process, err = jvm.Start(h.home, "log", jvm.Java(), append(args, "-cp", "conf:lib/*", "org.apache.hadoop.hbase.master.HMaster", "start")...)
	if err != nil {
		return err
	}
	h.admin = gohbase.NewAdminClient(h.Quorum)
	ready := "Master has completed initialization"
	if h.options.Kerberos {
		ready = "Registered as active master"
	}
	return h.AwaitStart(func(log []byte) (bool, error) { return bytes.Contains(log, []byte(ready)), nil })
}

// CreateTable adds a table with the families f and g, in a region more than it has splits.
func (h *HBase) CreateTable(name string, splits ...string) error {
	var keys [][]byte
	for _, split := range splits {
		keys = append(keys, []byte(split))
	}
	family := map[string]string{"VERSIONS": "3"}
	create := hrpc.NewCreateTable(context.Background(), []byte(name), map[string]map[string]string{"f": family, "g": family}, hrpc.SplitKeys(keys))
	return h.admin.CreateTable(create)
}

// Reopen takes a table's regions offline and brings them back, as a move does.
func (h *HBase) Reopen(table string) error {
	ctx, name := context.Background(), []byte(table)
	return errors.Join(h.admin.DisableTable(hrpc.NewDisableTable(ctx, name)), h.admin.EnableTable(hrpc.NewEnableTable(ctx, name)))
}

// Stop kills the server and deletes its data.
func (h *HBase) Stop() error {
	if h.Process != nil {
		h.Kill()
	}
	return os.RemoveAll(h.home)
}
