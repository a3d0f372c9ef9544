package snap

import (
	"path/filepath"
	"slices"
	"strings"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/secret"
	"ah/lib/internal/tree/workspace"
)

// regime is git's rules as they stand in one folder.
type regime struct {
	rules   *gitrepo.Rules
	index   *index
	ignored bool // the folder is, and so all in it
	// What the earlier snapshot worked out from the rules, or the index, still holds.
	sameRules, sameIndex bool
	// Where it does not, rejudged says which entries a narrowed walk cannot pass over.
	rejudged  rejudged
	rechecked bool // more than git's files may have changed what is watched here: see the flag recheck
}

func prefixOf(folder string) string {
	if folder == "" {
		return ""
	}
	return folder + "/"
}

func holds(list []entry, name string) bool {
	_, found := slices.BinarySearchFunc(list, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	return found
}

// readRules turns the regime that a folder inherits into its own.
func (w *walk) readRules(v *visit, fd int, list []entry) {
	old, now := v.old, v.now
	if old == nil {
		old = &folder{}
	}
	v.rechecked = v.rechecked || w.fencesMayMove(v, old)
	if !w.noIgnore && !v.shutOut {
		w.findRepo(v, old, list)
		switch {
		case v.ignored:
		case v.path != "" && !v.rules.InRepo() && holds(list, gitrepo.VenvMarker):
			now.facts.rules = gitrepo.Everything
		case holds(list, gitrepo.IgnoreFile):
			now.facts.rules, now.facts.rulesStamp = readIgnoreFile(fd, &old.facts)
		}
	}
	now.facts.ignored = v.ignored
	v.rules = v.rules.With(prefixOf(v.path), now.facts.rules)
	sameHere := now.base.Equal(old.base) && now.facts.rules == old.facts.rules && v.ignored == old.facts.ignored
	if !sameHere {
		v.sameRules = false
		w.noteNewRules(v)
	}
	if none := (stamp{}); now.facts.indexStamp == none && old.facts.indexStamp != none {
		v.sameIndex, v.rejudged.indexed = false, true // its repository has gone
	}
}

func readIgnoreFile(fd int, old *facts) (string, stamp) {
	info, _ := workspace.InfoAt(fd, gitrepo.IgnoreFile)
	if old.rulesStamp.vouchesFor(&info) {
		return old.rules, old.rulesStamp
	}
	settled := !info.IsRacy()
	rules := gitrepo.ReadIgnoreFile(fd, gitrepo.IgnoreFile)
	return rules, stampOf(&info, settled && int64(len(rules)) == info.Size)
}

// findRepo starts the rules afresh at the root and at a nested repository.
func (w *walk) findRepo(v *visit, old *folder, list []entry) {
	if v.path != "" && !holds(list, gitrepo.Marker) {
		return
	}
	dir, repo := filepath.Join(w.root, v.path), w.git.Repo()
	if v.path != "" {
		if repo = gitrepo.At(dir); repo == nil {
			return
		}
	}
	v.now.base = gitrepo.BaseOf(repo, dir)
	v.rules, v.ignored = gitrepo.Start(v.now.base, prefixOf(v.path)), false
	v.sameRules, v.rejudged.all = true, false
	if repo != nil {
		w.openIndex(v, old, repo, dir)
	}
}

// judge works out what git says of an entry, unless the last answer holds.
func (w *walk) judge(v *visit, e *entry) {
	fresh := !e.is(judged)
	if indexMayDiffer := !v.sameIndex && e.is(indexed); !fresh && v.sameRules && !indexMayDiffer {
		return
	}
	path, isDir := workspace.Join(v.path, e.name), e.is(isFolder)
	if fresh {
		e.set(secretName, !isDir && secret.NamedIn(w.root, path))
	}
	if fresh || !v.sameRules {
		e.set(ignored, v.ignored || v.rules.Ignores(path, isDir))
		e.set(sensitive, e.is(ignored) && !isDir && secret.SensitiveIn(w.root, path))
	}
	tracks, known := false, true
	// A new file that only the earlier rules ignore is a change if git tracks it.
	mayHaveBeenIgnored := w.warm && !v.sameRules && !e.is(observed|isFolder)
	if e.is(indexed) || mayHaveBeenIgnored {
		tracks, known = v.index.tracks(path, isDir)
	}
	e.set(tracked, tracks)
	e.set(judged, known)
}
