package link

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/ffgen/ffgen/runtime/go/transport"
)

var errBrokenOff = errors.New("the request was broken off")

// An Upload is the end of a request whose body was streamed.
type Upload struct {
	*Answer
	// Complete says that the whole body was handed to the network, so the server may have acted on it.
	Complete bool
}

// Upload makes a request whose body is what write writes. If that fails, the connection is broken off,
// because a body that ended cleanly between two records would be taken for a whole batch.
func (l *Link) Upload(ctx context.Context, r Request, write func(io.Writer) error) (Upload, error) {
	token, err := l.token(ctx, r.Peer)
	if err != nil {
		return Upload{}, err
	}
	w := l.watch(ctx)
	defer w.end()
	w.alarm.Stop()
	body, feed := io.Pipe()
	defer feed.CloseWithError(errBrokenOff) // in case write panics
	defer context.AfterFunc(w.ctx, func() { feed.CloseWithError(errBrokenOff) })()

	var answer *Answer
	answered := make(chan error, 1)
	go func() {
		var err error
		answer, err = l.exchange(w, r, token, body)
		feed.CloseWithError(errBrokenOff)
		answered <- err
	}()
	network := &PacedWriter{W: feed, Timeout: l.Timeout, SetDeadline: w.setDeadline}
	err = write(network)
	if err != nil && network.Err == nil {
		w.end()
		<-answered
		return Upload{}, err
	}
	complete := err == nil
	if complete {
		feed.Close()
	}
	_ = w.setDeadline(time.Now().Add(l.Timeout))
	err = <-answered
	return Upload{answer, complete}, err
}

// A Download is the body of a response that is data.
type Download struct {
	PacedReader
	watch *watch
	body  io.Closer
}

// Download makes a request that is never repeated. It returns the body if the status is the wanted one, and else the answer.
func (l *Link) Download(ctx context.Context, r Request, wanted int) (*Download, *Answer, error) {
	token, err := l.token(ctx, r.Peer)
	if err != nil {
		return nil, nil, err
	}
	w := l.watch(ctx)
	// net/http repeats a GET after a lost connection, unless it has a body that cannot be had again.
	response, err := l.do(w, r, token, io.NopCloser(strings.NewReader("")))
	if err != nil {
		w.end()
		return nil, nil, err
	}
	if response.StatusCode != wanted {
		defer w.end()
		answer, err := l.read(w, r, response)
		return nil, answer, err
	}
	w.alarm.Stop()
	return &Download{PacedReader{R: response.Body, Timeout: l.Timeout, SetDeadline: w.setDeadline}, w, response.Body}, nil, nil
}

// Failure returns why reading failed, or nil if it has not.
func (d *Download) Failure() *transport.Error {
	if d.Err == nil {
		return nil
	}
	return d.watch.failure(d.Err)
}

// Close ends the request. The connection is kept only if the body was read to its end.
func (d *Download) Close() {
	d.body.Close()
	d.watch.end()
}
