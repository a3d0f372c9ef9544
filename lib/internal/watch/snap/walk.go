package snap

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"ah/lib/internal/parallel"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/monitor"
	"ah/lib/internal/watch/store"
	"ah/lib/watch/result"
)

const (
	// soloEntries is how much one goroutine walks before others are worth starting.
	soloEntries = 256
	// maxWalkers keeps the open descriptors below 64, where Linux stalls to grow their table.
	maxWalkers = 6
)

// walk looks at a tree without reading any file's content. It leaves a new tree
// of folders, and the entries whose content has to be read.
type walk struct {
	header
	patterns
	ctx      context.Context
	tree     *workspace.Root
	git      *gitrepo.Tree
	stateDir string        // root-relative; empty if it lies elsewhere
	writer   *store.Writer // nil unless the result is to be stored
	carry    bool          // what the earlier snapshot watched is observed, whatever the rules now say
	warm     bool          // there is an earlier snapshot
	relist   bool          // the earlier snapshot's listings are not to be relied on
	refuse   bool          // a tree over the limits ends the walk

	session  *monitor.Session // nil without a monitor
	suspects suspects         // nil unless the monitor has narrowed the walk
	device   uint64           // the root's, if it has

	files, bytes, added, examined atomic.Int64

	mutex       sync.Mutex
	wake        sync.Cond
	waiting     []*visit
	busy        int
	visits      []*visit // that are done
	secretLinks []string // symlinks with the name of a secret
}

// visit is one folder's turn.
type visit struct {
	regime
	path      string
	old, now  *folder
	device    uint64
	choice    choice
	shutOut   bool // ignored and untracked, so that not even a repository here counts
	sameNames bool // its stamp vouches for the earlier listing
	narrowed  bool // entries that are no suspects can be passed over
	suspects  map[string]bool
	examined  map[string]bool // if it is narrowed
	edited    bool
	list      []entry // kept only if edited
	stale     []int   // the entries of list to read
	overlaid  bool    // a lease on one of those says nothing of mappings
}

// worker is one goroutine's share of a walk.
type worker struct {
	*walk
	cursor *workspace.Cursor
	known  []entry
	found  []*visit
}

func (w *walk) run(old *folder) *folder {
	top := &visit{old: old, now: &folder{}, regime: regime{sameRules: true, sameIndex: true}}
	w.warm = old != nil
	w.wake.L, w.waiting = &w.mutex, []*visit{top}
	w.work(func() bool { return w.examined.Load() < soloEntries })
	if len(w.waiting) > 0 {
		parallel.Run(parallel.Workers(maxWalkers), func(int) { w.work(func() bool { return true }) })
	}
	return top.now
}

// work takes the newest waiting folder, which is usually next to its last one.
func (w *walk) work(goOn func() bool) {
	k := worker{walk: w, cursor: w.tree.Cursor()}
	defer k.cursor.Close()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for goOn() {
		for len(w.waiting) == 0 && w.busy > 0 {
			w.wake.Wait()
		}
		if len(w.waiting) == 0 {
			return
		}
		v := w.waiting[len(w.waiting)-1]
		w.waiting, w.busy = w.waiting[:len(w.waiting)-1], w.busy+1
		k.visitUnlocked(v)
	}
}

// visitUnlocked lets go of the mutex for one visit. Not even a panic there leaves the others waiting.
func (k *worker) visitUnlocked(v *visit) {
	k.mutex.Unlock()
	defer func() {
		k.mutex.Lock()
		k.visits = append(k.visits, v)
		k.waiting, k.busy = append(k.waiting, k.found...), k.busy-1
		k.wake.Broadcast()
	}()
	k.found = k.found[:0]
	k.visit(v)
	slices.Reverse(k.found)
}

func (w *walk) overLimit() bool {
	return w.files.Load() > int64(w.maxFiles) || w.bytes.Load() > maxContent
}

func (w *walk) noteBlind(skipped result.Skipped) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.blind = append(w.blind, skipped)
}

func (w *walk) noteSecretLink(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.secretLinks = append(w.secretLinks, path)
}

// obstacle is why a folder is not even to be opened.
func (w *walk) obstacle(v *visit) *trouble {
	switch {
	case w.ctx.Err() != nil:
		return pastDeadline()
	case w.refuse && w.overLimit(), v.old == nil && w.added.Load() > int64(w.maxFiles):
		return tooMuch()
	}
	return nil
}

func (k *worker) visit(v *visit) {
	if v.now.trouble = k.obstacle(v); v.now.trouble != nil {
		return
	}
	v.old.load()
	fd, err := k.cursor.Folder(v.path)
	var list []entry
	if err == nil {
		list, err = k.list(v, fd)
	}
	if err != nil {
		// A folder that has just gone is as good as empty.
		if v.now.facts = (facts{}); !workspace.IsAbsent(err) {
			v.now.trouble = unreadable(err)
		}
		return
	}
	if k.scope == result.TreeScope {
		k.readRules(v, fd, list)
		k.narrowVisit(v)
	}
	list = k.examineAll(v, fd, list)
	v.overlaid = len(v.stale) > 0 && fsys.HidesMappings(fd)
	switch {
	case v.edited:
		v.list, k.known = list, nil
	case v.old != nil:
		v.now.entries = v.old.entries
	}
}

// seal encodes the folders that changed, notes the secrets of the whole tree, and gives the finished tree.
func (w *walk) seal(top, old *folder) *folder {
	var buffer []byte
	for _, v := range w.visits {
		if !v.edited {
			continue
		}
		list := slices.DeleteFunc(v.list, func(e entry) bool { return e.is(vanished) })
		if len(list) < len(v.list) {
			v.now.facts.stamp.settled, v.now.facts.awaits = false, w.scope == result.FocusScope
		}
		buffer, v.list = v.now.fill(list, buffer), nil
	}
	top = top.share(old)
	w.secrets = top.tally.secrets
	return top
}
