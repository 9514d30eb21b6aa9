package hbase

import (
	"context"
	"errors"
)

// A State is Trident's plain state. It has no transaction ids: its updates are puts, which a replay repeats harmlessly.
type State struct {
	Client *Client
	// Puts are the calls of an update, and Get is that of a query. A state that does only one needs only that.
	Puts []*Mapper
	Get  *Mapper
}

// Update writes the records, and returns once all are stored. After an error the batch is to be replayed.
func (s *State) Update(ctx context.Context, records ...Record) error {
	_, err := s.run(ctx, Put, s.Puts, records)
	return err
}

// Query returns the cells of each record. If any read fails, so does the query.
func (s *State) Query(ctx context.Context, records ...Record) ([]Result, error) {
	return s.run(ctx, Get, []*Mapper{s.Get}, records)
}

func (s *State) run(ctx context.Context, kind Kind, mappers []*Mapper, records []Record) ([]Result, error) {
	if len(mappers) == 0 {
		return nil, invalid("the state has no %s", kind)
	}
	for _, mapper := range mappers {
		if mapper == nil || mapper.Kind != kind {
			return nil, invalid("the state needs a %s here", kind)
		}
	}
	var all []*Future
	for _, record := range records {
		futures, err := s.Client.SubmitMapped(ctx, record, mappers...)
		if err != nil {
			_, earlier := WaitAll(ctx, all)
			return nil, errors.Join(err, earlier)
		}
		all = append(all, futures...)
	}
	return WaitAll(ctx, all)
}
