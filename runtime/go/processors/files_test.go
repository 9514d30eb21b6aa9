package processors_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ffgen/ffgen/runtime/go/flow"
	"github.com/ffgen/ffgen/runtime/go/flow/durable"
	"github.com/ffgen/ffgen/runtime/go/flow/flowtest"
	"github.com/ffgen/ffgen/runtime/go/flow/store"
	"github.com/ffgen/ffgen/runtime/go/flowfile"
	"github.com/ffgen/ffgen/runtime/go/processors"
)

// tree returns the regular files below a directory.
func tree(t *testing.T, root string) attrs {
	t.Helper()
	files := attrs{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(root, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func TestGetFile(t *testing.T) {
	in := t.TempDir()
	left := attrs{".hidden.txt": "h", ".git/c.txt": "c", "other.log": "o", "huge.txt": "too large"}
	for name, content := range left {
		write(t, filepath.Join(in, name), content)
	}
	data, err := durable.Open(filepath.Join(in, "data"), durable.Options{})
	must(t, err)
	must(t, data.Close())
	write(t, filepath.Join(in, "data", "own.txt"), "")
	left = tree(t, in)
	write(t, filepath.Join(in, "é 1.txt"), "one")
	write(t, filepath.Join(in, "sub", "2.txt"), "")
	must(t, os.Symlink(write(t, filepath.Join(t.TempDir(), "outside"), "o"), filepath.Join(in, "link.txt")))
	r := flowtest.New(t, processors.GetFile, props{"Input Directory": in, "File Filter": `.*\.txt`, "Maximum File Size": "5 B", "Settle Time": "0 sec"})
	must(t, r.RunOnce())
	files := r.Expect(flow.Success, 2)
	same(t, []string{"2.txt", "é 1.txt"}, values(files, "filename"))
	same(t, []string{"sub/", "/"}, values(files, "path"))
	same(t, []string{filepath.Join(in, "sub") + "/", in + "/"}, values(files, "absolute.path"))
	same(t, "one", string(files[1].Content))
	same(t, left, tree(t, in))

	contains(t, flowtest.New(t, processors.GetFile, props{"Input Directory": in + "/missing"}).RunOnce().Error(), "Input Directory")
}

func TestGetFileWaitsForAFileToSettle(t *testing.T) {
	path := filepath.Join(t.TempDir(), "growing")
	synctest.Test(t, func(t *testing.T) {
		r := flowtest.New(t, processors.GetFile, props{"Input Directory": filepath.Dir(path)})
		r.Start()
		for content := "x"; len(content) <= 10; content += "x" {
			synctest.Wait()
			// A copy that keeps its source's old time must not pass for settled.
			must(t, os.Chtimes(write(t, path, content), time.Unix(1, 0), time.Unix(1, 0)))
			time.Sleep(1900 * time.Millisecond)
			r.Expect(flow.Success, 0)
		}
		time.Sleep(time.Minute)
		same(t, "xxxxxxxxxx", string(r.Expect(flow.Success, 1)[0].Content))
	})
}

type refusingStore struct{ store.Memory }

func (*refusingStore) Commit(*store.Commit) error { return store.ErrFull }

func TestGetFileDeletesNothingThatIsNotStored(t *testing.T) {
	in := filepath.Dir(write(t, filepath.Join(t.TempDir(), "a"), "kept"))
	var d flow.Definition
	d.Add("get", processors.GetFile, props{"Input Directory": in, "Settle Time": "0 sec"}, flow.Success)
	f, err := flow.New(&d, flow.Options{Store: &refusingStore{}})
	must(t, err)
	same(t, true, errors.Is(f.RunOnce(t.Context(), "get"), store.ErrFull))
	same(t, attrs{"a": "kept"}, tree(t, in))
}

func TestPutFileConflicts(t *testing.T) {
	for strategy, want := range map[string]struct{ route, content string }{
		"replace": {flow.Success, "new"}, "ignore": {flow.Success, "old"}, "fail": {flow.Failure, "old"},
	} {
		out := t.TempDir()
		write(t, filepath.Join(out, "a.txt"), "old")
		r := flowtest.New(t, processors.PutFile, props{"Directory": out, "Conflict Resolution Strategy": strategy})
		r.Enqueue("new", "filename", "a.txt")
		write(t, filepath.Join(out, "."+r.Input()[0].Attributes.Value("uuid")+".partial"), "left by a crash")
		r.Run()
		same(t, want.route == flow.Success, r.Expect(want.route, 1)[0].PenalizedUntil.IsZero())
		same(t, attrs{"a.txt": want.content}, tree(t, out))
	}
}

func TestPutFileClearsAPartialFileInADirectoryThatItNoLongerUses(t *testing.T) {
	out, data := t.TempDir(), &store.Memory{}
	start := func() *flow.Flow {
		var d flow.Definition
		d.Add("in", flow.Inlet, nil)
		d.Add("put", processors.PutFile, props{"Directory": out + "/${now():toNumber()}-${UUID()}"}, flow.Success, flow.Failure)
		d.Connect("in", "put", flow.Success)
		f, err := flow.New(&d, flow.Options{Store: data})
		must(t, err)
		must(t, f.Start())
		return f
	}
	f := start()
	must(t, f.Send(t.Context(), "in", flowfile.New([]byte("whole"), "filename", "a.txt")))
	must(t, f.Drain(t.Context()))
	state, err := data.State("put")
	must(t, err)
	partial := state["partials"]
	write(t, filepath.Join(filepath.Dir(partial), "."+flow.NewUUID()+".partial"), "another program's")
	want := tree(t, out)
	same(t, "whole", want[filepath.Base(filepath.Dir(partial))+"/a.txt"])
	write(t, partial, "left by a kill")
	must(t, start().Drain(t.Context()))
	same(t, want, tree(t, out))
}

func TestPutFileStaysInItsDirectory(t *testing.T) {
	top := t.TempDir()
	t.Chdir(filepath.Dir(write(t, filepath.Join(top, "work", "flow.yaml"), "")))
	must(t, os.Mkdir("out", 0o777))
	must(t, os.Symlink(top, "out/link"))
	for _, c := range [][3]string{
		{"out/${site}", "..", "f"}, {"out/${site}", "a/../../..", "f"}, {"out/x-${site}", "/../y", "f"}, {"out/${site}", "link", "f"},
		{"out/${site}", "link/new", "f"}, {"${site}", top, "f"}, {"${site}", "", "f"}, {"out/.${site}", ".", "f"}, {"out/${site}", "a\x00", "f"},
		{"out", "", "../f"}, {"out", "", top + "/f"}, {"out", "", "link/f"}, {"out", "", ".."}, {"out", "", ""},
	} {
		failed(t, once(t, processors.PutFile, props{"Directory": c[0]}, "x", "site", c[1], "filename", c[2]), "x", "")
	}
	same(t, attrs{"work/flow.yaml": ""}, tree(t, top))

	once(t, processors.PutFile, props{"Directory": "../out/${site}", "Permissions": "rw-r-----"}, "x", "site", "/a/b/", "filename", "é.txt").Expect(flow.Success, 1)
	info, err := os.Stat(filepath.Join(top, "out/a/b/é.txt"))
	must(t, err)
	same(t, 0o640, info.Mode())
	failed(t, once(t, processors.PutFile, props{"Directory": "missing", "Create Missing Directories": "false"}, "x"), "x", "missing")
}

func TestGetFileLeavesAFileThatIsOpenForWriting(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	in := t.TempDir()
	file, err := os.Create(filepath.Join(in, "download"))
	must(t, err)
	r := flowtest.New(t, processors.GetFile, props{"Input Directory": in, "Settle Time": "0 sec"})
	for _, part := range []string{"first", ", and after a pause the rest"} {
		_, err = file.WriteString(part)
		must(t, errors.Join(err, r.RunOnce()))
		r.Expect(flow.Success, 0)
	}
	must(t, file.Close())
	r.Start()
	same(t, "first, and after a pause the rest", string(r.Await(flow.Success, 1)[0].Content))
}

func TestASourceThatTakesDataOverNeedsAChosenStore(t *testing.T) {
	for kind, properties := range map[*flow.Type]props{
		processors.GetFile:          {"Input Directory": "in"},
		processors.GetSiteToSite:    {"Remote URL": "http://localhost", "Remote Output Port": "out"},
		processors.ListenHTTP:       {"Listening Port": "0"},
		processors.ListenSiteToSite: {"Listening Port": "0", "Input Port Name": "in"},
	} {
		var d flow.Definition
		d.Add("source", kind, properties, flow.Success)
		_, err := flow.New(&d, flow.Options{})
		contains(t, fmt.Sprint(err), "set Options.Store")
	}
}
