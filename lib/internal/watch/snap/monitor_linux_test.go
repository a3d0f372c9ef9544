package snap_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"ah/lib/internal/watch/snap"
)

func TestMappedWritesAreSeen(t *testing.T) {
	for name, limit := range map[string]int64{"kept": 0, "only hashed": 1} {
		t.Run(name, func(t *testing.T) {
			tr := newTree(t)
			tr.write("f", "abc")
			mapping := mapFile(tr.root + "/f")
			mapping[0] = '1'
			age()
			before := tr.take(snap.Options{MaxFileSize: limit})
			mapping[0] = '2' // the page is dirty already, so the times stay
			tr.must(unix.Munmap(mapping))
			if set := tr.changes(before); len(set.Changes) != 1 {
				t.Errorf("got %q", summary(set))
			}
		})
	}
}

// On overlayfs, a mapping whose descriptor is closed does not stand in a lease's way.
func TestMappedWritesAreSeenInAContainer(t *testing.T) {
	for _, monitored := range []bool{false, true} {
		tr := newMonitoredTree(t)
		tr.sh("cd ..; put lower/clean lower/dirty lower/other; mkdir upper work")
		layers := fmt.Sprintf("lowerdir=%s/lower,upperdir=%[1]s/upper,workdir=%[1]s/work", filepath.Dir(tr.root))
		if unix.Mount("overlay", tr.root, "overlay", 0, layers) != nil {
			t.Skip("mounting needs a privilege")
		}
		t.Cleanup(func() { tr.must(unix.Unmount(tr.root, unix.MNT_DETACH)) })
		mappings := [][]byte{mapFile(tr.root + "/clean"), mapFile(tr.root + "/dirty")}
		mappings[1][0] = '1'
		var before *snap.Snapshot
		for range 3 {
			age()
			before = tr.take(snap.Options{Monitor: monitored})
		}
		age()
		for _, mapping := range mappings {
			mapping[0] = '2'
			tr.must(unix.Munmap(mapping))
		}
		set, err := before.Changes(t.Context(), snap.CompareOptions{Monitor: monitored})
		tr.must(err)
		tr.expect(set, "~clean ~dirty")
	}
}

func TestMonitorSuspectsOnlyWhatWasTouched(t *testing.T) {
	for _, c := range []struct {
		name, script, changes string
		suspects              []string
	}{
		{"edit", "put d/a", "~d/a", []string{"d/a"}},
		{"new deep folder", "put d/x/y/z", "+d/x/y/z", []string{"d"}},
		{"folder moved out", "mv d/e ../away; put ../away/c", "-d/e/c", []string{"d", "d/e", "d/e/c"}},
		{"write through a passing link", "ln d/a ../link; put ../link; rm ../link", "~d/a", []string{"d/a"}},
		{"read", "cat b d/a", "", nil},
		{"flood in an ignored folder", "cd out; seq 3000 | xargs touch", "", nil},
		{"ignored file", "put d/log", "", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newMonitoredTree(t)
			tr.sh("put b d/a d/log d/e/c out/o; printf 'out\nlog\n' >.gitignore")
			before := tr.takeWatched(snap.Options{})
			tr.sh(c.script)
			tr.eventually("only those are suspects", func() bool {
				_, answer := tr.ask(before.Handle().ID)
				return answer.Known && slices.Equal(answer.Suspects, c.suspects)
			})
			set, err := before.Changes(t.Context(), snap.CompareOptions{Monitor: true})
			tr.must(err)
			tr.expect(set, c.changes)
		})
	}
}

func TestMonitorTakesOnAnEarlierSnapshot(t *testing.T) {
	tr := newMonitoredTree(t)
	tr.sh("put a d/b")
	age()
	before := tr.take(snap.Options{})
	tr.sh("put a")
	tr.eventually("only the edit is a suspect", func() bool {
		set, err := before.Changes(t.Context(), snap.CompareOptions{Monitor: true})
		tr.must(err)
		tr.expect(set, "~a")
		_, answer := tr.ask(before.Handle().ID)
		return answer.Known && slices.Equal(answer.Suspects, []string{"a"})
	})
}

// A snapshot of an equal copy has the same id, but the monitor then watches the copy's inodes.
func TestMonitorTellsACopyFromItsOriginal(t *testing.T) {
	tr := newMonitoredTree(t)
	tr.sh("put d/e/a")
	age()
	id := tr.take(snap.Options{}).Handle().ID
	tr.sh("mv d ../original; cp -R ../original d")
	for range 3 {
		age()
		tr.take(snap.Options{Monitor: true, KeepFollows: true})
	}
	age()
	tr.sh("put ../original/e/a; mv d ../copy; mv ../original d")
	set, err := tr.load(id).Changes(t.Context(), snap.CompareOptions{Monitor: true})
	tr.must(err)
	tr.expect(set, "~d/e/a")
}

func TestStoreDeletedUnderAMonitor(t *testing.T) {
	tr := newMonitoredTree(t)
	tr.sh("put d/a")
	tr.takeWatched(snap.Options{})
	tr.reopen(0)
	before := tr.take(snap.Options{Monitor: true, KeepFollows: true})
	tr.sh("put d/b; rm -r ../state")
	tr.expect(tr.changes(before), "+d/b")
}

func TestMonitorEndsWithItsRoot(t *testing.T) {
	tr := newMonitoredTree(t)
	inside, err := os.Open(tr.root)
	tr.must(err)
	defer inside.Close()
	tr.takeWatched(snap.Options{})
	tr.must(os.Remove(tr.root))
	tr.eventually("it has ended", func() bool { return tr.signalMonitor(0) == 0 })
}

// Each case changes a tree that is wholly watched, in a way that its folders hear nothing of.
func TestMonitorSeesQuietChanges(t *testing.T) {
	script := func(text string) func(*trial) { return func(tr *trial) { tr.sh(text) } }
	mapAndWrite := func(tr *trial) {
		tr.mapNext(tr.root + "/d/e/a")
		tr.ask("")
		age() // the monitor has checked it again
		tr.writeMapped()
	}
	for _, c := range []struct {
		name, setup string
		act         func(*trial)
		want        string
	}{
		{name: "a mapping that stays open", act: mapAndWrite, want: "~d/e/a"},
		{name: "a new mode", act: script("chmod +x d/e/a"), want: "~d/e/a"},
		{name: "lost events", act: func(tr *trial) { tr.overflow(func() { tr.sh("put d/e/a") }) }, want: "~d/e/a"},
		{name: "a newly tracked file", act: script("git add -f d/e/x.o"), want: "+d/e/x.o(ignored)"},
		{name: "a nested repository's index", setup: "git init -q d/e; echo x.o >d/e/.git/info/exclude",
			act: script("git -C d/e add -f x.o"), want: "+d/e/x.o(ignored)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newTrial(t)
			tr.sh("git init -q; put d/e/a d/e/x.o; echo '*.o' >.gitignore; " + c.setup)
			before := tr.takeWatched(snap.Options{})
			c.act(tr)
			set, err := before.Changes(t.Context(), snap.CompareOptions{Monitor: true})
			tr.must(err)
			tr.expect(set, c.want)
		})
	}
}

func TestMonitorSeesMounts(t *testing.T) {
	tr := newTrial(t)
	before := tr.takeWatched(snap.Options{})
	if !tr.toggleMount() {
		t.Skip("mounting needs a privilege")
	}
	set, err := before.Changes(t.Context(), snap.CompareOptions{Monitor: true})
	tr.must(err)
	tr.expect(set, "~mounted/f")
}

func TestMonitorIgnoresMountsElsewhere(t *testing.T) {
	tr := newTrial(t)
	before := tr.takeWatched(snap.Options{})
	if unix.Mount(tr.outside+"/volume", tr.outside+"/volume", "", unix.MS_BIND, "") != nil {
		t.Skip("mounting needs a privilege")
	}
	tr.must(unix.Unmount(tr.outside+"/volume", unix.MNT_DETACH))
	if _, answer := tr.ask(before.Handle().ID); len(answer.Suspects) > 0 {
		t.Errorf("it suspects %q", answer.Suspects)
	}
}

// Each case changes which files count, and touches none of them.
func TestMonitorFollowsWhatIsWatched(t *testing.T) {
	for _, c := range []struct {
		name, setup, script string
		first, next         snap.Options
		more                int
	}{
		{name: "global rules", script: "echo a >~/ignore", more: -1},
		{name: "an ignored ignore file", setup: "echo .gitignore >d/e/.gitignore", script: "echo a >>d/e/.gitignore", more: -1},
		{name: "a new name", next: snap.Options{Named: []string{"d/e/x.o"}}, more: 1},
		{name: "a dropped name", first: snap.Options{Named: []string{"d/e/x.o"}}, more: -1},
		{name: "a dropped output", first: snap.Options{Outputs: []string{"d/e/a"}}, more: 1},
		{name: "a new pattern", next: snap.Options{Exclude: []string{"a"}}, more: -1},
		{name: "a tracked folder becomes a cache", setup: "put c.o/t c.o/p/q/y.h; git add -f c.o/t", script: "put c.o/CACHEDIR.TAG", more: -1,
			first: snap.Options{Always: []string{"*.h"}}, next: snap.Options{Always: []string{"*.h"}}},
		{name: "a folder becomes a cache", setup: "put c.o/p/q/y.h c.o/p/q/y.c", script: "put c.o/CACHEDIR.TAG", more: -1,
			first: snap.Options{Always: []string{"*.h"}, Include: []string{"*.c"}}, next: snap.Options{Always: []string{"*.h"}, Include: []string{"*.c"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newMonitoredTree(t)
			tr.sh("git init -q; git config core.excludesFile ~/ignore; put d/e/a d/e/x.o; echo '*.o' >.gitignore; " + c.setup)
			before := tr.takeWatched(c.first).Handle().FileCount
			tr.sh(c.script)
			c.next.Monitor = true
			if more := tr.take(c.next).Handle().FileCount - before; more != c.more {
				t.Errorf("%d more files are watched, want %d", more, c.more)
			}
		})
	}
}

// Each case changes what git makes of a few files, in a tree of many.
func TestMonitorLooksOnlyWhereGitsAnswerMayDiffer(t *testing.T) {
	const folders, few = 40, 12
	for _, c := range []struct {
		name, top, script string
		more              int
	}{
		{name: "a newly tracked file", script: "git add -f d/7/x.o", more: 1},
		{name: "the same, below the top", top: "..", script: "git add -f d/7/x.o", more: 1},
		{name: "a file that is no longer tracked", script: "git rm -q --cached d/3/x.o", more: -1},
		{name: "a new rule", script: "echo '9.c' >>.gitignore", more: -1},
		{name: "an anchored rule", script: "printf '# note\n/d/9/*.c\n' >>.gitignore", more: -1},
		{name: "an exception", script: "echo '!d/7/*.o' >>.gitignore", more: 1},
		{name: "a dropped rule", script: "echo '*.o' >.gitignore", more: 1},
		{name: "a rule above the root", top: "..", script: "echo '/*/d/9/*.c' >>../.git/info/exclude", more: -1},
		{name: "a comment", script: "echo '# note' >>.git/info/exclude"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newMonitoredTree(t)
			tr.sh(fmt.Sprintf("git init -q %s; for i in $(seq %d); do put d/$i/$i.c d/$i/x.o; done", c.top, folders))
			tr.sh("put d/5/log; printf 'log\n*.o\n' >.gitignore; git add -f d/3/x.o")
			before := tr.takeWatched(snap.Options{})
			tr.sh(c.script)
			tr.eventually("few entries are examined", func() bool {
				examined, err := before.Examined(t.Context())
				tr.must(err)
				return examined <= few
			})
			if more := tr.take(snap.Options{Monitor: true}).Handle().FileCount - before.Handle().FileCount; more != c.more {
				t.Errorf("%d more files are watched, want %d", more, c.more)
			}
		})
	}
}
