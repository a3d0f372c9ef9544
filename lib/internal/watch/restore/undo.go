package restore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"ah/lib/internal/tree/secret"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/history"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// Undoing is a plan that takes steps back. It keeps whatever was done since.
type Undoing struct {
	*Plan
	// Renamed are the files that the steps made, and that stay under the names which later steps gave them.
	Renamed []string

	cursor  *workspace.Cursor
	paths   map[string]*pathState
	content *contents
	copies  *secret.Copies
	lost    map[string]*history.Step // unwatched names that went, and the oldest step in which each did
	secrets secret.Fingerprints      // that the steps know
	clashes problem.List
}

// Undo plans to take back the steps, which come newest first. A clash with later work is an error.
// later, which is seldom needed, gives the steps that came after them, oldest first.
func Undo(ctx context.Context, root *workspace.Root, steps []*history.Step, later func() []*history.Step) (*Undoing, error) {
	steps = netChanges(steps)
	u := &Undoing{
		lost: map[string]*history.Step{},
		Plan: NewPlan(root), cursor: root.Cursor(), paths: map[string]*pathState{}, content: contentsOf(steps), copies: secret.CopiesIn(root.Path()),
	}
	defer u.cursor.Close()
	u.readFiles(steps)
	movedTo := renamesIn(ctx, later)
	for _, step := range steps {
		if err := problem.Interrupted(ctx); err != nil {
			return nil, err
		}
		u.secrets = u.secrets.With(step.Set.Secrets)
		if err := u.undoFiles(ctx, step, movedTo); err != nil {
			return nil, err
		}
	}
	u.undoFolders(steps)
	u.findLost(steps)
	u.returnStranded()
	u.keepNamesFree()
	u.noteLost()
	if err := u.planFiles(); err != nil {
		return nil, err
	}
	strangers := u.Settle()
	for u.leaveUnkeptCopies() {
		maps.Copy(strangers, u.Settle())
	}
	for _, path := range sorted(strangers) {
		u.clash(path, 0, "it cannot come back, as "+inTheWay(path, strangers[path]))
	}
	return u, u.clashes.Err()
}

func (u *Undoing) undoFiles(ctx context.Context, step *history.Step, movedTo func(string) string) error {
	for _, skipped := range step.Set.Skipped {
		u.note(skipped.Path, result.LeftUnseen, strings.Trim(string(skipped.Reason)+": "+skipped.Detail, ": "))
	}
	for _, c := range slices.Concat(u.withRenames(ctx, step.Set), step.Set.Chmods) {
		s := u.state(c.Path)
		s.undoneBy = step
		var err error
		switch {
		case c.OldPath != "":
			err = u.renameBack(s, u.state(c.OldPath), &c)
		case s.now != nil || c.New == nil || movedTo(c.Path) == "":
			err = u.revert(s, &c)
		case c.Old != nil:
			err = u.revert(u.state(movedTo(c.Path)), &c)
		case u.paths[movedTo(c.Path)] == nil && u.isTaken(movedTo(c.Path)):
			u.Renamed = append(u.Renamed, movedTo(c.Path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// renamesIn gives a function for the name that the steps have given to a file, or "".
func renamesIn(ctx context.Context, steps func() []*history.Step) func(path string) string {
	renames := sync.OnceValue(func() (bySteps []map[string]string) {
		for _, step := range steps() {
			moved := map[string]string{}
			for _, c := range step.Set.Paired(ctx) {
				if c.OldPath != "" {
					moved[c.OldPath] = c.Path
				}
			}
			bySteps = append(bySteps, moved)
		}
		return bySteps
	})
	return func(path string) (name string) {
		for _, moved := range renames() {
			name = cmp.Or(moved[cmp.Or(name, path)], name)
		}
		return name
	}
}

// withRenames gives the set's changes. A rename is one change only if its file
// was edited since: otherwise a deletion and a creation undo it, and pairing costs time.
func (u *Undoing) withRenames(ctx context.Context, set *changes.Set) (list []changes.Change) {
	editedSince := func(c changes.Change) bool {
		now := u.state(c.Path).now
		return now != nil && !c.MovedIn && !sameContent(now, c.New)
	}
	if !slices.ContainsFunc(set.Changes, func(c changes.Change) bool { return c.Old == nil && editedSince(c) }) {
		return set.Changes
	}
	for _, c := range set.Paired(ctx) {
		if c.OldPath != "" && (!editedSince(c) || u.state(c.OldPath).now != nil) {
			list = append(list, changes.Change{Path: c.OldPath, Old: c.Old})
			c.OldPath, c.Old = "", nil
		}
		list = append(list, c)
	}
	return list
}

func (u *Undoing) undoFolders(steps []*history.Step) {
	wanted := map[string]uint32{}
	for _, step := range steps {
		for _, f := range step.Set.Folders {
			mode, seen := wanted[f.Path]
			if !seen {
				mode = u.cursor.FolderMode(f.Path)
			}
			switch {
			case f.Old == 0, f.New == 0 && mode == 0:
				mode = f.Old
			case f.New != 0 && mode != 0:
				mode = revertBits(mode, f.Old, f.New)
			}
			wanted[f.Path] = mode
		}
	}
	u.respellFolders(wanted)
	for path, mode := range wanted {
		u.SetFolder(path, u.cursor.FolderMode(path), mode)
	}
}

func (u *Undoing) clash(path string, line int, message string) {
	u.clashes = append(u.clashes, &problem.Problem{
		Code: problem.Conflict, Path: path, Line: line, Message: message,
		Hint: "undo the later change first (ah-log --path shows any step), or leave this file out with --path",
	})
}
