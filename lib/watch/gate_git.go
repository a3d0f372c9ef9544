package watch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/text"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// gitSetup is the part of .git that Deny judges. Git rewrites the rest even for a status or a fetch.
var gitSetup = []string{"hooks", "config", "info/exclude", "info/attributes"}

// gitGate judges what no snapshot holds: git's setup, and which files it tracks.
type gitGate struct {
	*Gate
	root     string
	index    *gitrepo.HeldIndex // nil if there is none
	setupDir string             // empty unless a pattern names the root's .git
	setup    map[string]string  // as readSetup found it before the command
	unjudged []string           // patterns for more of .git than its setup
}

func (g *Gate) watchGit(root string) *gitGate {
	w, repo := &gitGate{Gate: g, root: root}, gitrepo.Find(root)
	if repo != nil {
		w.index = repo.HoldIndex()
	}
	atTop := repo != nil && repo.Top == root
	for i, pattern := range g.mustWatch() {
		if strings.HasPrefix(pattern, "!") || !slices.Contains(strings.Split(pattern, "/"), gitrepo.Marker) {
			continue
		}
		if atTop {
			w.setupDir = repo.CommonDir()
		}
		if !atTop || !withinSetup(pattern) {
			w.unjudged = append(w.unjudged, g.Deny[i])
		}
	}
	w.setup = w.readSetup()
	return w
}

func withinSetup(pattern string) bool {
	return slices.ContainsFunc(gitSetup, func(name string) bool {
		return strings.HasPrefix(strings.TrimPrefix(pattern, "/")+"/", gitrepo.Marker+"/"+name+"/")
	})
}

func (w *gitGate) close() {
	if w.index != nil {
		w.index.Close()
	}
}

// readSetup gives each file's state by its path from the root.
func (w *gitGate) readSetup() map[string]string {
	if w.setupDir == "" {
		return nil
	}
	found := map[string]string{}
	for _, name := range gitSetup {
		// What cannot be read counts as absent, so becoming unreadable is a change.
		_ = fs.WalkDir(os.DirFS(w.setupDir), name, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				found[gitrepo.Marker+"/"+path] = stateOf(filepath.Join(w.setupDir, path))
			}
			return nil
		})
	}
	return found
}

func stateOf(file string) string {
	target, _ := os.Readlink(file)
	content, _ := fsys.ReadFile(unix.AT_FDCWD, file, 0)
	return fmt.Sprint(unix.Access(file, unix.X_OK) == nil, target, "\x00", content)
}

// deniedSetup gives the denied files of git's setup that have changed.
func (w *gitGate) deniedSetup() []string {
	if w.setupDir == "" {
		return nil
	}
	now, deny := w.readSetup(), guard.NewPolicy(nil, w.Deny).In(w.root)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(w.setup))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return now[path] == w.setup[path] || deny.Judge(path) == nil })
}

// untracked gives the forbidden files that git has ceased to track, though they are still there.
func (w *gitGate) untracked(t *tracker) ([]string, error) {
	if w.index == nil {
		return nil, nil
	}
	dropped, err := w.index.Dropped(w.root)
	if err != nil {
		return nil, problem.Newf(problem.Incomplete, "see what git status says", "a gate needs to know which files git tracks: %v", err)
	}
	allow, deny, excludes := guard.NewPolicy(w.Allow, nil).In(w.root), guard.NewPolicy(nil, w.Deny).In(w.root), t.taking.Excludes()
	return slices.DeleteFunc(dropped, func(path string) bool {
		if _, err := os.Lstat(filepath.Join(w.root, path)); err != nil {
			return true
		}
		inScope := t.taking.Scope == result.TreeScope || slices.Contains(t.taking.Named, path)
		if inScope && !excludes(path, false) && (w.Check || allow.Judge(path) != nil) {
			return false
		}
		return deny.Judge(path) == nil
	}), nil
}

// judge gives the forbidden paths, and notes on them and on what it cannot judge.
func (w *gitGate) judge(t *tracker) (forbidden, notes []string, err error) {
	note := func(what string, names []string) {
		if len(names) > 0 {
			notes = append(notes, text.NoteOn(what, names))
		}
	}
	setup := w.deniedSetup()
	untracked, err := w.untracked(t)
	note("git's own files changed, which no diff shows and no undo restores: ", setup)
	note("git no longer tracks ", untracked)
	note("of .git, a gate judges only hooks, config, info/exclude and info/attributes, and only at the root, so it cannot vouch for ", w.unjudged)
	return slices.Concat(setup, untracked), notes, err
}
