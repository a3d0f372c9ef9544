package snap

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/store"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// CompareOptions adjust a comparison with the working tree.
type CompareOptions struct {
	// Keep stores the working tree as the later snapshot. If that cannot be
	// done, the changes still stand, and the set's After is empty.
	Keep bool
	// Extra are more root-relative files to watch, known not to have existed.
	Extra []string
	// Outdated says that others may have been taken since the snapshot. The latest
	// is then asked too which content is a secret's, as that may have been renamed.
	Outdated bool
	// Gone is what has gone from outside the root meanwhile. The comparison adds to it.
	Gone changes.Gone
	// Monitor is as in Options.
	Monitor bool
	// Seen, if set, is given the working tree as it was found.
	Seen *Listing
}

// Changes compares the snapshot with its working tree. What ctx leaves no time
// for is skipped.
func (s *Snapshot) Changes(ctx context.Context, o CompareOptions) (*changes.Set, error) {
	set, lost, err := s.changes(ctx, o, true)
	if lost {
		if again, _, err := s.changes(ctx, o, false); err == nil && again.After != "" {
			return again, nil
		}
	}
	return set, err
}

// changes also reports whether stored data that the later snapshot needed went meanwhile.
func (s *Snapshot) changes(ctx context.Context, o CompareOptions, borrow bool) (set *changes.Set, lost bool, err error) {
	before, found := *s, newContent(s)
	tree, err := workspace.Reopen(s.root)
	if err != nil {
		after := &Snapshot{header: s.header, top: &folder{trouble: unreadable(err)}}
		return diff(s, after, found, nil), false, s.damage()
	}
	defer tree.Close()
	before.named = s.named.with(tree, o.Extra)
	w, err := newWalk(ctx, tree, before.header, s.store)
	if err != nil {
		return nil, false, err
	}
	w.carry, w.relist = true, s.scope == result.FocusScope && len(o.Extra) > 0
	if len(o.Extra) > 0 {
		w.extends = s.record.ID
	}
	if o.Keep {
		w.writer = s.store.Begin(s.record)
		defer w.writer.Close()
	}
	if o.Monitor {
		w.narrow(s)
		defer w.session.Close()
	}
	top := w.run(s.top)
	r := &reader{walk: w, content: found, borrow: borrow}
	if o.Outdated {
		r.newerSecrets = s.latestSecrets()
	}
	r.readAll(top, s)
	top = w.seal(top, s.top)
	after := &Snapshot{header: w.header, store: s.store, loader: s.loader, top: top}
	set = diff(&before, after, found, w.git)
	markMovedIn(set, s.record.Renewed, o.Gone)
	if err := s.damage(); err != nil {
		return nil, false, err
	}
	if o.Seen != nil {
		*o.Seen = after.Top()
	}
	switch {
	case cutShort(set):
	case o.Keep:
		if err = after.keep(w.writer, s, set); err == nil {
			w.tellVisited(after)
		}
	case w.suspects == nil && s.stored.hasNode():
		w.tellAll(s)
	}
	return set, errors.Is(err, store.ErrDamaged) && len(set.Changes) > 0, nil
}

func (s *Snapshot) latestSecrets() []changes.Digest {
	id := s.store.HeadID(s.key())
	if id == s.record.ID {
		return nil
	}
	encoded, _ := s.store.ReadNote(id) // a damaged one knows none
	latest, _ := decodeHeader(encoded)
	return latest.secrets
}

// keep stores the later snapshot of a comparison, and says in the set what came of that.
func (s *Snapshot) keep(w *store.Writer, earlier *Snapshot, set *changes.Set) error {
	defer s.store.Tidy()
	err := s.save(w, earlier, false)
	switch {
	case len(set.Changes) == 0:
	case err != nil:
		set.Note = "the later state was not stored: " + err.Error()
	default:
		set.After = s.record.ID
	}
	return err
}

func cutShort(set *changes.Set) bool {
	return slices.ContainsFunc(set.Skipped, func(s result.Skipped) bool {
		return s.Reason == result.SkipDeadline || s.Detail == tooMuch().detail
	})
}

// Compare finds what changed between the snapshot and another of the same root.
func (s *Snapshot) Compare(after *Snapshot) (*changes.Set, error) {
	if s.root != after.root {
		return nil, problem.Newf(problem.Usage, "compare two snapshots of one root", "the snapshots are of different roots: %s and %s", s.root, after.root)
	}
	set := diff(s.extendedBy(after), after.extendedBy(s), newContent(s), nil)
	markMovedIn(set, s.record.Renewed, changes.Gone{})
	set.After = after.record.ID
	return set, cmp.Or(s.damage(), after.damage())
}

// extendedBy adds the extra names of the comparison that stored other, if that was with s.
func (s *Snapshot) extendedBy(other *Snapshot) *Snapshot {
	extended := *s
	if other.extends == s.record.ID {
		extended.named = other.named
	}
	return &extended
}
