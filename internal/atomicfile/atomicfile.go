// Package atomicfile writes files that replace their target only once they are complete.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// A File is written under a temporary name, beside its target.
type File struct {
	*os.File
	target string // empty when the target is a device or a pipe, which is written directly
}

const tempPrefix, tempSuffix = ".ffgen-", ".partial"

// IsTempName reports whether a base name could have come from [TempName].
func IsTempName(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// TempName returns a fresh, hidden name for a file that is not yet complete.
func TempName() string { return tempPrefix + rand.Text()[:12] + tempSuffix }

// Create starts a file that will have the given name, and the permissions of any file that has it now.
// If the name is a symbolic link, the file that it points to is replaced.
func Create(name string) (*File, error) {
	existing, err := os.Stat(name)
	exists := err == nil
	if exists && !existing.Mode().IsRegular() {
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		return &File{File: file}, err
	}
	f, mode := &File{target: name}, fs.FileMode(0o666)
	if exists {
		mode = existing.Mode().Perm()
		if f.target, err = filepath.EvalSymlinks(name); err != nil {
			return nil, err
		}
	}
	f.File, err = os.OpenFile(filepath.Join(filepath.Dir(f.target), TempName()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, &fs.PathError{Op: "create", Path: name, Err: errors.Unwrap(err)}
	}
	Track(f.Name())
	if exists {
		_ = f.Chmod(mode) // undoes the umask, where the file system has permissions at all
	}
	return f, nil
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	err := f.Close()
	if err == nil && f.target != "" {
		if err = os.Rename(f.Name(), f.target); err == nil {
			Untrack(f.Name())
			f.target = ""
		}
	}
	return err
}

// Discard removes the file, unless it has been committed.
func (f *File) Discard() {
	f.Close()
	if f.target != "" {
		os.Remove(f.Name())
		Untrack(f.Name())
	}
}

// Write replaces a file with the given content.
func Write(name string, content []byte) error {
	f, err := Create(name)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(content); err != nil {
		return err
	}
	return f.Commit()
}

var unfinished sync.Map

// Track adds a temporary file to those that [RemoveUnfinished] removes.
func Track(name string) { unfinished.Store(name, nil) }

// Untrack undoes [Track].
func Untrack(name string) { unfinished.Delete(name) }

// RemoveUnfinished cleans up for a program that is about to be ended by a signal.
func RemoveUnfinished() {
	for name := range unfinished.Range {
		os.Remove(name.(string))
	}
}
