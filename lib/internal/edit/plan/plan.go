// Package plan turns a patch into its plan: the files to write and delete.
//
// Each section becomes a job. First the jobs' paths are resolved, in order, in an
// overlay: the tree as the earlier jobs leave it (resolve.go). Then their contents are
// placed and vetted, file by file and in parallel (contents.go, compute.go). A job makes
// a version of a file, and all the versions of one file are its lineage (version.go).
//
// Invariant: nothing is written, and no file is read before the guard has
// passed its path. Limit: every file that a written plan touches is in memory.
package plan

import (
	"context"
	"slices"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/edit/verify"
	"ah/lib/internal/parallel"
	"ah/lib/internal/tree/txn"
	"ah/lib/internal/tree/workspace"
	"ah/lib/patch"
	"ah/lib/problem"
)

// Options are the caller's choices.
type Options struct {
	Policy *guard.Policy
	Fuzz   patch.Fuzz
	// Unedited demands that a file is the very blob that its section names by a full id.
	Unedited bool
	// Literal skips the checks of package vet.
	Literal bool
	// Overwrite lets a file given in full replace any file, not only one of Bases.
	Overwrite bool
	// Bases are the SHA-256 digests that files must have, by path.
	Bases map[string]string
	// Checks are run on each new content.
	Checks []verify.Check
	// Partial plans what fits, and lists the rest.
	Partial bool
	// ReportOnly says that only Files will be called, so a large plan need not keep its contents.
	ReportOnly bool
	// BeforeRead, if set, is told the total size of the files that are about to be read.
	BeforeRead func(size int64)
}

// Plan is what a patch would do.
type Plan struct {
	// LeftOut are the problems of the hunks and sections that a partial plan goes without.
	LeftOut  problem.List
	Warnings []string

	root  *workspace.Root
	jobs  []job
	paths []*pathState // those that the patch reads or changes, sorted
}

// Prepare plans a patch, or returns every problem that it has.
func Prepare(ctx context.Context, root *workspace.Root, p *patch.Patch, options Options) (*Plan, error) {
	leftOut := map[int]problem.List{}
	for round := 1; ; round++ {
		pl := newPlanner(root, options, leftOut)
		problems := pl.plan(ctx, p.Files)
		if err := problem.Interrupted(ctx); err != nil {
			return nil, err
		}
		onlyMisfits := len(pl.refusals) == 0 && all(problems, isMisfit)
		canGoOn := options.Partial && onlyMisfits && round <= maxRounds
		if len(problems) > 0 && !canGoOn {
			return nil, problems
		}
		failed := pl.failedJobs()
		if len(failed) == 0 {
			return pl.finish(problems), nil
		}
		for _, s := range failed {
			leftOut[s.index()] = s.problems
		}
		pl.holdBackDeletes(failed)
	}
}

func (pl *planner) plan(ctx context.Context, sections []patch.File) problem.List {
	defer pl.cursor.Close()
	pl.checkBases(sections)
	if len(pl.refusals) > 0 {
		return pl.refusals // any conflict would only follow from these
	}
	pl.resolvePaths(ctx, sections)
	pl.cursor.Close()
	pl.paths, pl.leaving = nil, nil
	pl.computeContents(ctx)
	if len(pl.refusals)+len(pl.failedJobs()) == 0 && ctx.Err() == nil {
		pl.verifyAll(ctx)
	}
	problems := pl.problems()
	if len(problems) > 0 {
		pl.explainMissing(problems)
		// A quotation has to be screened, which is not worth it for a problem that is only counted.
		_, omitted := problems.Split()
		for _, fault := range omitted {
			fault.Unquote()
		}
		pl.concealSecrets()
	}
	return problems
}

func (pl *planner) finish(leftOut problem.List) *Plan {
	for i := range pl.jobs {
		pl.jobs[i].mergeWithEarlier()
		pl.jobs[i].section = nil // the patch's memory is free for the result
	}
	return &Plan{LeftOut: leftOut, Warnings: pl.warnings, root: pl.root, jobs: pl.jobs, paths: pl.used}
}

// Check makes the path checks of Prepare, on a patch and on plain paths. Whether
// the patch fits the files is not its concern.
func Check(ctx context.Context, root *workspace.Root, p *patch.Patch, paths []string, options Options) error {
	pl := newPlanner(root, options, nil)
	defer pl.cursor.Close()
	for _, path := range paths {
		checked, fault := pl.guard.Check(path, true)
		if fault == nil && checked.Kind == guard.Absent {
			fault = pl.vetNewPath(checked.Spelled)
		}
		if fault != nil {
			pl.refusals = append(pl.refusals, fault)
		}
	}
	pl.resolvePaths(ctx, p.Files)
	if err := problem.Interrupted(ctx); err != nil {
		return err
	}
	return distinct(pl.refusals).Err()
}

// Files says what happens to each file. Sections whose effect comes to nothing are left out.
func (p *Plan) Files() []patch.FileResult {
	var reported []*job
	for i := range p.jobs {
		if s := &p.jobs[i]; s.reportedIn == nil && s.hasEffect() {
			reported = append(reported, s)
		}
	}
	files := make([]patch.FileResult, len(reported))
	parallel.Each(len(files), func(_, i int) { files[i] = reported[i].result() })
	return files
}

// Changes is the plan as a transaction. It points to nothing else of the plan,
// whose memory is then free for the commit.
func (p *Plan) Changes() []txn.Change {
	changes := make([]txn.Change, len(p.paths))
	for i, s := range p.paths {
		changes[i] = txn.Change{Path: s.path, Stays: !s.changed}
		if s.original != nil {
			changes[i].Before = &workspace.File{Info: s.disk, Content: s.original.content(), Racy: s.racy}
		}
		if s.changed && s.current != nil {
			changes[i].After = s.toWrite(changes[i].Before)
		}
	}
	return changes
}

// toWrite gives what is to take the place of before, which may be nil.
func (s *pathState) toWrite(before *workspace.File) *txn.Content {
	content := &txn.Content{Pieces: s.current.pieces, Mode: s.current.mode.git()}
	switch origin := s.current.lineage.origin; {
	case origin == nil || !origin.disk.IsRegular():
	case origin == s && before != nil:
		content.Like, content.LikePath = &before.Info, s.path
	default:
		content.Like, content.LikePath = new(origin.disk), origin.path
	}
	return content
}

// problems lists the refused paths first, and then the rest in the patch's order.
func (pl *planner) problems() problem.List {
	problems := distinct(slices.Clone(pl.refusals))
	for i := range pl.jobs {
		problems = append(problems, pl.jobs[i].problems...)
	}
	if pl.options.Partial {
		return problems // every section that is left out must be named
	}
	return distinct(problems)
}

// distinct drops the repeats that come of several sections for one bad path.
func distinct(problems problem.List) problem.List {
	type key struct{ path, message string }
	seen := map[key]bool{}
	return slices.DeleteFunc(problems, func(p *problem.Problem) bool {
		if p.Hunk+p.Line > 0 {
			return false
		}
		repeated := seen[key{p.Path, p.Message}]
		seen[key{p.Path, p.Message}] = true
		return repeated
	})
}
