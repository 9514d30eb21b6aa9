package hbase

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync"

	"github.com/sirupsen/logrus"
)

// divertLogs sends what gohbase logs to slog. The program's own use of logrus's global logger is left as it is.
var divertLogs = sync.OnceFunc(func() { logrus.SetFormatter(diverter{logrus.StandardLogger().Formatter}) })

type diverter struct{ others logrus.Formatter }

func (d diverter) Format(entry *logrus.Entry) ([]byte, error) {
	if !loggedByGohbase() {
		return d.others.Format(entry)
	}
	level := slog.LevelDebug
	if entry.Level <= logrus.WarnLevel {
		level = slog.LevelWarn
	}
	var details []any
	for key, value := range entry.Data {
		details = append(details, key, fmt.Sprintf("%.500v", value))
	}
	slog.Log(context.Background(), level, "hbase: "+entry.Message, details...)
	return nil, nil
}

func loggedByGohbase() bool {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "github.com/sirupsen/logrus") {
			return strings.HasPrefix(frame.Function, "github.com/tsuna/gohbase")
		}
	}
}
