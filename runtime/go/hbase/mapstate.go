package hbase

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// MapOptions says where a [MapState] is stored: one cell in the row of each key.
type MapOptions struct {
	Mode                     Mode
	Table, Family, Qualifier string
	// CacheSize is how many keys are remembered. The default is 5,000, and a negative one turns the cache off.
	CacheSize int
}

// A MapState is Trident's state of that name, with its stored layout. Values are V in JSON.
//
// A batch is Begin, any updates, and Commit. After an error, replay it from Begin with the same id. Ids must rise,
// also across restarts. One goroutine uses a MapState, and no other writer may have its keys.
type MapState[V any] struct {
	client  *Client
	options MapOptions
	cache   *simplelru.LRU[string, version]
	txid    int64
	open    bool
	// written holds each key that an attempt at this batch has written, and whether the present attempt did.
	written map[string]bool
	// clock dates the puts, so that one that timed out and lands late loses to its successor.
	clock int64
}

type version struct {
	Stored
	exists bool
}

// NewMapState returns a state that is outside any batch.
func NewMapState[V any](client *Client, options MapOptions) *MapState[V] {
	m := &MapState[V]{client: client, options: options, written: map[string]bool{}}
	if options.CacheSize >= 0 {
		m.cache, _ = simplelru.NewLRU[string, version](cmp.Or(options.CacheSize, 5000), nil)
	}
	return m
}

// Begin starts a batch, or another attempt at one.
func (m *MapState[V]) Begin(txid int64) {
	if txid != m.txid {
		clear(m.written)
	}
	for key := range m.written {
		m.written[key] = false
	}
	m.txid, m.open = txid, true
}

// Commit ends a batch. An opaque state takes back what earlier attempts in this process wrote to keys that the last one lacks.
func (m *MapState[V]) Commit(ctx context.Context) error {
	var strays []string
	for key, again := range m.written {
		if !again && m.options.Mode == Opaque {
			strays = append(strays, key)
		}
	}
	found, err := m.read(ctx, strays)
	if err != nil {
		return err
	}
	undone := map[string]Stored{}
	for key, v := range found {
		if v.exists && v.TxID == m.txid {
			undone[key] = Stored{m.txid, v.Previous, v.Previous}
		}
	}
	if err = m.write(ctx, undone); err == nil {
		m.open = false
	}
	return err
}

// Get returns the values of those keys that have one. In a replay, an opaque state gives the values from before the batch.
func (m *MapState[V]) Get(ctx context.Context, keys ...string) (map[string]V, error) {
	found, err := m.read(ctx, keys)
	if err != nil {
		return nil, err
	}
	values := make(map[string]V, len(found))
	for key, v := range found {
		if data := m.visible(key, v); data != nil {
			if values[key], err = unmarshal[V](data); err != nil {
				return nil, fmt.Errorf("key %.80q: %w", key, err)
			}
		}
	}
	return values, nil
}

// replayed reports whether an earlier attempt at the open batch wrote a value.
func (m *MapState[V]) replayed(key string, v version) bool {
	return m.open && m.options.Mode != NonTransactional && v.exists && v.TxID == m.txid && !m.written[key]
}

func (m *MapState[V]) visible(key string, v version) json.RawMessage {
	if m.options.Mode == Opaque && m.replayed(key, v) {
		return v.Previous
	}
	return v.Current
}

// An Updater returns a key's new value. If it has none yet, old is zero and exists is false.
type Updater[V any] func(key string, old V, exists bool) (V, error)

// Update changes each of the keys once, however often it is listed, and returns their values when all are stored.
func (m *MapState[V]) Update(ctx context.Context, keys []string, update Updater[V]) (map[string]V, error) {
	return m.change(ctx, keys, update, m.options.Mode == Transactional)
}

// Put sets values.
func (m *MapState[V]) Put(ctx context.Context, values map[string]V) error {
	_, err := m.change(ctx, slices.Collect(maps.Keys(values)), func(key string, _ V, _ bool) (V, error) { return values[key], nil }, false)
	return err
}

func (m *MapState[V]) change(ctx context.Context, keys []string, update Updater[V], skipReplayed bool) (map[string]V, error) {
	if !m.open && m.options.Mode != NonTransactional {
		return nil, errors.New("a MapState is changed only between Begin and Commit")
	}
	found, err := m.read(ctx, keys)
	if err != nil {
		return nil, err
	}
	values, changes := make(map[string]V, len(found)), make(map[string]Stored, len(found))
	for key, v := range found {
		if m.options.Mode != NonTransactional && v.exists && v.TxID > m.txid {
			return nil, fmt.Errorf("key %.80q was written by batch %d, which is after this one, %d", key, v.TxID, m.txid)
		}
		old := m.visible(key, v)
		values[key], err = unmarshal[V](old)
		if err == nil && (!skipReplayed || !m.replayed(key, v)) {
			if values[key], err = update(key, values[key], old != nil); err == nil {
				changes[key], err = m.successor(v, values[key])
			}
		}
		if err != nil {
			return nil, fmt.Errorf("key %.80q: %w", key, err)
		}
	}
	if err := m.write(ctx, changes); err != nil {
		return nil, err
	}
	return values, nil
}

func (m *MapState[V]) successor(old version, value V) (next Stored, err error) {
	if next = (Stored{TxID: m.txid, Previous: old.Current}); old.TxID == m.txid {
		next.Previous = old.Previous
	}
	if next.Current, err = marshal(value); string(next.Current) == "null" {
		next.Current = nil
	}
	return next, err
}

func (m *MapState[V]) call(kind Kind, key string, value []byte) Call {
	return Call{Kind: kind, Table: m.options.Table, Row: []byte(key), Family: m.options.Family, Columns: []Column{{[]byte(m.options.Qualifier), value}}}
}

func (m *MapState[V]) read(ctx context.Context, keys []string) (map[string]version, error) {
	found := make(map[string]version, len(keys))
	var missed []string
	var futures []*Future
	for _, key := range keys {
		_, known := found[key]
		if !known && m.cache != nil {
			found[key], known = m.cache.Get(key)
		}
		if !known {
			found[key] = version{}
			missed, futures = append(missed, key), append(futures, m.client.Submit(ctx, m.call(Get, key, nil)))
		}
	}
	results, err := WaitAll(ctx, futures)
	for i, result := range results {
		var v version
		if v.exists = len(result.Cells) > 0; v.exists {
			if v.Stored, err = m.options.Mode.Decode(result.Cells[0].Value); err != nil {
				return nil, fmt.Errorf("key %.80q: %w", missed[i], err)
			}
			m.clock = max(m.clock, result.Cells[0].Timestamp)
		}
		found[missed[i]] = v
		if m.cache != nil {
			m.cache.Add(missed[i], v)
		}
	}
	return found, err
}

func (m *MapState[V]) write(ctx context.Context, changes map[string]Stored) error {
	if len(changes) == 0 {
		return nil
	}
	m.clock = max(m.clock+1, time.Now().UnixMilli())
	timestamp := m.clock
	futures := make([]*Future, 0, len(changes))
	for key, stored := range changes {
		call := m.call(Put, key, m.options.Mode.Encode(stored))
		call.Timestamp = &timestamp
		futures = append(futures, m.client.Submit(ctx, call))
		if m.options.Mode != NonTransactional {
			m.written[key] = true
		}
	}
	_, err := WaitAll(ctx, futures)
	if m.cache != nil {
		for key, stored := range changes {
			if err == nil {
				m.cache.Add(key, version{stored, true})
			} else {
				m.cache.Remove(key)
			}
		}
	}
	return err
}
