package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// untilInterrupted returns a context that ends at the first interrupt. A second one ends the program.
func untilInterrupted() context.Context {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore)
	return ctx
}

// withGrace returns a context that outlasts another by long enough to finish a transaction.
func withGrace(ctx context.Context) context.Context {
	later, cancel := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() { time.AfterFunc(5*time.Second, cancel) })
	return later
}
