package watch

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/history"
	"ah/lib/internal/watch/snap"
	"ah/lib/internal/watch/store"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// ChangesOptions are the options of [Changes] and [Compare].
type ChangesOptions struct {
	// Before is the id of the earlier snapshot.
	Before string
	// After is the id of the later one. Without it, that is the tree as it stands.
	After string
	// Step, in place of both, is a step of the history, or [LastStep].
	Step int
	// Root, if set, is the folder that the snapshot must be of. For a Step it is as in [LogOptions].
	Root string
	// Paths, if any, are gitignore patterns for the only files to report. One
	// with a slash is anchored at the root.
	Paths []string
	// Keep stores the tree as the later snapshot, in a store of MaxStoreSize.
	Keep         bool
	MaxStoreSize int64
	// Monitor is as in [Options].
	Monitor bool
	// Outputs are files that the caller has just made for the report, and which
	// are left out while empty. Each path is absolute and free of symlinks.
	Outputs []string
	// Unwatched are files that the caller knows to have been written, and that the snapshot may
	// not watch. Those that are not among the changes are reported as skipped.
	Unwatched []result.Skipped
	// Budget bounds the report of Changes. Nil means [DefaultBudget].
	Budget *Budget
}

// Changes reports what changed since a snapshot. What it cannot see, or ctx
// leaves no time for, is in the report's Skipped.
func Changes(ctx context.Context, o ChangesOptions) (*result.Changes, error) {
	c, err := Compare(ctx, o)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return c.Report(ctx, o.Budget)
}

// Comparison is every difference between two states of a tree, from which any
// number of reports and patches can be made.
type Comparison struct {
	set   *changes.Set
	store *store.Store // nil if another holds it open

	from, until time.Time // when the two states were seen
}

// Compare is [Changes] for a caller that wants a patch, or several forms of the
// report. Close the result.
func Compare(ctx context.Context, o ChangesOptions) (c *Comparison, err error) {
	if o.Step != 0 {
		c, err = o.openStep()
	} else {
		c, err = o.openSnapshots(ctx)
	}
	if err != nil {
		return nil, err
	}
	wanted, err := selection(c.set.Root, o.Paths)
	if err != nil {
		c.Close()
		return nil, err
	}
	c.set = c.set.Only(wanted)
	return c, nil
}

func (o *ChangesOptions) openSnapshots(ctx context.Context) (*Comparison, error) {
	st, err := store.Open(store.Options{MaxSize: o.MaxStoreSize, Holding: o.Before})
	if err != nil {
		return nil, err
	}
	c := &Comparison{store: st}
	if err := o.compare(ctx, c); err != nil {
		st.Close()
		return nil, err
	}
	return c, nil
}

func (o *ChangesOptions) compare(ctx context.Context, c *Comparison) error {
	before, err := loadOf(c.store, o.Before, o.Root)
	if err != nil {
		return err
	}
	c.from, c.until = before.Taken(), time.Now()
	if o.After == "" {
		c.set, err = before.Changes(ctx, snap.CompareOptions{Keep: o.Keep, Outdated: true, Monitor: o.Monitor})
	} else if after, loadErr := snap.Load(c.store, o.After); loadErr != nil {
		return loadErr
	} else if c.set, err = before.Compare(after); err == nil {
		recallMovedIn(history.Of(c.store, c.set.Root), c.set)
	}
	if err != nil {
		return err
	}
	for _, gap := range o.Unwatched {
		if !slices.ContainsFunc(c.set.Changes, func(change changes.Change) bool { return change.Path == gap.Path }) {
			c.set.Skipped = append(c.set.Skipped, gap)
		}
	}
	if !o.Keep {
		c.set.Before, c.set.After = "", "" // the caller has just named them
	}
	c.set.Changes = slices.DeleteFunc(c.set.Changes, func(change changes.Change) bool {
		return change.Old == nil && change.New.Size == 0 && slices.Contains(o.Outputs, filepath.Join(c.set.Root, change.Path))
	})
	return nil
}

// loadOf loads a snapshot, which must be of the root if that is given.
func loadOf(st *store.Store, id, root string) (*snap.Snapshot, error) {
	s, err := snap.Load(st, id)
	if err != nil {
		return nil, err
	}
	if taken := s.Handle().Root; root != "" && !fsys.Same(root, taken) {
		return nil, problem.Newf(problem.Usage, "a snapshot knows its root, so leave --root out", "the snapshot is of %s, not of %s", taken, root)
	}
	return s, nil
}

// Close lets the store clean up the snapshots that the comparison reads.
func (c *Comparison) Close() {
	if c.store != nil {
		c.store.Close()
	}
}

// Len is the number of changed paths. Each end of a rename counts.
func (c *Comparison) Len() int { return len(c.set.Changes) }

// AddNote adds to what later reports say about the view. An empty note adds nothing.
func (c *Comparison) AddNote(note string) {
	c.set.Note = text.JoinNotes(c.set.Note, note)
}
