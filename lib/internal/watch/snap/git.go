package snap

import (
	"slices"
	"strings"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/ignore"
	"ah/lib/watch/result"
)

// headMove is nil if HEAD stayed, or if either snapshot knows of none.
func headMove(from, to gitrepo.Head) *result.HeadMove {
	if none := (gitrepo.Head{}); from == to || from == none || to == none {
		return nil
	}
	return &result.HeadMove{From: result.Head(from), To: result.Head(to)}
}

// isIgnored reports a file that git would not show, and that the user did not ask to watch.
func (d *differ) isIgnored(path string, e *entry) bool {
	if d.set.Scope == result.FocusScope {
		return !d.before.noIgnore && d.git.Ignores(path)
	}
	return e.hiddenFromGit() && !d.patterns.include.Covers(path, false)
}

// isNewlyTracked reports an ignored file that git has been made to track, and so shows as new.
func (d *differ) isNewlyTracked(p *pair, path string, was, is *entry) bool {
	switch {
	case d.set.Scope == result.FocusScope:
		return false
	case !is.is(tracked) || !is.is(watched) || is.trouble != nil:
		return false
	case was == nil:
		return p.old.unseen && p.ignored && d.patterns.choose(p.choice, path, false) != excluded
	case was.is(watched) && was.object.Digest != is.object.Digest:
		return false // it is an ordinary change
	}
	return was.is(judged) && d.isIgnored(path, was)
}

// cameWithItsFolder reports the file by which a tool's cache hides, if the whole folder came or went.
func (p *pair) cameWithItsFolder(name string, was, is *entry) bool {
	if was.is(tracked) || is.is(tracked) {
		return false
	}
	if p.old.folder == nil {
		return gitrepo.HidesFolder(name, p.now.facts.rules)
	}
	return p.now.folder == nil && gitrepo.HidesFolder(name, p.old.facts.rules)
}

// fences reports an ignored folder of dependencies that no pattern in always spells out.
func (w *walk) fences(path string, e *entry) bool {
	if len(w.header.always) == 0 || !e.is(isFolder) {
		return false
	}
	if !e.hiddenFromGit() || w.patterns.include.Covers(path, true) {
		return false
	}
	name := w.git.DependencyFolder(path + "/")
	return name != "" && !slices.ContainsFunc(ignore.Spelling(w.header.always, name), func(pattern string) bool {
		return !strings.HasPrefix(pattern, "!")
	})
}

// fencesMayMove reports a folder that may have become one of dependencies, or ceased to be, though
// git tracks something in it. It is not fenced itself, but the folders in it that git does not track are.
func (w *walk) fencesMayMove(v *visit, old *folder) bool {
	if len(w.header.always) == 0 || v.shutOut {
		return false
	}
	return v.ignored != old.facts.ignored || v.ignored && !v.sameNames
}
