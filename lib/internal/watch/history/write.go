package history

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"ah/lib/internal/bounded"
	"ah/lib/internal/tree/txn"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/store"
	"ah/lib/patch"
	"ah/lib/watch/result"
)

// WriteOptions mark the step of a write.
type WriteOptions struct {
	Label, Session string
	IncludeSecrets bool
	MaxStoreSize   int64
	Files          []patch.FileResult // whose digests need not be worked out again
	Secrets        []string           // paths that hold secrets, though their names do not say so
}

// Write makes a step of a transaction, with no snapshot. It stores the
// content while the transaction waits for the disk.
type Write struct {
	root    *workspace.Root
	step    Step
	folders map[string]uint32 // those that may come or go, with their modes before
	job     func() error      // that stores the content; nil once it has begun, or if nothing changes
	storing sync.WaitGroup
	draft   *draft
	err     error
}

// BeginWrite is called with the root locked, before the changes are committed. Finish must follow.
func BeginWrite(root *workspace.Root, list []txn.Change, o WriteOptions) *Write {
	w := &Write{root: root, folders: map[string]uint32{}, step: Step{
		Kind: result.ApplyStep, Label: o.Label, Session: o.Session, Started: time.Now(),
		Set: &changes.Set{Root: root.Path(), Scope: result.TreeScope, IncludeSecrets: o.IncludeSecrets},
	}}
	cursor := root.Cursor()
	defer cursor.Close()
	list = slices.Clone(list) // the transaction overwrites its own
	for i := range list {
		w.observe(cursor, &list[i])
	}
	if !slices.ContainsFunc(list, func(c txn.Change) bool { return !c.Stays }) {
		return w
	}
	secrets := sync.OnceValue(func() *secrets { return newSecrets(root.Path(), list, o) })
	// The write may take away the only sign that a file is a secret, such as a symlink to it.
	takesAway := func(c txn.Change) bool { return !c.Stays && c.Before != nil && (c.After == nil || c.Before.IsLink()) }
	if slices.ContainsFunc(list, takesAway) {
		secrets()
	}
	w.job = func() error { return w.store(list, secrets(), o) }
	return w
}

// StoreMeanwhile begins to store the content, for when the transaction leaves the processors idle.
func (w *Write) StoreMeanwhile() {
	if job := w.job; job != nil {
		w.job = nil
		w.storing.Go(func() { w.err = bounded.Recover(job) })
	}
}

// observe notes what the transaction is about to destroy.
func (w *Write) observe(cursor *workspace.Cursor, c *txn.Change) {
	// A plan does not read a file that it only deletes or moves. If this fails, the file is not kept.
	if c.Before != nil && c.Before.Content == nil {
		file, _ := cursor.Load(c.Path, c.Before.Info, false)
		c.Before = &workspace.File{Info: c.Before.Info, Content: file.Content}
	}
	if c.Stays || c.Before != nil && c.After != nil {
		return
	}
	for folder, _ := workspace.Split(c.Path + "/"); folder != ""; folder, _ = workspace.Split(folder) {
		if _, seen := w.folders[folder]; !seen {
			w.folders[folder] = cursor.FolderMode(folder)
		}
	}
}

// store puts both sides of each file in the store.
func (w *Write) store(list []txn.Change, secrets *secrets, o WriteOptions) error {
	st, err := store.Open(store.Options{MaxSize: o.MaxStoreSize})
	if err != nil {
		return err
	}
	w.draft = Of(st, w.root.Path()).begin()
	sha256 := map[string]string{}
	for _, f := range o.Files {
		sha256[cmp.Or(f.Resolved, f.Path)] = f.SHA256
	}
	for _, c := range list {
		if c.Stays {
			continue
		}
		change := changes.Change{Path: c.Path}
		if c.Before != nil {
			change.Old = w.keepBefore(c.Before, secrets.before[c.Path])
		}
		if c.After != nil {
			change.New = w.keepAfter(c, change.Old, sha256[c.Path], secrets.after(c))
		}
		for _, v := range []*changes.Version{change.Old, change.New} {
			if v != nil && v.Withheld == result.OmitSecret {
				v.Tracked = secrets.git.Tracks(c.Path)
			}
		}
		w.step.Set.Changes = append(w.step.Set.Changes, change)
	}
	w.draft.writer.Flush()
	return nil
}

func (w *Write) keepBefore(file *workspace.File, s sensitivity) *changes.Version {
	v := &changes.Version{Size: file.Size, Withheld: result.OmitTooLarge}
	if file.Content != nil || file.Size == 0 {
		v = w.keep(file.Content, s)
	}
	v.Mode, v.Perm = file.GitMode(), file.Mode&workspace.PermissionBits
	return v
}

// keepAfter stores a small edit as a delta, which spares copying, hashing and compressing the file again.
func (w *Write) keepAfter(c txn.Change, old *changes.Version, sha256 string, s sensitivity) *changes.Version {
	digest, _ := hex.DecodeString(sha256)
	if hasBase := old != nil && old.Kept; hasBase && !s.unkept && len(digest) > 0 {
		v := &changes.Version{Mode: c.After.Mode, Digest: changes.Digest(digest), Kept: true, Withheld: s.withheld}
		for _, piece := range c.After.Pieces {
			v.Size += int64(len(piece))
		}
		if script, kept := scriptOf(c.Before.Content, c.After.Pieces), w.draft.kept; int64(len(script)) < v.Size/2 {
			kept.deltas[v.Digest] = delta{v.Digest, old.Digest, w.put(script)}
			if _, hasPlace := kept.byDigest[v.Digest]; !hasPlace {
				kept.byDigest[v.Digest] = store.Object{Digest: v.Digest, Size: v.Size}
			}
			return v
		}
	}
	v := w.keep(slices.Concat(c.After.Pieces...), s)
	v.Mode = c.After.Mode
	return v
}

func (w *Write) keep(content []byte, s sensitivity) *changes.Version {
	v := &changes.Version{Size: int64(len(content)), Kept: !s.unkept, Withheld: s.withheld}
	if s.unkept {
		v.Digest = store.Sum(content)
		return v
	}
	object := w.put(content)
	v.Digest, w.draft.kept.byDigest[object.Digest] = object.Digest, object
	return v
}

func (w *Write) put(content []byte) store.Object {
	digest := store.Sum(content)
	return store.Object{Digest: digest, Size: int64(len(content)), Place: w.draft.writer.Put(digest, content)}
}

// Finish records the step if the transaction was committed, and names it.
func (w *Write) Finish(committed bool) (patch.Recorded, error) {
	if committed {
		w.StoreMeanwhile()
	}
	if w.storing.Wait(); w.draft != nil {
		defer w.draft.store.Close()
		defer w.draft.writer.Close()
	}
	if !committed {
		return patch.Recorded{}, nil
	} else if w.err != nil || w.draft == nil {
		return patch.Recorded{}, w.err
	}
	// The umask and the disk have their say in permissions, and in which folders went.
	set, cursor := w.step.Set, w.root.Cursor()
	defer cursor.Close()
	for _, c := range set.Changes {
		if c.New != nil {
			info, _ := cursor.Stat(c.Path)
			c.New.Perm = info.Mode & workspace.PermissionBits
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(w.folders)) {
		if mode := cursor.FolderMode(folder); mode != w.folders[folder] {
			set.Folders = append(set.Folders, changes.Folder{Path: folder, Old: w.folders[folder], New: mode})
		}
	}
	slices.SortFunc(set.Changes, func(a, b changes.Change) int { return strings.Compare(a.Path, b.Path) })
	w.step.Ended = time.Now()
	err := w.draft.commit(&w.step)
	w.draft.store.Tidy()
	return w.step.Recorded(), err
}
