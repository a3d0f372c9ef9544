package watch

import (
	"cmp"
	"context"
	"time"

	"ah/lib/internal/bounded"
	"ah/lib/internal/edit/guard"
	"ah/lib/internal/tree/txn"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/history"
	"ah/lib/internal/watch/restore"
	"ah/lib/internal/watch/snap"
	"ah/lib/internal/watch/store"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// RestoreOptions are the options of [Restore]. Give one of Step and To.
type RestoreOptions struct {
	// Root is as in [LogOptions]. With To, it is the folder that the snapshot must be of.
	Root string
	// Step is the step to undo, or [LastStep]. With Onward, the later steps
	// are undone too: all of them, or those up to Through.
	Step, Through int
	Onward        bool
	// StepID, if set, is the one that a document gave beside Step. A step with another is refused.
	StepID string
	// To is the id of a snapshot. The files that it watched become as they were then.
	To string
	// Paths, if any, are gitignore patterns for the only files to restore. One
	// with a slash is anchored at the root.
	Paths []string

	// Allow and Deny are gitignore patterns, as in package edit. A restore that
	// would change a path which they forbid is refused whole.
	Allow, Deny []string
	// Verify, if set, is shown each regular file that is to be written, in a dry run too. before
	// is nil if there is no such file now. An error refuses the restore. The root is locked meanwhile.
	Verify func(ctx context.Context, path string, before, after []byte) error

	// DryRun gives the same result, and writes nothing.
	DryRun bool
	// Diff adds to the result the git diff of what is written.
	Diff bool
	// NoSync skips the flushes to disk. A kill is still safe; a power cut is not.
	NoSync bool
	// Label and Session mark the restore's own step. NoHistory records none.
	Label, Session string
	NoHistory      bool
	// MaxStoreSize and Monitor are as in [Options].
	MaxStoreSize int64
	Monitor      bool
	// Outputs are files that the caller itself writes to, which To leaves alone.
	// Each path is absolute and free of symlinks.
	Outputs []string
	// Waiting, if set, is called before a wait for a command that may be rolled back in this root.
	Waiting func()
}

// Restore undoes steps and keeps all later work, or goes back to a snapshot.
// The files change in one transaction, which is itself a step.
//
// The result is never nil. An error means that nothing was written: a clash with later
// work is a [problem.Conflict]. A file that cannot be put back without a loss is
// no error. It is in the result's Left, and the others are restored.
func Restore(ctx context.Context, o RestoreOptions) (*result.Restore, error) {
	r := &restorer{RestoreOptions: o, doc: &result.Restore{DryRun: o.DryRun}}
	if err := r.run(ctx); err != nil {
		return &result.Restore{DryRun: o.DryRun, Recovered: r.doc.Recovered, Failure: problem.FailureOf(err)}, problem.Of(err)
	}
	r.doc.Restored = len(r.doc.Left) == 0
	return r.doc, nil
}

// restorer is one call of Restore.
type restorer struct {
	RestoreOptions
	doc     *result.Restore
	history *history.History
	target  *snap.Snapshot // with To
	tree    *workspace.Root
	writer  *txn.Writer // nil in a dry run
}

func (r *restorer) run(ctx context.Context) error {
	if (r.Step == 0) == (r.To == "") {
		return problem.Newf(problem.Usage, "ah-log lists the steps", "give either a step to undo or a snapshot to go back to")
	}
	err := r.locate()
	if err != nil {
		return err
	}
	defer r.history.Store().Close()
	r.doc.Root = r.history.Root()
	if err := guard.CheckPatterns(r.doc.Root, r.Allow, r.Deny).Err(); err != nil {
		return err
	}
	if r.tree, err = workspace.Reopen(r.doc.Root); err != nil {
		return err
	}
	defer r.tree.Close()
	unlock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	plan, err := r.plan(ctx)
	if err != nil {
		return err
	}
	outcome := plan.Outcome()
	r.note("new files that a later step renamed stay: ", plan.Renamed)
	r.note("new folders that hold later or unwatched files stay: ", plan.Lingering())
	if err := r.describe(ctx, outcome); err != nil {
		return err
	}
	if !r.DryRun && !outcome.IsEmpty() {
		err = r.commit(ctx, plan, outcome)
		r.history.Store().Tidy()
	}
	r.doc.Moved, r.doc.Left = plan.Moved(), plan.Left()
	return err
}

// locate opens the root's history.
func (r *restorer) locate() (err error) {
	options := store.Options{MaxSize: r.MaxStoreSize, Holding: cmp.Or(r.To, r.StepID)}
	if r.To == "" {
		if r.history, err = openHistory(r.Root, options); err == nil && r.Root == "" {
			r.doc.Note = noteOuterSteps(r.history)
		}
		return err
	}
	st, err := store.Open(options)
	if err != nil {
		return err
	}
	if r.target, err = loadOf(st, r.To, r.Root); err != nil {
		st.Close()
		return err
	}
	r.history = history.Of(st, r.target.Handle().Root)
	return nil
}

// lock waits for the root, and settles any write or restore there that was cut short.
func (r *restorer) lock(ctx context.Context) (unlock func(), err error) {
	if r.DryRun {
		return r.tree.LockToRead(ctx)
	}
	if r.writer, err = txn.Begin(ctx, r.tree, txn.Options{NoSync: r.NoSync, KeepFolders: true, Waiting: r.Waiting}); err != nil {
		return nil, err
	}
	r.doc.Recovered = r.writer.Recovered
	restore.SettleInterrupted(r.tree, r.history)
	return r.writer.Close, nil
}

func (r *restorer) plan(ctx context.Context) (*restore.Undoing, error) {
	steps, err := r.chosenSteps(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := restore.Undo(ctx, r.tree, steps, r.laterSteps)
	if err != nil {
		return nil, r.explainClash(err)
	}
	err = plan.Permit(guard.NewPolicy(r.Allow, r.Deny).In(r.doc.Root))
	if err == nil && r.Verify != nil {
		err = plan.Verify(func(path string, before, after []byte) error { return r.Verify(ctx, path, before, after) })
	}
	return plan, err
}

// commit records the step first, so that a kill cannot lose what the restore overwrites.
func (r *restorer) commit(ctx context.Context, plan *restore.Undoing, outcome *changes.Set) error {
	now := time.Now()
	step := &history.Step{
		Kind: result.RestoreStep, Label: r.Label, Session: r.Session, Undid: r.doc.Undid, To: r.To,
		Pending: true, Started: now, Ended: now, Set: outcome,
	}
	if !r.NoHistory {
		if err := bounded.Recover(func() error { return r.history.Add(step) }); err != nil {
			r.doc.Warnings = append(r.doc.Warnings, history.NotRecorded(err))
		}
	}
	err := plan.Commit(ctx, r.writer)
	if r.doc.Step, r.doc.StepID = step.Number, step.ID; step.Number != 0 {
		r.history.Settle(step, err == nil)
	}
	r.doc.Warnings = append(r.doc.Warnings, r.writer.Warnings("the files are restored")...)
	return err
}
