package snap

import (
	"cmp"
	"slices"
	"strings"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/secret"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/watch/result"
)

type differ struct {
	before, after *Snapshot
	patterns      patterns // the earlier snapshot's
	git           *gitrepo.Tree
	content       *content
	set           *changes.Set
}

// side is what one snapshot knows of a folder.
type side struct {
	*folder      // nil if it was not entered
	unseen  bool // it, or a folder above, existed and was not entered
}

// pair is one folder in both snapshots, with the earlier one's rules there.
type pair struct {
	path     string
	old, now side
	rules    *gitrepo.Rules
	ignored  bool
	choice   choice
}

// diff compares two snapshots. git is that of the walk, if after is the working tree, and else nil.
func diff(before, after *Snapshot, found *content, git *gitrepo.Tree) *changes.Set {
	set := &changes.Set{
		Root: before.root, Scope: before.scope, Watched: int(before.top.tally.files), Before: before.record.ID, Content: found,
		Skipped: slices.Concat(before.skipped, before.blind, after.skipped, after.blind), IncludeSecrets: before.includeSecrets || after.includeSecrets,
		Head: headMove(before.head, after.head), Secrets: before.fingerprints.With(after.fingerprints), Git: git,
	}
	if git == nil {
		set.Git = gitrepo.NewTree(before.root)
	} else if after.scope == result.TreeScope {
		set.Listed = secret.Listings{}
	}
	if after.scope == result.FocusScope {
		set.Scope = result.FocusScope
	}
	d := differ{before: before, after: after, patterns: before.patterns(), git: set.Git, content: found, set: set}
	d.folders(pair{old: side{folder: before.top}, now: side{folder: after.top}})
	for _, list := range [][]changes.Change{set.Changes, set.Chmods} {
		slices.SortFunc(list, func(a, b changes.Change) int { return strings.Compare(a.Path, b.Path) })
	}
	slices.SortFunc(set.Skipped, func(a, b result.Skipped) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Detail, b.Detail))
	})
	set.Skipped = slices.Compact(set.Skipped)
	return set
}

func (d *differ) skip(path string, t *trouble) { d.set.Skipped = append(d.set.Skipped, t.at(path)) }

func troubleOf(folders ...*folder) *trouble {
	for _, f := range folders {
		if f != nil && f.trouble != nil {
			return f.trouble
		}
	}
	return nil
}

// same reports whether a folder and all below it can be passed over.
func same(old, now *folder) bool {
	if old == nil || now == nil || old.tally.troubles > 0 {
		return false
	}
	return old == now || old.hasNode() && old.node == now.node
}

func (d *differ) folders(p pair) {
	if same(p.old.folder, p.now.folder) {
		return
	}
	old, now := p.old.load(), p.now.load()
	if t := troubleOf(now, old); t != nil {
		d.skip(p.path, t)
		return
	}
	if d.noteFolder(&p); now != nil && d.set.Listed != nil {
		d.set.Listed[prefixOf(p.path)] = now.scan().fileNames
	}
	if old != nil {
		if old.base != nil {
			p.rules = gitrepo.Start(old.base, prefixOf(p.path))
		}
		p.rules, p.ignored = p.rules.With(prefixOf(p.path), old.facts.rules), old.facts.ignored
	}
	olds, nows := old.scan(), now.scan()
	for was, is := olds.next(), nows.next(); was != nil || is != nil; {
		switch {
		case is == nil || was != nil && was.name < is.name:
			d.entries(&p, was, nil)
			was = olds.next()
		case was == nil || is.name < was.name:
			d.entries(&p, nil, is)
			is = nows.next()
		default:
			d.entries(&p, was, is)
			was, is = olds.next(), nows.next()
		}
	}
}

// noteFolder notes a change to the folder itself, if both snapshots could tell.
func (d *differ) noteFolder(p *pair) {
	was, wasKnown := p.old.mode(d.before, p.path)
	is, isKnown := p.now.mode(d.after, p.path)
	if wasKnown && isKnown && was != is {
		d.set.Folders = append(d.set.Folders, changes.Folder{Path: p.path, Old: was, New: is})
	}
}

// mode is 0 for a folder that did not exist.
func (s side) mode(of *Snapshot, path string) (mode uint32, known bool) {
	if s.folder != nil {
		return s.facts.mode, true
	}
	return 0, !s.unseen && (of.scope == result.TreeScope || of.named.leadsThrough(path))
}

// entries compares one name, which may be a file on one side and a folder on the other.
func (d *differ) entries(p *pair, was, is *entry) {
	name := cmp.Or(was, is).name
	if is == nil {
		d.noteLost(p, was)
	}
	if was.is(isFolder) || is.is(isFolder) {
		inner := pair{path: workspace.Join(p.path, name), old: p.old.enter(was), now: p.now.enter(is), rules: p.rules}
		if was.is(carried) {
			inner.old = side{unseen: true}
		}
		if inner.old.folder != nil || inner.now.folder != nil {
			inner.choice = d.patterns.choose(p.choice, inner.path, true)
			inner.ignored = inner.old.folder == nil && (p.ignored || p.rules.Ignores(inner.path, true))
			if d.folders(inner); troubleOf(inner.old.folder, inner.now.folder) != nil {
				return
			}
		}
		was, is = onlyFile(was), onlyFile(is)
	}
	if was.is(watched) || is.is(watched) {
		d.files(p, name, was, is)
	}
}

// noteLost notes a name that went, if no more than the name was known and nobody excluded it.
func (d *differ) noteLost(p *pair, was *entry) {
	wasEntered := was.is(isFolder) && !was.is(carried) && p.old.child(was.name) != nil
	isSeen := wasEntered || was.is(watched|special)
	if isSeen || p.now.unseen || d.set.Scope != result.TreeScope {
		return
	}
	if path := workspace.Join(p.path, was.name); d.patterns.choose(p.choice, path, was.is(isFolder)) != excluded {
		d.set.Lost = append(d.set.Lost, changes.Lost{Path: path})
	}
}

func (s side) enter(e *entry) side {
	if !e.is(isFolder) {
		return side{unseen: s.unseen}
	}
	child := s.child(e.name)
	return side{child, child == nil}
}

func onlyFile(e *entry) *entry {
	if e.is(isFolder) {
		return nil
	}
	return e
}

func (d *differ) files(p *pair, name string, was, is *entry) {
	unchanged := sameFile(was, is)
	if unchanged && was.is(tracked) == is.is(tracked) || p.cameWithItsFolder(name, was, is) {
		return
	}
	path := workspace.Join(p.path, name)
	if slices.Contains(d.before.outputs, path) || slices.Contains(d.after.outputs, path) {
		return
	}
	// A special file that has taken a file's place, or given it up, is no file.
	was, is = unlessSpecial(was), unlessSpecial(is)
	switch {
	case d.isNewlyTracked(p, path, was, is):
		d.change(path, nil, is)
		c := &d.set.Changes[len(d.set.Changes)-1]
		c.MovedIn, c.New.Withheld = was != nil, cmp.Or(c.New.Withheld, result.OmitIgnored)
	case unchanged, !was.is(watched) && !d.isNew(p, path, was, is):
	case is != nil && is.trouble != nil:
		d.skip(path, is.trouble)
	case was != nil && was.trouble != nil:
		d.skip(path, was.trouble)
	case !is.is(observed) && !d.isGone(p, path, is):
		d.skip(path, &trouble{result.SkipUnwatched, "the later snapshot did not watch it"})
	case onlyStampsDiffer(was, is):
		d.skip(path, &trouble{result.SkipLimit, "it was touched, and is too large to compare"})
	default:
		d.change(path, was, is)
	}
}

func sameFile(was, is *entry) bool {
	bothSeen := was.is(observed) && is.is(observed) && was.trouble == nil
	return bothSeen && was.mode == is.mode && was.object.Digest == is.object.Digest
}

// onlyStampsDiffer reports a file that is too large to hash, and was touched without a change of size.
func onlyStampsDiffer(was, is *entry) bool {
	if was == nil || is == nil || was.object.Size != is.object.Size {
		return false
	}
	return (was.flags|is.flags)&unhashed != 0 && was.object.Digest != is.object.Digest
}

// isGone reports a path that the later snapshot lacks, and would have listed.
func (d *differ) isGone(p *pair, path string, is *entry) bool {
	lookedThere := !p.now.unseen || d.after.named.has(path)
	return is == nil && lookedThere && d.after.covers(path)
}

func unlessSpecial(e *entry) *entry {
	if e.is(special) {
		return nil
	}
	return e
}

// covers reports whether a path that is missing from a listing did not exist.
func (h *header) covers(path string) bool { return h.scope == result.TreeScope || h.named.has(path) }

// isNew decides on a watched file that the earlier snapshot did not watch. It
// is new only if it would have been watched then, and was not there.
func (d *differ) isNew(p *pair, path string, was, is *entry) bool {
	if was != nil || !is.is(watched) {
		return false
	}
	if d.before.named.has(path) {
		return true
	}
	unknown := &trouble{result.SkipUnwatched, "the earlier snapshot did not watch it"}
	if !d.before.covers(path) {
		d.skip(path, unknown)
		return false
	}
	if !d.patterns.choose(p.choice, path, false).watches(is.is(tracked) || !p.ignored && !p.rules.Ignores(path, false)) {
		return false
	}
	if p.old.unseen && is.stamp.changed > d.before.record.Renewed.UnixNano() {
		d.skip(path, unknown)
	}
	return !p.old.unseen
}

func (d *differ) change(path string, was, is *entry) {
	c := changes.Change{Path: path, Old: d.version(path, was, d.before), New: d.version(path, is, d.after)}
	wasIgnored := was != nil && d.isIgnored(path, was)
	c.Ignored = (was == nil || wasIgnored) && (is == nil || d.isIgnored(path, is))
	if v := cmp.Or(c.Old, c.New); wasIgnored || c.Ignored {
		v.Withheld = cmp.Or(v.Withheld, result.OmitIgnored)
	}
	if c.SameContent() && c.Old.Mode == c.New.Mode {
		d.set.Chmods = append(d.set.Chmods, c)
	} else {
		d.set.Changes = append(d.set.Changes, c)
	}
	if was == nil {
		d.set.Watched++
	}
}

func (d *differ) version(path string, e *entry, of *Snapshot) *changes.Version {
	if e == nil {
		return nil
	}
	v := &changes.Version{
		Mode: workspace.Info{Mode: e.mode}.GitMode(), Perm: e.mode & workspace.PermissionBits,
		Size: e.object.Size, Inode: e.stamp.inode, Digest: e.object.Digest, Kept: e.is(kept),
	}
	switch {
	case e.isLink():
	case d.isSecret(path, e):
		v.Withheld, v.Tracked = result.OmitSecret, e.is(tracked)
	case v.Size > of.maxFileSize:
		v.Withheld = result.OmitTooLarge
	}
	if v.Kept {
		d.content.offer(e.object)
	}
	return v
}
