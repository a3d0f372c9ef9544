package snap

import (
	"slices"
	"strings"

	"ah/lib/internal/parallel"
	"ah/lib/internal/text"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/ignore"
	"ah/lib/internal/tree/workspace"
)

// rejudged are the entries that git may judge differently, because an ignore file or an index has
// changed. A narrowed walk examines them, though nothing touched them. A folder hands them down.
type rejudged struct {
	listed  []suspects
	all     bool // they could not be listed, and may be any entries
	indexed bool // likewise, but only those that an index has a say on
}

func (r *rejudged) list(more suspects) {
	if len(more) > 0 {
		r.listed = append(slices.Clip(r.listed), more)
	}
}

// noteNewRules takes in how a folder's rules differ from those that it had.
func (w *walk) noteNewRules(v *visit) {
	if w.suspects == nil || v.old == nil || v.rejudged.all {
		return
	}
	was, is := v.old.layers(), v.now.layers()
	samePlace := func(a, b gitrepo.Layer) bool { return a.Above == b.Above }
	if v.ignored != v.old.facts.ignored || !v.now.base.SameKind(v.old.base) || !slices.EqualFunc(was, is, samePlace) {
		v.rejudged.all = true
		return
	}
	for i := range is {
		if changed := ignore.Differing(was[i].Text, is[i].Text, v.rules.Folds()); !changed.Empty() {
			v.rejudged.list(v.old.matching(v.path, is[i].Above, changed))
		}
	}
}

// layers are the rules that a folder adds: those of its base, if it has one, and then its own.
func (f *folder) layers() []gitrepo.Layer {
	own := gitrepo.Layer{Text: f.facts.rules}
	if f.base == nil {
		return []gitrepo.Layer{own}
	}
	return append(slices.Clip(f.base.Layers), own)
}

// matching finds the entries at any depth that patterns match. It reads the listing, and not the tree.
// The folder is at path, and the patterns know it as above: "" or "a/b/".
func (f *folder) matching(path, above string, patterns *ignore.List) suspects {
	type search struct {
		*folder
		prefix  string // as the patterns know it
		matches []string
	}
	found := suspects{}
	for level := []search{{folder: f, prefix: above}}; len(level) > 0; {
		parallel.Each(len(level), func(_, i int) { level[i].matches = level[i].load().namesMatching(level[i].prefix, patterns) })
		var below []search
		for _, s := range level {
			for _, name := range s.matches {
				found.add(workspace.Join(path, s.prefix[len(above):]+name))
			}
			for _, child := range s.children {
				if patterns.MayMatchBelow(s.prefix+child.name, false) {
					below = append(below, search{folder: child, prefix: s.prefix + child.name + "/"})
				}
			}
		}
		level = below
	}
	return found
}

func (f *folder) namesMatching(prefix string, patterns *ignore.List) (names []string) {
	path := []byte(prefix)
	for entries := f.scan(); entries.Left() > 0; {
		e := entries.next()
		// The view spares a string for every name in the tree.
		if path = append(path[:len(prefix)], e.name...); patterns.Match(text.View(path), e.is(isFolder)) == ignore.Matched {
			names = append(names, e.name)
		}
	}
	return names
}

// noteNewIndex takes in how the index of the repository at a folder differs from the one that it had.
// Either may be nil, if it is not known. above is the way to the folder from the repository's top.
func (v *visit) noteNewIndex(was, is *gitrepo.Index, above string) {
	if was == nil || is == nil {
		v.rejudged.indexed = true
		return
	}
	paths, exact := is.Differences(was)
	if !exact {
		v.rejudged.indexed = true
		return
	}
	found := suspects{}
	for path := range paths {
		if below, inside := strings.CutPrefix(path, above); inside {
			found.add(workspace.Join(v.path, below))
		}
	}
	v.rejudged.list(found)
}
