package snap

import (
	"slices"
	"strings"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/store"
	"ah/lib/internal/watch/store/codec"
)

// folder is one walked folder. One that is unchanged, with all below it, passes
// from snapshot to snapshot as it is.
type folder struct {
	name   string
	tally  tally
	node   store.Object // zero until it is stored
	loader *loader      // set until load has filled in the fields below

	facts    facts
	base     *gitrepo.Base // set where the rules start afresh: the root and nested repositories
	trouble  *trouble
	entries  string         // encoded, and sorted by name
	chunks   []store.Object // where the entries are stored, if not in the node
	children []*folder      // the folders that were entered, sorted by name
}

// facts are what tells whether a folder's names, and their judgement, still hold.
type facts struct {
	mode       uint32
	stamp      stamp
	ignored    bool
	rules      string // its ignore file
	rulesStamp stamp
	indexStamp stamp  // of the repository that starts here
	indexSum   uint64 // of the paths that it tracks; 0 if that was not needed
	awaits     bool   // in focus scope, a watched name may be missing from it
}

// tally sums up a folder and all below it, so that most folders need no loading.
type tally struct {
	files, bytes int64 // that are watched, and that are kept of them
	troubles     int64
	indexed      int64            // entries with such a flag
	secrets      []changes.Digest // sorted
}

func (f *folder) hasNode() bool { return f != nil && f.node.Size > 0 }

// child finds a subfolder, which may not be loaded yet.
func (f *folder) child(name string) *folder {
	if f == nil {
		return nil
	}
	at, found := slices.BinarySearchFunc(f.children, name, func(c *folder, name string) int { return strings.Compare(c.name, name) })
	if !found {
		return nil
	}
	return f.children[at]
}

// scanner decodes a folder's entries one at a time.
type scanner struct {
	codec.Reader
	entry entry
}

// scan starts at the first entry. A nil folder has none.
func (f *folder) scan() scanner {
	if f == nil {
		return scanner{}
	}
	return scanner{Reader: codec.NewReader(f.entries)}
}

// next gives an entry that lasts until the next call, or nil at the end.
func (s *scanner) next() *entry {
	if s.Left() == 0 {
		return nil
	}
	s.entry.read(&s.Reader)
	return &s.entry
}

// fileNames yields the names that are left, but for those of folders. The scanner stays where it is.
func (s scanner) fileNames(yield func(string) bool) {
	for e := s.next(); e != nil; e = s.next() {
		if !e.is(isFolder) && !yield(e.name) {
			return
		}
	}
}

// Nearly all observed entries encode to a size between these.
const smallEntry, largeEntry = 64, 112

// decode gives the entries, using list as space.
func (f *folder) decode(list []entry) []entry {
	s := f.scan()
	for list = slices.Grow(list[:0], s.Left()/smallEntry); s.Left() > 0; {
		list = append(list, *s.next())
	}
	return list
}

// fill sets the entries, using buffer as space.
func (f *folder) fill(list []entry, buffer []byte) []byte {
	buffer = slices.Grow(buffer[:0], len(list)*largeEntry)
	for i := range list {
		buffer = list[i].append(buffer)
	}
	f.entries = string(buffer)
	return buffer
}

// count works out the tally from the entries and the children's tallies.
func (f *folder) count() {
	var sum tally
	if f.trouble != nil {
		sum.troubles++
	}
	for entries := f.scan(); entries.Left() > 0; {
		sum.addEntry(entries.next())
	}
	for _, child := range f.children {
		sum.add(&child.tally)
	}
	slices.SortFunc(sum.secrets, compareDigests)
	sum.secrets = slices.Compact(sum.secrets)
	f.tally = sum
}

func (t *tally) add(other *tally) {
	t.files += other.files
	t.bytes += other.bytes
	t.troubles += other.troubles
	t.indexed += other.indexed
	t.secrets = append(t.secrets, other.secrets...)
}

func (t *tally) addEntry(e *entry) {
	if e.is(watched) {
		t.files++
	}
	if e.is(watched) && e.is(kept) {
		t.bytes += e.object.Size
	}
	if e.trouble != nil {
		t.troubles++
	}
	if e.is(indexed) {
		t.indexed++
	}
	if e.taints() {
		t.secrets = append(t.secrets, e.object.Digest)
	}
}

// share completes a walk's result: it gives old if nothing differs from that, and
// else f, with its tally and with old's subfolders in place of those that are equal.
func (f *folder) share(old *folder) *folder {
	if f == old {
		return f
	}
	old.load()
	for i, child := range f.children {
		f.children[i] = child.share(old.child(child.name))
	}
	if old != nil && f.sameItself(old) && slices.Equal(f.children, old.children) {
		return old
	}
	f.count()
	return f
}

// sameItself leaves the subfolders out.
func (f *folder) sameItself(other *folder) bool {
	return f.facts == other.facts && f.entries == other.entries && f.sameSetting(other)
}

func (f *folder) sameSetting(other *folder) bool {
	return f.base.Equal(other.base) && f.trouble.equal(other.trouble)
}

// each loads and visits the folder and all below it, parents first.
func (f *folder) each(visit func(path string, f *folder)) { f.eachUnshared("", nil, visit) }

// eachUnshared is each without the folders that other, which may be nil, has too.
func (f *folder) eachUnshared(path string, other *folder, visit func(path string, f *folder)) {
	if f == other {
		return
	}
	visit(path, f.load())
	for _, child := range f.children {
		child.eachUnshared(workspace.Join(path, child.name), other.load().child(child.name), visit)
	}
}

// likeness is how close two trees of folders are.
type likeness uint8

const (
	different likeness = iota
	restamped          // they differ only in their stat cache
	identical
)

func (f *folder) likeness(other *folder) likeness {
	if f == other {
		return identical
	}
	f, other = f.load(), other.load()
	sameShape := f.name == other.name && len(f.children) == len(other.children)
	if !sameShape || !f.sameSetting(other) || f.facts.unstamped() != other.facts.unstamped() {
		return different
	}
	result := identical
	if !f.sameItself(other) {
		if !sameUnstamped(f.scan(), other.scan()) {
			return different
		}
		result = restamped
	}
	for i := 0; i < len(f.children) && result != different; i++ {
		result = min(result, f.children[i].likeness(other.children[i]))
	}
	return result
}

func (f facts) unstamped() facts {
	f.stamp, f.rulesStamp, f.indexStamp, f.indexSum = stamp{}, stamp{}, stamp{}, 0
	return f
}

func sameUnstamped(these, those scanner) bool {
	for {
		a, b := these.next(), those.next()
		if a == nil || b == nil {
			return a == b
		}
		if a.unstamped() != b.unstamped() || !a.trouble.equal(b.trouble) {
			return false
		}
	}
}
