package snap_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ah/lib/internal/state"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/monitor"
	"ah/lib/internal/watch/snap"
	"ah/lib/internal/watch/store"
	"ah/testscripts/testbed"
)

// trial does random things to a tree, and follows them in two stores: with the monitor and without.
type trial struct {
	*tree
	r        *rand.Rand
	options  snap.Options // of most snapshots
	outside  string
	plain    *store.Store
	mappings [][]byte
	writes   int
	log      []string
}

// path is mostly one that exists, found without opening any file.
func (t *trial) path() string {
	if t.r.IntN(4) > 0 {
		found, _ := filepath.Glob(t.root + pick(t.r, "/[^.m]*", "/[^.m]*/[^.]*", "/[^.m]*/[^.]*/[^.]*", "/[^.m]*/[^.]*/[^.]*/[^.]*"))
		if len(found) > 0 {
			return pick(t.r, found...)
		}
	}
	return filepath.Join(t.folder(), pick(t.r, "a", "b", "x.o", "x.c", "y.h", "z", "id_rsa"))
}

func (t *trial) folder() string {
	return filepath.Join(t.root, pick(t.r, ".", randomPath(t.r, "a", "b"), randomPath(t.r, "a", "b", "c d")))
}

func (t *trial) elsewhere() string { return t.outside + "/" + pick(t.r, "1", "2", "3") }

// put ignores failure, as all operations do: the path may be a folder, or lie in a file.
func (t *trial) put(path, content string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	_ = os.WriteFile(path, []byte(content), 0o644)
}

func (t *trial) edit(path string) {
	t.writes++
	t.put(path, fmt.Sprintf("%04d", t.writes))
}

func (t *trial) toggle(path string) {
	if os.Remove(path) != nil {
		t.edit(path)
	}
}

func (t *trial) git(folder string, args ...string) {
	t.place.Try("", "git", append([]string{"-C", folder}, args...)...)
}

func (t *trial) operations() map[string]func(path string) {
	return map[string]func(string){
		"edit":        t.edit,
		"edit again":  t.edit,
		"deep folder": func(string) { t.edit(t.folder() + "/b/a/new/x.c") },
		"remove":      func(path string) { _ = os.RemoveAll(path) },
		"make anew":   func(path string) { _ = os.RemoveAll(path); t.edit(path + "/a/z") },
		"rename":      func(path string) { _ = unix.Rename(path, t.path()) },
		"swap": func(path string) {
			_ = unix.Renameat2(unix.AT_FDCWD, path, unix.AT_FDCWD, t.path(), unix.RENAME_EXCHANGE)
		},
		"swap outside": func(path string) {
			_ = unix.Renameat2(unix.AT_FDCWD, path, unix.AT_FDCWD, t.elsewhere(), unix.RENAME_EXCHANGE)
		},
		"move out":       func(path string) { to := t.elsewhere(); _ = os.RemoveAll(to); _ = unix.Rename(path, to) },
		"move in":        func(path string) { _ = os.RemoveAll(path); _ = unix.Rename(t.elsewhere(), path) },
		"swap in a copy": t.swapInCopy,
		"edit outside":   func(string) { t.edit(t.elsewhere() + pick(t.r, "", "", "/z", "/a/z")) },
		"link in":        func(path string) { _ = os.Link(t.elsewhere(), path) },
		"link out":       func(path string) { _ = os.Link(path, t.elsewhere()) },
		"link inside":    func(path string) { _ = os.Link(path, t.path()) },
		"passing link":   t.editThroughLink,
		"symlink":        func(path string) { _ = os.Remove(path); _ = os.Symlink(pick(t.r, "z", "x.o", "/nowhere"), path) },
		"chmod":          func(path string) { _ = os.Chmod(path, []os.FileMode{0o700, 0o755, 0o744}[t.r.IntN(3)]) },
		"truncate":       func(path string) { _ = os.Truncate(path, int64(1+t.r.IntN(9))) },
		"read":           func(path string) { _, _ = os.ReadFile(path) },
		"map":            t.mapNext,
		"mapped writes":  func(string) { t.writeMapped() },
		"rules":          func(string) { t.put(t.folder()+"/.gitignore", randomRules(t.r)) },
		"one more rule": func(string) {
			file := pick(t.r, t.root, t.folder()) + "/.gitignore"
			rules, _ := os.ReadFile(file)
			t.put(file, pick(t.r, string(rules)+randomRules(t.r), randomRules(t.r)+string(rules)))
		},
		"outer rules": func(string) {
			t.put(t.root+pick(t.r, "/../home/ignore", "/../.gitignore", "/../.git/info/exclude"), randomRules(t.r))
		},
		"track":         func(path string) { t.git(filepath.Dir(path), "add", "-f", filepath.Base(path)) },
		"untrack":       func(path string) { t.git(filepath.Dir(path), "rm", "-rf", "--cached", filepath.Base(path)) },
		"refresh index": func(string) { t.git(t.root, "update-index", "--force-write-index") },
		"cache tag":     func(string) { t.toggle(t.folder() + "/CACHEDIR.TAG") },
		"nested repo":   func(string) { t.git(t.folder(), "init") },
		"nested rules":  func(string) { t.put(t.folder()+"/.git/info/exclude", randomRules(t.r)) },
		"mount":         func(string) { t.toggleMount() },
		"edit mounted":  func(string) { t.edit(t.root + "/mounted/f") },
	}
}

// swapInCopy leaves the original outside, from where other operations may bring it back.
func (t *trial) swapInCopy(path string) {
	to := t.elsewhere()
	_ = os.RemoveAll(to)
	t.place.Try("", "cp", "-a", path, to)
	_ = unix.Renameat2(unix.AT_FDCWD, path, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE)
}

func (t *trial) editThroughLink(path string) {
	if link := t.outside + "/link"; os.Link(path, link) == nil {
		t.edit(link)
		t.must(os.Remove(link))
	}
}

// mapNext writes nothing yet, and lets the oldest mappings go.
func (t *trial) mapNext(path string) {
	if mapping := mapFile(path); mapping != nil {
		t.mappings = append(t.mappings, mapping)
	}
	if len(t.mappings) > 2 {
		t.must(unix.Munmap(t.mappings[0]))
		t.mappings = t.mappings[1:]
	}
}

// writeMapped is safe since no operation leaves a file empty.
func (t *trial) writeMapped() {
	for _, mapping := range t.mappings {
		t.writes++
		mapping[0] = byte('a' + t.writes%26)
	}
}

// toggleMount fails without the privilege.
func (t *trial) toggleMount() bool {
	at := t.root + "/mounted"
	return unix.Unmount(at, unix.MNT_DETACH) == nil || unix.Mount(t.outside+"/volume", at, "", unix.MS_BIND, "") == nil
}

// overflow fills the queue of the suspended monitor, which hears of renames beside its root.
func (t *trial) overflow(meanwhile func()) {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	limit, _ := strconv.Atoi(strings.TrimSpace(string(setting)))
	t.signalMonitor(unix.SIGSTOP)
	t.put(t.root+".0", "x")
	for i := range min(limit, 1<<16) + 10 {
		t.must(unix.Rename(fmt.Sprint(t.root, ".", i%2), fmt.Sprint(t.root, ".", 1-i%2)))
	}
	meanwhile()
	t.signalMonitor(unix.SIGCONT)
}

func (t *trial) act(n int) {
	operations := t.operations()
	names := slices.Sorted(maps.Keys(operations))
	for range n {
		name, path := pick(t.r, names...), t.path()
		t.log = append(t.log, name+" "+path[len(t.root):])
		operations[name](path)
	}
}

// upset strikes the monitor at some moment of the next few milliseconds. It gives the way to wait for that.
func (t *trial) upset() (wait func()) {
	blow := []func(){
		func() { t.signalMonitor(unix.SIGKILL) },
		func() { _, _ = monitor.Stop(t.root) },
		func() { t.signalMonitor(unix.SIGSTOP) },
	}[t.r.IntN(3)]
	done := make(chan bool)
	time.AfterFunc(time.Duration(t.r.IntN(40_000))*time.Microsecond, func() { blow(); close(done) })
	return func() { <-done; t.signalMonitor(unix.SIGCONT) }
}

// both gives the result with the monitor, and then without. In the other order,
// the plain walk would draw the monitor's attention to each file that it reads.
func both[T any](t *trial, do func(side int, st *store.Store, monitored bool) (T, error)) (results [2]T) {
	for side, st := range []*store.Store{t.store, t.plain} {
		var err error
		results[side], err = do(side, st, side == 0)
		t.must(err)
	}
	return results
}

func (t *trial) takeBoth() [2]*snap.Snapshot {
	o := t.options
	o.Root, o.KeepFollows = t.root, t.r.IntN(2) == 0
	switch t.r.IntN(12) {
	case 0, 1, 2:
		o.Named = []string{t.path()[len(t.root)+1:], t.path()[len(t.root)+1:]}
	case 3:
		o.Outputs = []string{t.path()[len(t.root)+1:]}
	case 4:
		o.Always, o.Exclude = []string{"*.o"}, []string{"b"}
	}
	t.log = append(t.log, fmt.Sprintf("take %v %v %v %v", o.KeepFollows, o.Named, o.Outputs, o.Always))
	taken := both(t, func(_ int, st *store.Store, monitored bool) (*snap.Snapshot, error) {
		o.Monitor = monitored
		return snap.Take(t.Context(), st, o)
	})
	if with, without := taken[0].WatchedPaths(), taken[1].WatchedPaths(); !slices.Equal(with, without) {
		t.Fatalf("%s\nwith the monitor: %q\nwithout: %q", strings.Join(t.log, "\n"), with, without)
	}
	return taken
}

func (t *trial) expectSame(sets [2]*changes.Set) {
	var reports [2]string
	for side, set := range sets {
		reports[side] = fmt.Sprint(summary(set), " of ", set.Watched, set.Folders)
		for _, c := range append(set.Changes, set.Chmods...) {
			reports[side] += fmt.Sprintf("\n%s %v %v %v", c.Path, c.Ignored, c.Old, c.New)
		}
	}
	if reports[0] != reports[1] {
		t.Fatalf("%s\nwith the monitor: %s\nwithout: %s", strings.Join(t.log, "\n"), reports[0], reports[1])
	}
}

func newTrial(t *testing.T) *trial {
	tr := &trial{tree: newMonitoredTree(t), outside: testbed.Dir(t)}
	t.Setenv(state.Variable, t.TempDir())
	var err error
	tr.plain, err = store.Open(store.Options{})
	tr.must(err)
	t.Cleanup(func() {
		tr.plain.Close()
		_ = unix.Unmount(tr.root+"/mounted", unix.MNT_DETACH)
		for _, mapping := range tr.mappings {
			tr.must(unix.Munmap(mapping))
		}
	})
	tr.sh("put mounted/f " + tr.outside + "/volume/f")
	return tr
}

func newRandomTrial(t *testing.T, seed uint64) *trial {
	tr := newTrial(t)
	tr.r = rand.New(rand.NewPCG(seed, 4))
	tr.sh("git init -q " + pick(tr.r, ".", "..") + "; git config core.excludesFile ~/ignore")
	if seed%3 == 2 {
		tr.options = snap.Options{Always: []string{"*.h"}, Include: []string{"x.c"}}
		tr.put(tr.root+"/.gitignore", "a/")
	}
	for range 40 {
		tr.edit(tr.folder() + "/" + pick(tr.r, "x.o", "x.c", "y.h", "z"))
	}
	return tr
}

func TestMonitorNeverMisses(t *testing.T) {
	const rounds = 20
	for seed := range seeds(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tr := newRandomTrial(t, seed)
			var taken [][2]*snap.Snapshot
			for round := range rounds {
				wait := func() {}
				if tr.r.IntN(8) == 0 {
					wait = tr.upset()
				}
				taken = append(taken, tr.takeBoth())
				tr.ask("")
				age() // the monitor sets its watches
				if round == rounds/2 {
					tr.overflow(func() { tr.act(4) })
				}
				tr.act(1 + tr.r.IntN(5))
				if tr.r.IntN(4) > 0 {
					age()
				}
				tr.compareBoth(taken[round], taken[tr.r.IntN(len(taken))])
				tr.act(tr.r.IntN(2))
				wait()
			}
		})
	}
}

// compareBoth compares the latest and an earlier snapshot with the tree, and with each other.
func (t *trial) compareBoth(latest, earlier [2]*snap.Snapshot) {
	keep := t.r.IntN(3) > 0
	t.log = append(t.log, fmt.Sprint("compare ", keep))
	sets := both(t, func(side int, st *store.Store, monitored bool) (sets [3]*changes.Set, err error) {
		loaded, err := snap.Load(st, earlier[side].Handle().ID)
		t.must(err)
		sets[0], err = latest[side].Changes(t.Context(), snap.CompareOptions{Keep: keep, Monitor: monitored})
		t.must(err)
		sets[1], err = loaded.Changes(t.Context(), snap.CompareOptions{Monitor: monitored})
		t.must(err)
		sets[2], err = loaded.Compare(latest[side])
		return sets, err
	})
	for i := range sets[0] {
		t.expectSame([2]*changes.Set{sets[0][i], sets[1][i]})
	}
}
