package secret

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFileAsPeopleSaveIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "password")
	for _, saved := range []string{"é ", "é \n\n", "\ufeffé \r\n", "\xff\xfe\xe9\x00 \x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00 "} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFile(path); got != "é " || err != nil {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
}
