package edit

import (
	"cmp"
	"context"
	"strings"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/edit/plan"
	"ah/lib/internal/tree/txn"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/history"
	"ah/lib/patch"
	"ah/lib/problem"
)

// ApplyOptions say where a patch may write, how it is placed, and what the result holds.
type ApplyOptions struct {
	// Allow and Deny are gitignore patterns. If Allow has any, a path must match one. Deny wins.
	Allow, Deny []string
	// Reverse takes a unified diff backwards, to undo it. A file that was edited
	// since the change is then a conflict, unless AllowEdited is set.
	Reverse, AllowEdited bool
	// AllowEmpty accepts a patch that changes nothing.
	AllowEmpty bool
	// Fuzz is how many context lines of a hunk may differ from the file. If it is
	// nil, the tool call that carried the patch decides, and the default is none.
	Fuzz *patch.Fuzz
	// Partial lands the hunks that fit, though others do not. Unreadable input, a refused
	// path and a file that has changed since its base still refuse the whole patch.
	Partial bool

	// Base gives files as the model read them: the hexadecimal SHA-256 of each, by path.
	// Any other content is changed_meanwhile. A file given in full may replace one of these.
	Base map[string]string
	// Overwrite lets a file given in full replace any file.
	Overwrite bool
	// Literal accepts new text and paths that look like accidents, which are otherwise suspect.
	Literal bool
	// Verify are checks that each file's new content must pass, in a dry run too.
	Verify []Verifier

	// DryRun gives the same result, and writes nothing. A tool call can ask for one too.
	DryRun bool
	// Diff adds to the result the git diff of what is written, and the plan's digest.
	// The content of secret files is left out, unless IncludeSecrets is set.
	Diff, IncludeSecrets bool
	// Expect, if set, is the Plan of an earlier result. Any other outcome is changed_meanwhile.
	Expect *string
	// NoSync skips the flushes to disk. A kill is still safe; a power cut is not.
	NoSync bool

	// Label and Session mark the write's step in the history, which package watch lists and undoes.
	// NoHistory records none. A secret file is stored only if git tracks it, or with IncludeSecrets.
	Label, Session string
	NoHistory      bool
	// MaxStoreSize is the size above which the store drops its oldest steps and snapshots.
	MaxStoreSize int64

	// Waiting, if set, is called before a wait for a command that may be rolled back in this root.
	Waiting func()
	// BeforeRead, if set, is told the total size of the files that are about to be read,
	// so that a program can pace its garbage collector.
	BeforeRead func(size int64)
}

// Apply makes every change of p in the folder root, or none. First it settles any
// write there that was cut short, as [Recover] does.
//
// The result is never nil, so that it can always go back to the model: beside an
// error, it holds the first of the same problems. An error means that nothing was
// written, unless the result's Partial is set.
func Apply(ctx context.Context, root string, p *patch.Patch, options ApplyOptions) (*patch.Result, error) {
	if p != nil {
		options.DryRun = options.DryRun || p.Options.DryRun
		options.Fuzz = cmp.Or(options.Fuzz, p.Options.Fuzz)
	}
	a := &applier{ApplyOptions: options, result: &patch.Result{DryRun: options.DryRun}}
	err := a.apply(ctx, root, p)
	return conclude(a.result, a.leftOut, err)
}

// conclude makes a result say how its call ended.
func conclude(result *patch.Result, leftOut problem.List, err error) (*patch.Result, error) {
	if err != nil {
		return &patch.Result{DryRun: result.DryRun, Recovered: result.Recovered, Failure: problem.FailureOf(err)}, problem.Of(err)
	}
	result.Applied, result.Partial, result.FileCount = len(leftOut) == 0, len(leftOut) > 0, len(result.Files)
	if result.Partial {
		result.LeftOut, result.Failure = omissions(leftOut), problem.FailureOf(leftOut)
		result.Summary = "applied in part; left out: " + result.Summary
	}
	return result, leftOut.Err()
}

// omissions lists all that is still to do, however few of the problems a result has room for.
func omissions(leftOut problem.List) []patch.Omission {
	var list []patch.Omission
	isWhole := false
	for _, fault := range leftOut {
		if len(list) == 0 || list[len(list)-1].Section != fault.Section {
			list, isWhole = append(list, patch.Omission{Section: fault.Section, Path: fault.Path}), false
		}
		last := &list[len(list)-1]
		isWhole = isWhole || fault.Hunk == 0
		if isWhole {
			last.Hunks = nil
		} else {
			last.Hunks = append(last.Hunks, fault.Hunk)
		}
	}
	return list
}

// applier is one call of Apply.
type applier struct {
	ApplyOptions
	tree    *workspace.Root
	policy  *guard.Policy
	order   undoOrder
	result  *patch.Result // filled in as the call goes
	leftOut problem.List
}

func (a *applier) apply(ctx context.Context, root string, p *patch.Patch) (err error) {
	if err := append(checkBase(a.Base), checkVerifiers(root, a.Verify)...).Err(); err != nil {
		return err
	}
	if p, a.order, err = directed(p, a.Reverse); err != nil {
		return err
	}
	if a.tree, a.policy, err = open(root, a.Allow, a.Deny); err != nil {
		return err
	}
	defer a.tree.Close()
	if a.DryRun {
		return a.rehearse(ctx, p)
	}
	return a.write(ctx, p)
}

func (a *applier) rehearse(ctx context.Context, p *patch.Patch) error {
	unlock, err := a.tree.LockToRead(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err = a.prepare(ctx, p); err != nil {
		// A half-written tree may be the cause. Only a refusal pays for listing the root.
		a.result.Recovered, _ = txn.Interrupted(a.tree)
	}
	return err
}

func (a *applier) write(ctx context.Context, p *patch.Patch) error {
	writer, err := txn.Begin(ctx, a.tree, txn.Options{NoSync: a.NoSync, Waiting: a.Waiting})
	if err != nil {
		return err
	}
	defer writer.Close()
	a.result.Recovered = writer.Recovered
	planned, err := a.prepare(ctx, p)
	if err != nil {
		return err
	}
	changes := planned.Changes()
	if a.Reverse {
		keepNarrow(p, changes)
	}
	err = a.commit(ctx, writer, changes, planned.SecretsInDisguise())
	a.result.Warnings = append(a.result.Warnings, writer.Warnings("the patch is applied")...)
	return err
}

// commit makes the changes, and a step of them. A failure to record never stops the write.
func (a *applier) commit(ctx context.Context, writer *txn.Writer, changes []txn.Change, secrets []string) error {
	if a.NoHistory {
		return writer.Commit(ctx, changes)
	}
	step := history.BeginWrite(a.tree, changes, history.WriteOptions{
		Label: a.Label, Session: a.Session, IncludeSecrets: a.IncludeSecrets, MaxStoreSize: a.MaxStoreSize,
		Files: a.result.Files, Secrets: secrets,
	})
	writer.Staged = step.StoreMeanwhile
	err := writer.Commit(ctx, changes)
	var unrecorded error
	a.result.Recorded, unrecorded = step.Finish(err == nil)
	if unrecorded != nil {
		a.result.Warnings = append(a.result.Warnings, history.NotRecorded(unrecorded))
	}
	return err
}

// prepare plans the patch, holds it to Expect, and fills in the result.
func (a *applier) prepare(ctx context.Context, p *patch.Patch) (*plan.Plan, error) {
	needsDigest := a.Diff || a.Expect != nil
	planned, err := plan.Prepare(ctx, a.tree, p, plan.Options{
		Policy: a.policy, Fuzz: *cmp.Or(a.Fuzz, new(patch.Fuzz)), Unedited: a.Reverse && !a.AllowEdited,
		Literal: a.Literal || a.Reverse, Overwrite: a.Overwrite, Bases: a.Base, Checks: checks(a.tree.Path(), a.Verify), Partial: a.Partial,
		ReportOnly: a.DryRun && !needsDigest, BeforeRead: a.BeforeRead,
	})
	a.order.renumber(problem.Of(err))
	if err != nil && a.Expect != nil {
		return nil, notAsPlanned(problem.Of(err))
	}
	if err != nil {
		return nil, err
	}
	var digest string
	if needsDigest {
		digest = planned.Digest()
	}
	if a.Expect != nil && !strings.EqualFold(strings.TrimSpace(*a.Expect), digest) {
		return nil, problem.Newf(problem.ChangedMeanwhile, replanHint, "the patch, or a file that it starts from, is not the one that was planned")
	}
	a.order.renumber(planned.LeftOut)
	a.result.Files, a.result.Warnings, a.leftOut = planned.Files(), planned.Warnings, planned.LeftOut
	switch {
	case len(a.result.Files) > 0:
	case len(a.leftOut) > 0:
		return nil, a.leftOut
	case !a.AllowEmpty:
		return nil, problem.Newf(problem.NoChange, "check that the new text differs from the old, or give --allow-empty", "the patch changes nothing")
	}
	if a.Diff {
		a.result.Patch, a.result.Withheld = planned.Diff(a.IncludeSecrets)
		a.result.Plan = digest
	}
	return planned, nil
}

const replanHint = "run ah-apply --dry-run --diff again, and approve the new plan"

// notAsPlanned recasts the problems of a patch that fitted when it was planned.
func notAsPlanned(problems problem.List) problem.List {
	for _, fault := range problems {
		switch fault.Code {
		case problem.NotFound, problem.Exists, problem.Conflict, problem.Ambiguous, problem.Overlap, problem.AlreadyApplied, problem.NoChange:
			fault.Code, fault.Message, fault.Hint = problem.ChangedMeanwhile, "not as planned: "+fault.Message, replanHint
		default:
		}
	}
	return problems
}
