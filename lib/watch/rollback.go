package watch

import (
	"cmp"
	"context"
	"os"

	"ah/lib/internal/text"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/rollback"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// Rollback is when [Exec] takes a command's changes back.
type Rollback string

// The occasions for a rollback. The zero value means Never.
const (
	Never     Rollback = "never"
	OnFailure Rollback = "on-failure" // of the command or of the gate
	Always    Rollback = "always"
)

// Choices lists the occasions.
func (Rollback) Choices() []string { return text.Strings(Never, OnFailure, Always) }

// takeCheckpoint keeps what the snapshot does not.
func (e *execution) takeCheckpoint(ctx context.Context) error {
	t := e.tracker
	watching := t.taking
	watching.MaxFiles = e.MaxFiles // focus scope has its own
	return e.checkpoint.Take(ctx, t.before, rollback.Options{
		Watching: watching, MaxCopied: cmp.Or(max(e.MaxStoreSize, 0), DefaultMaxStoreSize),
		Named: t.names.Files, StateDir: t.store.StateDir(), Streams: []*os.File{e.Stdout, e.Stderr},
	})
}

func (e *execution) rollbackDue() bool {
	if e.Rollback != OnFailure {
		return e.Rollback == Always
	}
	gateFailed := e.forbidden != nil || e.problems != nil
	cutShort := e.doc.TimedOut != "" || e.cancelled
	succeeded := e.doc.ExitCode != nil && *e.doc.ExitCode == 0
	return gateFailed || cutShort || !succeeded
}

// rollBack does so if it is due. It does not depend on the comparison, whose set is nil if it failed.
func (e *execution) rollBack(ctx context.Context, set *changes.Set) {
	if !e.rollbackDue() {
		return
	}
	clues := rollback.Clues{Gone: e.tracker.outside.gone()}
	if set == nil {
		set = &changes.Set{}
	} else {
		clues.Seen = e.tracker.seen
	}
	for _, c := range set.Changes {
		if c.Old == nil && !c.MovedIn {
			clues.Created = append(clues.Created, c.Path)
		}
	}
	report, err := e.checkpoint.Restore(ctx, clues)
	e.doc.Rollback, report.Snapshot = report, set.After
	if set.ForgetDisk(); e.forbidden != nil {
		e.forbidden.set.ForgetDisk()
	}
	if err != nil {
		e.fail(err)
	}
	if len(report.Left) > 0 {
		e.fail(leftProblem(report, err == nil))
	}
	if report.Head != nil {
		e.fail(headProblem(report.Head))
	}
}

func leftProblem(report *result.Rollback, restIsBack bool) *problem.Problem {
	first := report.Left[0]
	fault := &problem.Problem{Code: problem.Incomplete, Path: first.Path, Message: "not rolled back: " + first.Detail}
	if others := len(report.Left) - 1; others > 0 {
		fault.Message += "; and " + text.Count(others, "other")
	}
	switch {
	case report.Rescued != "":
		fault.Hint = "what could not go back to its place is in " + report.Rescued
	case first.Reason == result.LeftOpen:
		fault.Hint = "next time, leave a running program's files out with --exclude"
	case restIsBack:
		fault.Hint = "all else is back; put right by hand what is listed as left"
	}
	return fault
}

func headProblem(move *result.HeadMove) *problem.Problem {
	const undone = "the files are rolled back, but .git is not covered, and "
	switch {
	case move.To == result.Head{}:
		return problem.Newf(problem.Incomplete, "clone it again, and keep these files", undone+"the repository is gone")
	case move.From.Branch == move.To.Branch:
		return problem.Newf(problem.Incomplete, "git reset to the earlier commit takes HEAD back, and keeps the files",
			undone+"HEAD moved from %.12s to %.12s", cmp.Or(move.From.Commit, "no commit"), cmp.Or(move.To.Commit, "no commit"))
	}
	return problem.Newf(problem.Incomplete, "git symbolic-ref HEAD refs/heads/BRANCH and then git reset take HEAD back, and keep the files",
		undone+"HEAD moved from %s to %s", cmp.Or(move.From.Branch, move.From.Commit), cmp.Or(move.To.Branch, move.To.Commit))
}
