package cli

import (
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

// shown is the bar on the terminal, which a message must first clear.
var shown atomic.Pointer[progressbar.ProgressBar]

// ShowProgress draws a bar on standard error, if that is a terminal, until stop is called.
// The total is 0 if it is not known. Position is polled from another goroutine, so that the
// bytes themselves need not pass through a counter, or even through this process.
func ShowProgress(total int64, position func() int64) (stop func()) {
	if !IsTerminal(os.Stderr) {
		return func() {}
	}
	if total == 0 {
		total = -1 // a spinner
	}
	bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowBytes(true),
		progressbar.OptionUseIECUnits(true), progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(total > 0),
		progressbar.OptionSetWidth(24), progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetSpinnerChangeInterval(0))
	shown.Store(bar)
	stopping := make(chan struct{})
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
				if at := position(); total < 0 || at < total { // a full bar would never be drawn again
					_ = bar.Set64(at) // nothing depends on the drawing
				}
			}
		}
	}()
	return func() {
		stopping <- struct{}{}
		clearProgress()
		shown.Store(nil)
	}
}

func clearProgress() {
	if bar := shown.Load(); bar != nil {
		_ = bar.Clear()
	}
}

// ShowReading is [ShowProgress] for one file, which is then to be read through the returned source.
func ShowReading(file *os.File) (source io.Reader, stop func()) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return file, ShowProgress(info.Size(), func() int64 {
			offset, _ := file.Seek(0, io.SeekCurrent)
			return offset
		})
	}
	counted := &counter{source: file}
	return counted, ShowProgress(0, counted.bytes.Load)
}

type counter struct {
	source io.Reader
	bytes  atomic.Int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}
