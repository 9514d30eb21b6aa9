package durable

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// The entries of a data directory.
const (
	formatFile    = "FORMAT"
	newFormatFile = "FORMAT.new"
	lockFile      = "LOCK"
	queuesDir     = "queues"
	contentDir    = "content"
	provenanceDir = "provenance"
)

const format = "ffgen flow store 1"

// ErrLocked says that another store has the directory open.
var ErrLocked = errors.New("another flow is using it")

var errNoStore = errors.New("it holds no flow's data")

type directory struct {
	fs   vfs.FS
	path string
}

func (d directory) join(names ...string) string {
	return d.fs.PathJoin(append([]string{d.path}, names...)...)
}

// claim locks the directory, and lays it out if it is new.
func (d directory) claim() (io.Closer, error) {
	if err := d.create(d.path); err != nil {
		return nil, err
	}
	formatErr := d.checkFormat()
	if errors.Is(formatErr, errNoStore) {
		names, err := d.fs.List(d.path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(names, isForeign) {
			return nil, errors.New("it holds other files; choose an empty or a new directory")
		}
	} else if formatErr != nil {
		return nil, formatErr
	}
	lock, err := d.fs.Lock(d.join(lockFile))
	if _, cannotOpen := errors.AsType[*fs.PathError](err); cannotOpen {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrLocked, err)
	}
	if formatErr != nil {
		err = d.writeFormat()
	}
	for _, name := range []string{queuesDir, contentDir, provenanceDir} {
		if err == nil {
			err = d.create(d.join(name))
		}
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func isForeign(name string) bool {
	return name != lockFile && name != newFormatFile && name != "lost+found" && !strings.HasPrefix(name, ".")
}

// create makes a directory and its parents, for their owner alone, so that they outlast a power cut.
func (d directory) create(path string) error {
	parent := d.fs.PathDir(path)
	if _, err := d.fs.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := d.create(parent); err != nil {
		return err
	}
	if err := d.fs.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return d.sync(parent)
}

func (d directory) checkFormat() error {
	file, err := d.fs.Open(d.join(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return errNoStore
	} else if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 100))
	if found := strings.TrimSpace(string(text)); err == nil && found != format {
		return fmt.Errorf("its format is %q, and this version reads %q", found, format)
	}
	return err
}

func (d directory) writeFormat() error {
	file, err := d.fs.Create(d.join(newFormatFile), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, format+"\n")
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := d.fs.Rename(d.join(newFormatFile), d.join(formatFile)); err != nil {
		return err
	}
	return d.sync(d.path)
}

func (d directory) sync(path string) error {
	dir, err := d.fs.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
