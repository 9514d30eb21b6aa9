package inbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/ffgen/ffgen/internal/atomicfile"
	"github.com/ffgen/ffgen/internal/filetree"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/transport"
)

// A Folder stores each record as a file, as unpack does.
type Folder struct {
	// Sidecars keeps the attributes of a record beside it, unless its place says all that they do.
	Sidecars bool
	// Placed hears where each committed record went. It may be called from several goroutines.
	Placed func(filetree.Placement, int64)

	name             string
	plain, described *filetree.Dir
	lock             *flock.Flock
	count            atomic.Int64
}

// OpenFolder creates the folder if need be, and removes what a killed writer has left unfinished in it.
func OpenFolder(name string) (_ *Folder, err error) {
	f := &Folder{name: name, lock: flock.New(name, flock.SetFlag(os.O_RDONLY)), Placed: func(filetree.Placement, int64) {}}
	if f.plain, err = filetree.OpenDir(name, filetree.UnpackOptions{Durable: true}); err != nil {
		return nil, err
	}
	if f.described, err = filetree.OpenDir(name, filetree.UnpackOptions{Durable: true, Sidecars: true}); err != nil {
		return nil, errors.Join(err, f.plain.Close())
	}
	// Without the lock, the unfinished files may be those of a writer that is alive. Leaving them does no harm.
	if alone, _ := f.lock.TryLock(); alone {
		_ = filepath.WalkDir(name, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && atomicfile.IsTempName(entry.Name()) {
				_ = os.Remove(path)
			}
			return nil
		})
		_ = f.lock.Unlock()
	}
	_ = f.lock.RLock()
	return f, nil
}

// Close releases the folder.
func (f *Folder) Close() error {
	return errors.Join(f.plain.Close(), f.described.Close(), f.lock.Close())
}

// Full is always false.
func (*Folder) Full() bool { return false }

// Begin starts a batch, whose files are hidden until it is committed.
func (f *Folder) Begin(context.Context, transport.Origin) (transport.Delivery, error) {
	return &folderBatch{Folder: f}, nil
}

type folderBatch struct {
	*Folder
	files []stagedFile
}

type stagedFile struct {
	*filetree.Staged
	number    int64
	described bool
	path      string // once it is committed
}

func (b *folderBatch) Add(record *flowfile.Record) (err error) {
	name(record)
	file, dir := stagedFile{number: b.count.Add(1)}, b.plain
	if file.described = b.Sidecars && saysMore(&record.Attributes); file.described {
		dir = b.described
	}
	if file.Staged, err = dir.Stage(record, file.number); err == nil {
		b.files = append(b.files, file)
	}
	return err
}

// saysMore reports whether attributes hold anything that their file's place does not.
func saysMore(attributes *flowfile.Attributes) bool {
	for key := range attributes.All() {
		if key != flowfile.AttrFilename && key != flowfile.AttrPath {
			return true
		}
	}
	_, altered := filetree.SafePath(attributes, "")
	return altered
}

func (b *folderBatch) Rollback() {
	for _, file := range b.files {
		file.Discard()
	}
}

func (b *folderBatch) Commit() error {
	defer b.Rollback()
	for i, file := range b.files {
		placement, err := file.Commit()
		if b.files[i].path = placement.Path; err != nil {
			return errors.Join(err, b.Retract())
		}
		b.Placed(placement, file.number)
	}
	return nil
}

func (b *folderBatch) Retract() (err error) {
	for _, file := range b.files {
		if file.path == "" {
			break
		}
		path := filepath.Join(b.name, file.path)
		if err = errors.Join(err, os.Remove(path)); file.described {
			err = errors.Join(err, os.Remove(path+filetree.SidecarSuffix))
		}
	}
	return err
}
