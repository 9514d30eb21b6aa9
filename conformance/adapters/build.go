package adapters

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ffgen/ffgen/generator/backend"
)

const (
	builtMark = ".built"
	keepFor   = 7 * 24 * time.Hour
)

// Prepare builds the adapter under the cache folder, unless it is there already,
// and returns the command that starts it.
func (r Recipe) Prepare(ctx context.Context, cache string, input Input) (Command, error) {
	start, err := r.Start()
	if err != nil {
		return Command{}, err
	}
	steps, err := r.Build()
	if err != nil {
		return Command{}, err
	}
	files := r.Files(input)
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", steps)
	for _, file := range files {
		fmt.Fprintf(hash, "%q %d %s", file.Path, len(file.Content), file.Content)
	}
	start.Dir, err = filepath.Abs(filepath.Join(cache, fmt.Sprintf("%s-%x", r.Name, hash.Sum(nil)[:8])))
	if err != nil {
		return Command{}, err
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return Command{}, err
	}
	lock := flock.New(start.Dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return Command{}, err
	}
	defer lock.Close()

	mark, now := filepath.Join(start.Dir, builtMark), time.Now()
	if os.Chtimes(mark, now, now) == nil {
		return start, nil
	}
	removeUnused(cache)
	if err := build(ctx, start.Dir, files, steps); err != nil {
		return Command{}, err
	}
	return start, os.WriteFile(mark, nil, 0o666)
}

func build(ctx context.Context, folder string, files []backend.File, steps []Command) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for _, file := range files {
		name := filepath.Join(folder, filepath.FromSlash(file.Path))
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, file.Content, 0o666); err != nil {
			return err
		}
	}
	for _, step := range steps {
		step.Dir = folder
		if output, err := step.Cmd(ctx).CombinedOutput(); err != nil {
			return fmt.Errorf("in %s, %.300s: %w\n%.6000s", folder, strings.Join(step.Args, " "), err, output)
		}
	}
	return nil
}

// removeUnused keeps the cache from growing without end. What it cannot remove does no harm.
func removeUnused(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		folder := filepath.Join(cache, entry.Name())
		if mark, err := os.Stat(filepath.Join(folder, builtMark)); err == nil && time.Since(mark.ModTime()) > keepFor {
			_ = os.RemoveAll(folder)
			_ = os.Remove(folder + ".lock")
		}
	}
}

// Cmd returns the command, ready to start. It is killed when the context ends.
func (c Command) Cmd(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.WaitDelay = 2 * time.Second // a child of the program may hold its pipes open
	return cmd
}
