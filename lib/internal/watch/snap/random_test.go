package snap_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/snap"
	"ah/lib/watch/result"
	"ah/testscripts/testbed"
)

func pick(r *rand.Rand, from ...string) string { return from[r.IntN(len(from))] }

func randomPath(r *rand.Rand, names ...string) string {
	path := pick(r, names...)
	for range r.IntN(3) {
		path += "/" + pick(r, names...)
	}
	return path
}

var thorough = flag.Bool("thorough", false, "try 50 times as many seeds")

// seeds is how many seeds a property test tries.
func seeds(n uint64) uint64 {
	if *thorough {
		return 50 * n
	}
	return n
}

// watchedFiles empties the tree, and reads what a snapshot held from the deletions.
func (t *tree) watchedFiles(s *snap.Snapshot) (paths []string) {
	t.must(os.Rename(t.root, t.root+".away"))
	t.must(os.Mkdir(t.root, 0o755))
	set, err := s.Changes(t.Context(), snap.CompareOptions{})
	t.must(err)
	t.must(os.Remove(t.root))
	t.must(os.Rename(t.root+".away", t.root))
	for _, c := range set.Changes {
		paths = append(paths, c.Path)
	}
	return paths
}

func randomRules(r *rand.Rand) (rules string) {
	for range 1 + r.IntN(3) {
		rules += pick(r, "", "", "!") + pick(r, "", "", "/", "**/") +
			pick(r, "a", "b", "c d", "*.o", "*.[ch]", "*", "a/b", "*/b", "a/**", "a/*", "?", "x.*", "b/**/x.o") + pick(r, "", "", "/") + pick(r, "\n", "\r\n")
	}
	return rules
}

// Each round starts from the last one's snapshot, so that reused listings and
// decisions are held to git's answer too.
func TestWatchesWhatGitShows(t *testing.T) {
	for seed := range seeds(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tr, r := newTree(t), rand.New(rand.NewPCG(seed, 2))
			tr.sh("git init -q --object-format=" + pick(r, "sha1", "sha256") + "; git config index.version " + pick(r, "2", "4") +
				"; git config core.splitIndex " + pick(r, "true", "false") + "; git config core.excludesFile ~/ignore")
			folder := func() string { return pick(r, ".", randomPath(r, "a", "b", "c d"), randomPath(r, "a", "b")) }
			for round := range 5 {
				for range 40 / (1 + 9*round) {
					tr.write(folder()+"/"+pick(r, "x.o", "x.c", "y.h", "z", ".h", "é"), "x")
				}
				for range r.IntN(4) {
					tr.write(pick(r, folder()+"/.gitignore", folder()+"/.gitignore", ".git/info/exclude", "../home/ignore"), randomRules(r))
				}
				tr.sh(pick(r, "true", "git add -f -- '*.o' || true", "git add -fN -- '*.c' || true", "git rm -qrf --cached --ignore-unmatch a", "git add -A"))
				age()
				want := sortedFields(tr.sh("git ls-files -zco --exclude-standard"), "\x00")
				// Unlike in git, an ignore file cannot ignore itself.
				isHiddenRules := func(path string) bool { return filepath.Base(path) == ".gitignore" && !slices.Contains(want, path) }
				if got := slices.DeleteFunc(tr.watchedFiles(tr.take(snap.Options{})), isHiddenRules); !slices.Equal(got, want) {
					t.Fatalf("round %d:\ngot  %q\nwant %q", round, got, want)
				}
			}
		})
	}
}

// scan is the brute force: the mode and content of every file, or of
// those named, if any are.
func (t *tree) scan(named []string) map[string]string {
	files := map[string]string{}
	for name, file := range testbed.Files(t, t.root) {
		if named == nil || slices.Contains(named, name) {
			files[name] = string(file.Mode) + file.Content
		}
	}
	return files
}

// mutate does one random thing. Many attempts fail, as a rename of nothing does.
func (t *tree) mutate(r *rand.Rand, names []string, links bool) {
	path, other := t.root+"/"+randomPath(r, names...), t.root+"/"+randomPath(r, names...)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	info, err := os.Lstat(path)
	switch operation := r.IntN(10); {
	case operation == 0:
		_ = os.RemoveAll(path)
	case operation == 1:
		_ = os.Rename(other, path)
	case operation == 2:
		_ = os.Link(other, path)
	case operation == 3 && links:
		_ = os.Remove(path)
		_ = os.Symlink("/nowhere/"+pick(r, names...), path)
	case operation == 4 && err == nil && info.Mode().IsRegular():
		t.must(os.Chmod(path, info.Mode()^0o100))
	case operation == 5:
		_ = os.RemoveAll(path)
		fallthrough
	default:
		_ = os.WriteFile(path, []byte(strings.Repeat(pick(r, "a\n", "b\n", "\x00c"), []int{0, 1, 1, 40_000}[r.IntN(4)])), 0o644)
		if err == nil && operation == 6 {
			_ = os.Chtimes(path, info.ModTime(), info.ModTime())
		}
	}
}

// replay checks each change's old side against files, and makes the change there.
func (t *tree) replay(set *changes.Set, files map[string]string) map[string]string {
	t.Helper()
	files = maps.Clone(files)
	state := func(v *changes.Version) string {
		if v == nil {
			return ""
		}
		return string(v.Mode) + t.read(set, v)
	}
	for _, c := range set.Changes {
		if old := state(c.Old); old != files[c.Path] || old == state(c.New) {
			t.Fatalf("%q: the old side is wrong, or is no change", c.Path)
		}
		if files[c.Path] = state(c.New); c.New == nil {
			delete(files, c.Path)
		}
	}
	if len(set.Skipped) > 0 {
		t.Fatalf("skipped %v", set.Skipped)
	}
	return files
}

func everyPath(names []string, depth int) (paths []string) {
	for _, name := range names {
		paths = append(paths, name)
		if depth > 1 {
			for _, rest := range everyPath(names, depth-1) {
				paths = append(paths, name+"/"+rest)
			}
		}
	}
	return paths
}

func TestRandomOperationsMatchBruteForce(t *testing.T) {
	names := []string{"a", "a.b", "a b\n", "-*\\", "\xff\xfe"}
	if os.WriteFile(t.TempDir()+"/"+names[4], nil, 0o600) != nil {
		names[4] = "日本" // the file system insists on UTF-8
	}
	for seed := range seeds(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tr, r := newTree(t), rand.New(rand.NewPCG(seed, 3))
			var options snap.Options
			if seed%3 == 2 {
				options = snap.Options{Scope: result.FocusScope, Named: everyPath(names, 3)}
			}
			var ids []string
			var states []map[string]string
			for round := range 60 {
				options.KeepFollows = r.IntN(2) == 0
				before := tr.take(options)
				ids, states = append(ids, before.Handle().ID), append(states, tr.scan(options.Named))
				for range 1 + r.IntN(12) {
					// Focus scope does not watch a name that leads out of the root.
					tr.mutate(r, names, options.Scope != result.FocusScope)
				}
				if r.IntN(8) == 0 {
					age()
				}
				now, earlier := tr.scan(options.Named), r.IntN(len(ids))
				fromEarlier, err := tr.load(ids[earlier]).Changes(t.Context(), snap.CompareOptions{Keep: r.IntN(2) == 0})
				tr.must(err)
				if !maps.Equal(tr.replay(tr.changes(before), states[round]), now) || !maps.Equal(tr.replay(fromEarlier, states[earlier]), now) ||
					!maps.Equal(tr.replay(tr.compare(before, tr.load(ids[earlier])), states[round]), states[earlier]) {
					t.Fatalf("round %d: a change was missed", round)
				}
				tr.reopen(0)
			}
		})
	}
}
