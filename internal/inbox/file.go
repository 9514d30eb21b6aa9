package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"

	"github.com/ffgen/ffgen/internal/atomicfile"
	"github.com/ffgen/ffgen/internal/spool"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/transport"
	"github.com/ffgen/ffgen/runtime/go/wire"
)

// A File appends whole batches to a V3 package.
type File struct {
	file    *os.File
	regular bool // and not standard output, a pipe or a device, which cannot be cut back
	onDisk  bool // and so can be synced, as standard output may be too
	lock    *flock.Flock

	mu     sync.Mutex
	size   int64 // of the whole records
	broken error // the end of the file is not that of a record
}

// OpenFile opens or creates a package; "-" is standard output. If a kill has left a part of a
// record at its end, that is moved to a file of its own, of which note hears.
func OpenFile(name string, note func(format string, args ...any)) (_ *File, err error) {
	f := &File{file: os.Stdout}
	if name == "-" {
		info, err := f.file.Stat()
		f.onDisk = err == nil && info.Mode().IsRegular()
		return f, nil
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		f.file, err = os.OpenFile(name, os.O_WRONLY, 0)
		return f, err
	}
	if f.file, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return nil, err
	}
	f.regular, f.onDisk, f.lock = true, true, flock.New(name)
	if runtime.GOOS == "windows" { // where a lock on the file itself would keep out our own writes
		f.lock = flock.New(name + ".lock")
	}
	if err := f.claim(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), f.file.Close())
	}
	if err := f.recover(note); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), f.file.Close(), f.lock.Close())
	}
	return f, nil
}

func (f *File) claim() error {
	if locked, err := f.lock.TryLock(); !locked {
		return cmp.Or(err, errors.New("another program is writing to it"))
	}
	return atomicfile.SyncDir(filepath.Dir(f.file.Name()))
}

func (f *File) recover(note func(string, ...any)) error {
	info, err := f.file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	signature := flowfile.V3.Signature()
	start := make([]byte, min(info.Size(), int64(len(signature))))
	if _, err := f.file.ReadAt(start, 0); err != nil || string(start) != signature[:len(start)] {
		return cmp.Or(err, errors.New("it is not a V3 package, so nothing is appended to it"))
	}
	reader := flowfile.NewReader(f.file, flowfile.V3)
	for record, err := range reader.All() {
		if errors.Is(err, wire.Truncated) {
			break
		} else if err != nil {
			return fmt.Errorf("it is damaged, so nothing is appended to it: %w", err)
		}
		if record.Size <= info.Size()-reader.Offset() {
			f.size = reader.Offset() + record.Size
		}
	}
	if f.size < info.Size() {
		// It may also be a wrong length in mid-file, with good records after it, so it is kept.
		aside, err := os.CreateTemp(filepath.Dir(f.file.Name()), filepath.Base(f.file.Name())+".cut-")
		if err != nil {
			return err
		}
		_, err = io.Copy(aside, io.NewSectionReader(f.file, f.size, info.Size()))
		if err := errors.Join(err, aside.Sync(), aside.Close()); err != nil {
			return errors.Join(err, os.Remove(aside.Name()))
		}
		note("%s ended in a part of a record, which was moved to %s", f.file.Name(), aside.Name())
	}
	return f.cutBack(f.size)
}

func (f *File) cutBack(size int64) error {
	f.size = size
	_, err := f.file.Seek(size, io.SeekStart)
	return errors.Join(err, f.file.Truncate(size), f.file.Sync())
}

// Close waits for a commit that is under way. It removes a file without records, which would not be a package.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.broken = os.ErrClosed
	if !f.regular {
		return nil
	}
	err := f.file.Close()
	if f.size == 0 {
		err = errors.Join(err, os.Remove(f.file.Name()))
	}
	return errors.Join(err, f.lock.Close())
}

// Full is always false.
func (*File) Full() bool { return false }

// Begin starts a batch, which waits aside until it is committed.
func (f *File) Begin(context.Context, transport.Origin) (transport.Delivery, error) {
	held := new(spool.Buffer)
	return &fileBatch{File: f, held: held, writer: flowfile.NewWriter(held, flowfile.V3)}, nil
}

type fileBatch struct {
	*File
	held   *spool.Buffer
	writer *flowfile.Writer
	start  int64
}

func (b *fileBatch) Add(record *flowfile.Record) error {
	name(record)
	return b.writer.Write(record)
}

func (b *fileBatch) Rollback() { b.held.Reset() }

func (b *fileBatch) Commit() error {
	defer b.Rollback()
	records, err := b.held.Reader()
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := cmp.Or(err, b.broken); err != nil {
		return err
	}
	written, err := io.Copy(b.file, records)
	if err == nil && b.onDisk {
		err = b.file.Sync()
	}
	if !b.regular {
		b.broken = err
		return err
	}
	if b.start, b.size = b.size, b.size+written; err != nil {
		b.broken = b.cutBack(b.start)
	}
	return err
}

func (b *fileBatch) Retract() error {
	if !b.regular {
		return errors.New("the batch has left already")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.broken = b.cutBack(b.start)
	return b.broken
}
