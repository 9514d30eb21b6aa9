// Package durable is the store that keeps a flow's data on disk, so that no crash loses a committed FlowFile.
// Queues, state and small content are in Pebble, large content is in files, and provenance is in a log of its own.
// docs/flow-storage.md describes the format.
package durable

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/ffgen/ffgen/runtime/go/flow/provenance"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
)

// Options tunes a store. The zero value is safe.
type Options struct {
	// NoSync confirms a commit before the disk has. A crash may then lose the latest commits.
	NoSync bool
	// ProvenanceBytes bounds the retained events. The default is 256 MiB, or a sixteenth of the disk if that is less.
	ProvenanceBytes int64
	// ProvenanceAge bounds their age. The default is 30 days.
	ProvenanceAge time.Duration
	// Logger defaults to [slog.Default].
	Logger *slog.Logger

	fs vfs.FS
}

// A Store is a [store.Store] in a directory, which it locks.
type Store struct {
	directory
	options Options
	lock    io.Closer
	db      *pebble.DB
	events  *eventLog
	space   space
	lastID  atomic.Uint64

	requests chan *request
	closing  chan struct{}
	stopped  sync.WaitGroup
	close    func() error

	isOpen       atomic.Bool
	openAttempts atomic.Int32

	failOnce sync.Once
	failed   chan struct{}
	failure  error
}

// Open opens the store in a directory, or creates one there, and clears what a crash left half written.
func Open(path string, options Options) (*Store, error) {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	s := &Store{
		directory: directory{cmp.Or(options.fs, vfs.Default), path}, options: options,
		requests: make(chan *request), closing: make(chan struct{}), failed: make(chan struct{}),
	}
	var err error
	if s.lock, err = s.claim(); err != nil {
		return nil, fmt.Errorf("data directory %s: %w", path, err)
	}
	if err := s.guard(s.open); err != nil {
		return nil, errors.Join(fmt.Errorf("data directory %s: %w", path, err), s.release())
	}
	s.isOpen.Store(true)
	s.close = sync.OnceValue(s.shutDown)
	s.stopped.Go(s.commitLoop)
	s.stopped.Go(s.reclaimLoop)
	return s, nil
}

func (s *Store) open() (err error) {
	s.space = measure(s.directory)
	settings := &pebble.Options{
		FS: logWatcher{s.fs, s}, Logger: pebbleLogger{s},
		EventListener: &pebble.EventListener{BackgroundError: s.backgroundError, WALCreated: s.logCreated},
		// Pinned, so that a newer Pebble does not change the stored format.
		FormatMajorVersion: pebble.FormatTableFormatV6,
		MemTableSize:       uint64(s.space.memTable),
		// Pebble counts its memory tables against the cache.
		CacheSize: 3*s.space.memTable + 12<<20,
		// Most data is deleted soon after it is written, so the later a compaction comes, the less it copies.
		L0CompactionThreshold: 8, L0StopWritesThreshold: 32,
	}
	settings.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionNone })
	settings.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	if s.db, err = pebble.Open(s.join(queuesDir), settings); err != nil {
		return err
	}
	if err := s.findLastID(); err != nil {
		return err
	}
	if err := s.removeUnclaimedFiles(); err != nil {
		return err
	}
	s.events, err = openEventLog(s.directory, cmp.Or(s.options.ProvenanceBytes, s.space.provenance), cmp.Or(s.options.ProvenanceAge, 30*24*time.Hour))
	return err
}

func (s *Store) findLastID() error {
	for _, kind := range []byte{dataKey, referencesKey} {
		items, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte{kind}, UpperBound: []byte{kind + 1}})
		if err != nil {
			return err
		}
		if items.Last() {
			s.lastID.Store(max(s.lastID.Load(), idOf(items.Key())))
		}
		if err := items.Close(); err != nil {
			return err
		}
	}
	return nil
}

// newID returns an even number. The odd one after it is free for a claim that is a file.
func (s *Store) newID() uint64 { return s.lastID.Add(2) &^ 1 }

// Blocks implements [store.Store].
func (s *Store) Blocks(visit func(*store.Header)) error {
	var entry blockEntry
	// What the last run had not yet reclaimed is about what is on disk, less what is queued.
	garbage, err := s.size()
	err = errors.Join(err, s.scan([]byte{headerKey}, func(key, value []byte) error {
		if err := entry.decode(idOf(key), value); err != nil {
			return err
		}
		garbage -= entry.Bytes
		for from, to := range entry.Runs() {
			garbage -= int64(to-from+1) * recordOverhead
		}
		visit(&entry.Header)
		return nil
	}))
	s.space.freed(max(garbage, 0))
	return err
}

// Read implements [store.Store].
func (s *Store) Read(block uint64) (records []*store.Record, err error) {
	err = s.get(key(dataKey, block), func(value []byte) error {
		records, err = decodeRecords(value)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("block %d: %w", block, err)
	}
	return records, nil
}

// State implements [store.Store].
func (s *Store) State(processor string) (map[string]string, error) {
	state, prefix := map[string]string{}, stateKeyOf(processor, "")
	return state, s.scan(prefix, func(key, value []byte) error {
		state[string(key[len(prefix):])] = string(value)
		return nil
	})
}

// Provenance implements [store.Store].
func (s *Store) Provenance() provenance.Log { return s.readEvents }

// Close implements [store.Store]. A store that has failed keeps its lock until the process ends.
func (s *Store) Close() error { return s.close() }

func (s *Store) shutDown() error {
	close(s.closing)
	return s.guard(func() error {
		s.stopped.Wait()
		// What is flushed now need not be replayed at the next start.
		if s.space.check(s.space.reserve/2) == nil {
			if err := s.db.Flush(); err != nil {
				return err
			}
		}
		return errors.Join(s.events.close(), s.release())
	})
}

func (s *Store) release() (err error) {
	if s.hasFailed() {
		return nil
	}
	if s.db != nil {
		err = s.db.Close()
	}
	return errors.Join(err, s.lock.Close())
}

func (s *Store) get(key []byte, use func(value []byte) error) error {
	value, closer, err := s.db.Get(key)
	if err != nil {
		return err
	}
	defer closer.Close()
	return use(value)
}

func (s *Store) scan(prefix []byte, visit func(key, value []byte) error) error {
	items, err := s.db.NewIter(&pebble.IterOptions{LowerBound: prefix, UpperBound: successor(prefix)})
	if err != nil {
		return err
	}
	for items.First(); items.Valid() && err == nil; items.Next() {
		err = visit(items.Key(), items.Value())
	}
	return errors.Join(err, items.Close())
}
