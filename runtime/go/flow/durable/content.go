package durable

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/cockroachdb/pebble/v2"

	"github.com/ffgen/ffgen/runtime/go/flow/internal/varint"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// Open implements [store.Store].
func (s *Store) Open(content *store.Content) (r store.ContentReader, err error) {
	if isFile(content.Claim) {
		return s.openFile(content)
	}
	pack, closer, err := s.db.Get(key(dataKey, content.Claim))
	if err != nil {
		return nil, fmt.Errorf("content %d: %w", content.Claim, err)
	}
	if content.Offset < 0 || content.Size > int64(len(pack))-content.Offset {
		return nil, errors.Join(fmt.Errorf("content %d: %w", content.Claim, varint.ErrDamaged), closer.Close())
	}
	defer closer.Close()
	// A copy, because a reader such as an HTTP request may outlive its Close, and Pebble reuses the memory.
	return section{bytes.NewReader(bytes.Clone(pack[content.Offset:][:content.Size])), io.NopCloser(nil)}, nil
}

func (s *Store) openFile(content *store.Content) (store.ContentReader, error) {
	file, err := s.fs.Open(s.filePath(content.Claim))
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Size() < content.Offset+content.Size {
		err = fmt.Errorf("%s is too short: %w", s.filePath(content.Claim), varint.ErrDamaged)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return section{io.NewSectionReader(file, content.Offset, content.Size), file}, nil
}

type section struct {
	io.ReaderAt
	io.Closer
}

func (s *Store) filePath(claim uint64) string { return s.join(contentDir, numbered(claim)) }

func numbered(n uint64) string { return fmt.Sprintf("%016x", n) }

func numberOf(name string) (uint64, bool) {
	n, err := strconv.ParseUint(name, 16, 64)
	return n, err == nil && name == numbered(n)
}

// removeFile need not succeed, since the next start tries again.
func (s *Store) removeFile(claim uint64) {
	if err := s.fs.Remove(s.filePath(claim)); err != nil {
		s.options.Logger.Warn("cannot remove unused content", "error", err)
	}
}

func (s *Store) removeUnclaimedFiles() error {
	names, err := s.fs.List(s.join(contentDir))
	for _, name := range names {
		claim, ours := numberOf(name)
		if !ours {
			continue
		}
		if err := s.get(key(referencesKey, claim), func([]byte) error { return nil }); errors.Is(err, pebble.ErrNotFound) {
			s.removeFile(claim)
		} else if err != nil {
			return err
		}
	}
	return err
}
