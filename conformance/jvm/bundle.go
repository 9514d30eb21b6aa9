// Package jvm fetches Java servers from Maven and runs them, for the harnesses of the real-server tests.
//
// The environment names the tools: FFGEN_TOOLS is the folder for downloads, FFGEN_MVN is Maven, and FFGEN_JAVA is Java 17.
package jvm

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// A Bundle is what the manifests maven/NAME*.xml in Files copy into a folder.
type Bundle struct {
	Group, Name string
	Files       fs.FS
	// Finish, if set, completes a fresh download.
	Finish func(folder string) error
}

func (b Bundle) manifests() (poms [][]byte) {
	names, _ := fs.Glob(b.Files, "maven/"+b.Name+"*.xml")
	for _, name := range names {
		pom, _ := fs.ReadFile(b.Files, name)
		poms = append(poms, pom)
	}
	return poms
}

// folder changes with the manifests, so that an old download is never taken for a new one.
func (b Bundle) folder() (string, error) {
	tools := os.Getenv("FFGEN_TOOLS")
	if tools == "" {
		return "", errors.New("FFGEN_TOOLS is not set: run this through make")
	}
	sum := sha256.New()
	for _, pom := range b.manifests() {
		sum.Write(pom)
	}
	return filepath.Abs(filepath.Join(tools, b.Group, fmt.Sprintf("%s-%.4x", b.Name, sum.Sum(nil))))
}

// Lib returns the folder with the jars, once they have been assembled.
func (b Bundle) Lib() (string, error) {
	folder, err := b.folder()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(folder); err != nil {
		return "", fmt.Errorf("%s is not assembled: run make %s-servers", b.Name, b.Group)
	}
	return filepath.Join(folder, "lib"), nil
}

// Assemble downloads the bundle, unless that is done.
func (b Bundle) Assemble() error {
	if _, err := b.Lib(); err == nil {
		return nil
	}
	folder, err := b.folder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, pom := range b.manifests() {
		if err := os.WriteFile(filepath.Join(draft, "pom.xml"), pom, 0o644); err != nil {
			return err
		}
		maven := exec.Command(cmp.Or(os.Getenv("FFGEN_MVN"), "mvn"), "--batch-mode", "--quiet", "package")
		maven.Dir = draft
		if output, err := maven.CombinedOutput(); err != nil {
			return fmt.Errorf("fetching %s: %w\n%s", b.Name, err, output)
		}
	}
	if b.Finish != nil {
		if err := b.Finish(draft); err != nil {
			return err
		}
	}
	return os.Rename(draft, folder)
}
