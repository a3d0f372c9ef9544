package plan

import (
	"context"
	"path"
	"strings"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/tree/secret"
	"ah/lib/internal/tree/workspace"
	"ah/lib/patch"
	"ah/lib/problem"
)

// planner is one round of planning a patch.
type planner struct {
	*overlay
	root    *workspace.Root
	guard   *guard.Guard
	options Options

	jobs         []job
	lineages     []*lineage   // those whose contents are to be computed
	used         []*pathState // the paths that the patch reads or sets
	createAfter  map[int]int  // for a delete that is half of a rewrite, the other half; by index
	deletesFiles bool         // the patch does, other than to rewrite them
	discards     bool         // contents are not kept once they are computed

	refusals  problem.List         // those that refuse even a partial plan; the others are in their jobs
	leftOut   map[int]problem.List // the jobs that failed in earlier rounds, by index
	unsettled map[string]*job      // the paths that such a job was to make, move or delete
	warnings  []string
}

func newPlanner(root *workspace.Root, options Options, leftOut map[int]problem.List) *planner {
	pl := &planner{root: root, options: options, overlay: newOverlay(root.Cursor()), leftOut: leftOut, unsettled: map[string]*job{}}
	pl.guard = guard.New(root, pl.overlay, options.Policy)
	return pl
}

// refuse records what is wrong with one of a job's paths.
func (pl *planner) refuse(s *job, problems ...*problem.Problem) {
	for _, fault := range problems {
		fault.Section = int(s.number)
	}
	pl.refusals = append(pl.refusals, problems...)
}

// resolvePaths finds each section's source and destination.
func (pl *planner) resolvePaths(ctx context.Context, sections []patch.File) {
	pl.jobs, pl.createAfter = make([]job, len(sections)), findRewrites(sections)
	for i := range sections {
		if ctx.Err() != nil {
			return
		}
		if i == 0 || sections[i].Commit != sections[i-1].Commit {
			pl.beginDiff(sections[i:], i)
		}
		s := &pl.jobs[i]
		s.section, s.number, s.operation = &sections[i], int32(i+1), sections[i].Operation
		if !pl.skip(s) {
			pl.resolve(s)
		}
	}
	pl.purpose = asItStands
	pl.checkOutcome()
	pl.checkOtherLinks()
	pl.vetNamesakes()
}

// beginDiff starts one commit of a series. first is the index of its first section.
func (pl *planner) beginDiff(sections []patch.File, first int) {
	pl.diff++
	pl.leaving = map[string]bool{}
	for i := 0; i < len(sections) && sections[i].Commit == sections[0].Commit; i++ {
		switch f := &sections[i]; {
		case pl.leftOut[first+i] != nil:
		case f.Git && f.Operation == patch.Rename:
			pl.leaving[path.Clean(f.OldPath)] = true
		case f.Git && f.Operation == patch.Delete:
			pl.leaving[path.Clean(f.Path)] = true
		}
	}
}

func (pl *planner) resolve(s *job) {
	switch s.operation {
	case patch.Create:
		pl.resolveCreate(s)
	case patch.Modify:
		pl.resolveModify(s)
	case patch.Delete:
		pl.resolveDelete(s)
	case patch.Rename, patch.Copy:
		pl.resolveMove(s)
	}
}

// location is a path that has passed the guard.
type location struct {
	*pathState
	spelled string
}

func (l location) isSecret(root *workspace.Root) bool {
	return secret.NamedIn(root.Path(), l.path) || l.spelled != l.path && secret.NamedIn(root.Path(), l.spelled)
}

func (pl *planner) locate(s *job, spelled string, why purpose, follow bool) (location, bool) {
	pl.purpose = why
	if s.section.Git && strings.HasPrefix(spelled, "~/") {
		spelled = "./" + spelled // to git, ~ is a name like any other
	}
	checked, fault := pl.guard.Check(spelled, follow)
	if fault != nil {
		pl.refuse(s, fault)
		return location{}, false
	}
	_, name := workspace.Split(spelled)
	if !workspace.IsName(name) || checked.Resolved == "" {
		s.fail(isFolder(spelled))
		return location{}, false
	}
	found, err := pl.stateOf(checked.Resolved)
	if err != nil {
		pl.refuse(s, problem.Of(err)...)
	}
	return location{found, checked.Spelled}, err == nil
}

// destination locates a path that must be free. A symlink in the way is judged
// by where it leads, since that is the graver fault.
func (pl *planner) destination(s *job) (location, bool) {
	target, ok := pl.locate(s, s.section.Path, forDestination, false)
	if ok && target.current.isLink() && !pl.isLeaving(target.pathState) {
		if _, fault := pl.guard.Check(s.section.Path, true); fault != nil {
			pl.refuse(s, fault)
			return target, false
		}
	}
	if ok {
		pl.vetPath(s, target)
	}
	return target, ok
}

func (pl *planner) resolveCreate(s *job) {
	if pl.resolveRewrite(s) {
		return
	}
	switch target, ok := pl.destination(s); {
	case !ok:
	// An empty search text is also the only way to edit an empty file.
	case len(s.section.Edits) > 0 && target.holdsEmptyFile():
		pl.modify(s, target)
	default:
		pl.occupy(s, target, newFile())
	}
}

func (pl *planner) resolveModify(s *job) {
	target, ok := pl.locate(s, s.section.Path, forSource, !actsOnLink(s.section))
	switch {
	case !ok:
	case target.current != nil:
		pl.modify(s, target)
	case createsIfMissing(s.section):
		s.operation = patch.Create
		pl.resolveCreate(s)
	default:
		s.fail(missing(target))
	}
}

func (pl *planner) modify(s *job, target location) {
	s.operation = patch.Modify
	if pl.schedule(s, target, target.current) {
		s.join(s.from.madeBy)
		pl.set(target.pathState, &s.to)
	}
}

func (pl *planner) resolveDelete(s *job) {
	if pl.deferDelete(s) {
		return
	}
	pl.deletesFiles = true
	target, ok := pl.locate(s, s.section.Path, forSource, false)
	if !ok {
		return
	}
	from := target.current
	if s.section.Git && target.displaced {
		from = target.previous
	}
	if from == nil {
		s.fail(missing(target))
		return
	}
	if s.section.OldPath != "" && !pl.findOriginal(s) {
		return
	}
	if pl.schedule(s, target, from) {
		pl.vacate(target.pathState, from)
	}
	if s.comparedWith != nil {
		s.to.pinned, from.lineage.retained = true, true
	}
}

// findOriginal finds what a copy was made from, when the copy is being undone. It may be deleted only if the two
// are still equal.
func (pl *planner) findOriginal(s *job) bool {
	original, ok := pl.locate(s, s.section.OldPath, forSource, false)
	if ok && original.current == nil {
		s.fail(missing(original))
		return false
	}
	if ok {
		s.comparedWith = pl.pin(original.current)
	}
	return ok
}

func (pl *planner) resolveMove(s *job) {
	f := s.section
	source, sourceOK := pl.locate(s, f.OldPath, forSource, f.Operation == patch.Copy && !f.Git && !actsOnLink(f))
	target, targetOK := pl.destination(s)
	if !sourceOK || !targetOK {
		return
	}
	if source.pathState == target.pathState && f.Operation == patch.Rename {
		pl.resolveModify(s)
		return
	}
	from := source.current
	if before := pl.beforeDiff(source.pathState); f.Git && before != nil && !renamesEdited(f, source.pathState, before) {
		from = before
	}
	s.source = &source
	if from == nil {
		pl.refuseMissingSource(s, source, target)
		return
	}
	from.secret = from.secret || source.isSecret(pl.root)
	if f.Operation == patch.Rename && isOtherCase(source.pathState, target.pathState) {
		*target.pathState = pathState{path: target.path}
	}
	if pl.occupy(s, target, from) && f.Operation == patch.Rename {
		pl.vacate(source.pathState, from)
	}
}

// renamesEdited reports a rename of a file that this diff has edited in place.
// Git writes a copy for that, so these are two diffs joined, and apply in order.
func renamesEdited(f *patch.File, source *pathState, before *version) bool {
	isSameFile := source.current != nil && source.current.lineage == before.lineage
	return f.Operation == patch.Rename && isSameFile && !source.displaced
}

// isOtherCase reports two spellings of one name on a file system that folds case.
func isOtherCase(a, b *pathState) bool {
	isOneEntry := a.disk.IsFile() && a.disk == b.disk && a.disk.Names == 1
	return isOneEntry && !b.used && strings.EqualFold(a.path, b.path)
}

// occupy puts a new version at a path that must be free.
func (pl *planner) occupy(s *job, target location, from *version) bool {
	if target.current != nil && !pl.isLeaving(target.pathState) {
		pl.refuseTakenPath(s, target, from)
		return false
	}
	if !pl.schedule(s, target, from) {
		return false
	}
	target.displaced = target.displaced || target.current != nil
	pl.set(target.pathState, &s.to)
	return true
}

// vacate takes a version away from its path, unless another holds the path by now.
func (pl *planner) vacate(s *pathState, leaving *version) {
	pl.use(s)
	if s.current == leaving {
		pl.set(s, nil)
	} else if s.previous == leaving {
		s.displaced = false
	}
}

func (pl *planner) use(s *pathState) {
	if s != nil && !s.used {
		s.used, pl.used = true, append(pl.used, s)
	}
}

func actsOnLink(f *patch.File) bool { return f.OldMode == patch.Symlink || f.NewMode == patch.Symlink }

// createsIfMissing matches the ways to write a new file without saying so: an empty old text, or one hunk that
// only adds at line 0.
func createsIfMissing(f *patch.File) bool {
	if len(f.Edits) > 0 {
		return f.Edits[0].Old == "" && f.Edits[0].InsertAfter == nil
	}
	if len(f.Hunks) != 1 || f.OldID != "" {
		return false
	}
	h := &f.Hunks[0]
	if h.OldStart == nil || *h.OldStart != 0 {
		return false
	}
	oldLines, _ := h.Lines.Counts()
	return oldLines == 0
}
