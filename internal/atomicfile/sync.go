package atomicfile

import (
	"errors"
	"os"
	"runtime"
)

// SyncDir makes the names in a directory durable. Windows has no way to.
func SyncDir(name string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
