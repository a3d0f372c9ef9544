package snap

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/secret"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/store"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// The limits of one snapshot.
const (
	DefaultMaxFileSize = 16 << 20
	DefaultMaxFiles    = 500_000
	// maxContent bounds the files that are small enough to keep, taken together.
	maxContent = 2 << 30
)

// Options say what to watch. Zero limits mean the defaults.
type Options struct {
	Root             string
	Scope            result.Scope
	Exclude, Include []string // gitignore patterns, on top of git's rules
	NoIgnore         bool
	// Named are root-relative files, watched whatever the rules say. They need not
	// exist. In focus scope they are all that is watched.
	Named []string
	// Always are patterns that, in tree scope, nothing can exclude.
	Always []string
	// Outputs are root-relative files that ah itself writes to, such as a saved
	// handle. No comparison with this snapshot, on either side, reports them.
	Outputs []string
	// Skipped is what the caller knows it has not seen. Every comparison repeats it.
	Skipped        []result.Skipped
	IncludeSecrets bool
	MaxFileSize    int64
	MaxFiles       int
	// Mentioned are files whose secrets are to be known, whether or not they are watched:
	// root-relative ones, and absolute ones outside the root.
	Mentioned []string
	// KeepFollows promises a call of Changes with Keep on the result. Fresher stat
	// data is then left for that call to store.
	KeepFollows bool
	// Monitor lets the root's monitor narrow the walk, and starts one if there is none.
	Monitor bool
	// Progress is called after each file that is read, by one goroutine at a time.
	Progress func(done, total int)
}

// Take stores the state of a tree. If nothing differs from the last snapshot of
// that root and scope, it renews that one.
func Take(ctx context.Context, st *store.Store, o Options) (*Snapshot, error) {
	tree, err := workspace.Open(cmp.Or(o.Root, "."))
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	h := o.header(tree)
	earlier := &Snapshot{store: st}
	if record := st.Head(h.key()); record != nil {
		if head, err := decode(st, record); err == nil {
			earlier = head
		}
	}
	s, err := take(ctx, tree, h, earlier, &o, true)
	if errors.Is(err, store.ErrDamaged) {
		s, err = take(ctx, tree, h, &Snapshot{store: st}, &o, false)
	}
	if errors.Is(err, store.ErrFull) {
		return nil, problem.Newf(problem.Limit, "raise --max-store-size, or leave folders out with --exclude", "%v", err)
	}
	if err != nil {
		return nil, err
	}
	st.Tidy()
	return s, nil
}

func (o *Options) header(tree *workspace.Root) header {
	h := header{
		root: tree.Path(), scope: cmp.Or(o.Scope, result.TreeScope), skipped: o.Skipped, outputs: o.Outputs, includeSecrets: o.IncludeSecrets, noIgnore: o.NoIgnore,
		maxFileSize: min(cmp.Or(o.MaxFileSize, DefaultMaxFileSize), store.MaxObjectSize), maxFiles: cmp.Or(o.MaxFiles, DefaultMaxFiles),
		named: nameSet{hashes: map[uint64]bool{}, spelled: map[string][]string{}}.with(tree, o.Named),
	}
	if h.scope == result.TreeScope {
		h.exclude, h.include, h.always = o.Exclude, o.Include, o.Always
	}
	return h
}

func take(ctx context.Context, tree *workspace.Root, h header, earlier *Snapshot, o *Options, borrow bool) (*Snapshot, error) {
	w, err := newWalk(ctx, tree, h, earlier.store)
	if err != nil {
		return nil, err
	}
	w.writer, w.refuse, w.relist = earlier.store.Begin(earlier.record), true, h.scope == result.FocusScope
	// Carried for one more snapshot, a newly ignored file can still be compared.
	// A snapshot that is taken for Changes is only ever the earlier side.
	w.carry = h.scope == result.TreeScope && !o.KeepFollows && h.samePatterns(&earlier.header)
	defer w.writer.Close()
	if o.Monitor {
		w.narrow(earlier)
		defer w.session.Close()
	}
	top := w.run(earlier.top)
	if w.overLimit() {
		return nil, w.limitProblem()
	}
	(&reader{walk: w, progress: o.Progress, borrow: borrow}).readAll(top, earlier)
	w.fingerprints = w.fingerprints.With(secret.FingerprintsAmong(w.git, w.root, o.Mentioned))
	top = w.seal(top, earlier.top)
	if err := cmp.Or(ctx.Err(), earlier.loader.failure()); err != nil {
		return nil, err
	}
	s := &Snapshot{header: w.header, store: earlier.store, loader: earlier.loader, top: top}
	if err := s.save(w.writer, earlier, o.KeepFollows); err != nil {
		return nil, err
	}
	if w.suspects != nil && o.KeepFollows {
		s.store.Hold(s.record) // most folders are unread, and a command may delete the store
	}
	w.tellVisited(s)
	return s, nil
}

func newWalk(ctx context.Context, tree *workspace.Root, h header, st *store.Store) (*walk, error) {
	h.blind, h.secrets, h.extends = nil, nil, ""
	w := &walk{header: h, patterns: h.patterns(), ctx: ctx, tree: tree, git: gitrepo.NewTree(h.root)}
	w.head = w.git.Repo().Head()
	stateDir, err := filepath.EvalSymlinks(st.StateDir())
	if err != nil {
		stateDir = st.StateDir() // the command may have deleted it
	}
	if relative, inside := tree.Relative(stateDir); inside && relative == "" {
		return nil, problem.Newf(problem.Usage, "set AH_STATE_DIR to a folder of its own", "the root is ah's own state folder")
	} else if inside {
		w.stateDir = relative
	}
	return w, nil
}

func (w *walk) limitProblem() error {
	const hint = "choose a smaller --root, leave folders out with --exclude, or use --scope focus"
	if w.files.Load() > int64(w.maxFiles) {
		return problem.Newf(problem.Limit, hint, "%s holds more than %s (--max-files)", w.root, text.Count(w.maxFiles, "file"))
	}
	return problem.Newf(problem.Limit, hint, "%s holds more than %s of content", w.root, text.Size(maxContent))
}
