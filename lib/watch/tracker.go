package watch

import (
	"context"
	"slices"
	"sync"

	"ah/lib/internal/text"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/focus"
	"ah/lib/internal/watch/snap"
	"ah/lib/internal/watch/store"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// maxMentioned is how many of the files that a command names are searched for secrets.
const maxMentioned = 256

// tracker chooses the files to watch, takes their snapshot, and compares it
// with the tree as a command left it.
//
// Invariant: a limit that narrows the view is recorded in the snapshot, so
// every later report on it is incomplete. Limit: focus scope is narrow by
// choice, and that alone is not recorded as a gap.
type tracker struct {
	Options
	always      []string // patterns to watch, whatever the scope and the ignore rules
	mayFallBack bool     // to focus scope, if the tree is over the limit
	gated       bool     // a gate will judge the changes
	willCompare bool     // compare will be called

	before   *snap.Snapshot
	seen     snap.Listing // the tree as compare found it
	fallback string       // why focus scope stands in for the tree

	store     *store.Store
	taking    snap.Options
	list      focus.WatchList
	names     *focus.Names
	outside   outsidePaths
	comparing sync.Mutex // held by a comparison, which may outlive its deadline
}

// start takes the snapshot. It is safe from the store's clean-up until close.
func (t *tracker) start(ctx context.Context, command Command) (err error) {
	if t.store, err = store.Open(store.Options{MaxSize: t.MaxStoreSize}); err != nil {
		return err
	}
	t.names = focus.Read(t.Root, focus.Command(command))
	t.outside = lookOutside(t.names.Outside)
	t.list = focus.WatchList{Root: t.Root, Session: t.Session, Limit: t.Focus.MaxTracked}
	t.taking = snap.Options{
		Root: t.Root, Scope: t.Scope, Exclude: t.Exclude, Include: t.Include, NoIgnore: t.NoIgnore, IncludeSecrets: t.IncludeSecrets,
		MaxFileSize: t.MaxFileSize, MaxFiles: t.MaxFiles, KeepFollows: t.willCompare, Monitor: t.Monitor, Progress: t.Progress,
	}
	t.taking.Mentioned = slices.Concat(t.names.Files[:min(len(t.names.Files), maxMentioned)], t.names.Outside)
	for _, path := range t.Outputs {
		if relative, inside := focus.Relative(t.Root, path); inside {
			t.taking.Outputs = append(t.taking.Outputs, relative)
		}
	}
	if t.Progress != nil {
		defer t.Progress(0, 0)
	}
	if t.Scope == result.TreeScope {
		err = t.takeTree(ctx)
		if err == nil || !t.mayFallBack || problem.Of(err)[0].Code != problem.Limit {
			return err
		}
		t.fallback = "fell back to focus scope: " + err.Error()
		t.cut("the tree is over the limit, so only the files in focus were watched")
	}
	return t.takeFocus(ctx)
}

// close releases the store, once no comparison uses it.
func (t *tracker) close() {
	switch {
	case t.store == nil:
	case t.comparing.TryLock():
		t.store.Close()
	default:
		go func() {
			t.comparing.Lock()
			t.store.Close()
		}()
	}
}

func (t *tracker) takeTree(ctx context.Context) (err error) {
	t.taking.Named, t.taking.Always = t.taking.Watchable(t.names.All()), t.always
	t.before, err = snap.Take(ctx, t.store, t.taking)
	return err
}

func (t *tracker) takeFocus(ctx context.Context) error {
	named := t.taking.Watchable(t.names.Files)
	listed, err := t.list.Add(named)
	if err != nil {
		return err
	}
	listed = t.taking.Watchable(listed)
	if len(named)+len(listed) == 0 {
		listed = t.scan()
		if _, err := t.list.Add(listed); err != nil {
			return err
		}
	}
	if t.names.Cut {
		t.cut("the command names more than can be looked up")
	}
	always, err := focus.Matching(t.Root, t.always)
	if err != nil {
		return err
	}
	t.taking.Scope, t.taking.MaxFiles = result.FocusScope, snap.DefaultMaxFiles
	t.taking.Named = slices.Concat(named, t.taking.Watchable(slices.Concat(t.names.Passing, listed)), always)
	t.before, err = snap.Take(ctx, t.store, t.taking)
	return err
}

func (t *tracker) scan() []string {
	files, cut := focus.Scan(t.Root, focus.Filters{
		IgnoreDirs: t.Focus.IgnoreDirs, Extensions: t.Focus.Extensions, MaxDirEntries: t.Focus.MaxDirEntries, MaxFiles: t.Focus.MaxFiles,
		Exclude: t.Exclude, Include: t.Include, NoIgnore: t.NoIgnore,
	})
	if cut {
		t.cut("the scan stopped at " + text.Count(len(files), "file") + " (--scan-max-files)")
	}
	return files
}

func (t *tracker) cut(detail string) {
	t.taking.Skipped = append(t.taking.Skipped, result.Skipped{Path: ".", Reason: result.SkipLimit, Detail: detail})
}

// compare finds the changes since the snapshot, and stores the tree as the later one.
func (t *tracker) compare(ctx context.Context) (*changes.Set, error) {
	extra, err := t.matchedOnlyNow()
	if err != nil {
		return nil, err
	}
	set, err := t.before.Changes(ctx, snap.CompareOptions{Keep: true, Extra: extra, Gone: t.outside.gone(), Monitor: t.Monitor, Seen: &t.seen})
	if err != nil {
		return nil, err
	}
	set.Note = text.JoinNotes(t.fallback, set.Note, t.outside.note(t.Root, t.gated))
	if set.Scope == result.FocusScope {
		t.listCreated(set)
	}
	return set, nil
}

// listCreated puts new files on the watch list.
func (t *tracker) listCreated(set *changes.Set) {
	var created []string
	for _, c := range set.Changes {
		if c.Old == nil {
			created = append(created, c.Path)
		}
	}
	if created != nil {
		_, _ = t.list.Add(created) // this report is right without it
	}
}

// matchedOnlyNow lists the files that globs and patterns match, and did not before.
func (t *tracker) matchedOnlyNow() (files []string, err error) {
	if t.taking.Scope == result.FocusScope {
		files, err = focus.Matching(t.Root, t.always)
	}
	files = append(files, t.taking.Watchable(t.names.NewMatches())...)
	if len(files) == 0 {
		return nil, err
	}
	known := make(map[string]bool, len(t.taking.Named))
	for _, name := range t.taking.Named {
		known[name] = true
	}
	return slices.DeleteFunc(files, func(name string) bool { return known[name] }), err
}
