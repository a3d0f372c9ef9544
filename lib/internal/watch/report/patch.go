package report

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"

	"ah/lib/internal/diff"
	"ah/lib/internal/gitdiff"
	"ah/lib/internal/parallel"
	"ah/lib/internal/watch/changes"
	"ah/lib/patch"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// batchFiles is how many files' sections are made in one go, and written in one.
const batchFiles = 32

// Patch writes a git diff of every change. If it cannot, it writes nothing and
// gives every reason. What may not be quoted goes in as a binary patch.
func Patch(ctx context.Context, w io.Writer, set *changes.Set) error {
	problems := Unseen(set)
	list := splitLinkMoves(set.Paired(ctx))
	for i := range list {
		if c := &list[i]; !fitsPatch(set, c) {
			problems = append(problems, notKept(c))
		}
	}
	if len(problems) > 0 {
		return problems
	}
	return writePatch(w, set, list, "")
}

// PartialPatch is Patch for as much as a patch can hold, with prefix before every path.
// It gives the untracked secret files that it left out, and an error for anything else.
func PartialPatch(ctx context.Context, w io.Writer, set *changes.Set, prefix string) (secrets []string, err error) {
	problems := Unseen(set)
	var list []changes.Change
	for _, c := range splitLinkMoves(set.Paired(ctx)) {
		switch {
		case fitsPatch(set, &c):
			list = append(list, c)
		case isOwnSecret(cmp.Or(c.Old, c.New)):
			secrets = append(secrets, c.Path)
		default:
			problems = append(problems, notKept(&c))
		}
	}
	return secrets, cmp.Or(writePatch(w, set, list, prefix), problems.Err())
}

func fitsPatch(set *changes.Set, c *changes.Change) bool {
	// A file can be stored first, and turn out to be a secret's copy later.
	withheld := !set.IncludeSecrets && (isOwnSecret(c.Old) || isOwnSecret(c.New))
	return c.SameContent() || !withheld && kept(c)
}

func writePatch(w io.Writer, set *changes.Set, list []changes.Change, prefix string) error {
	screen := set.Screen()
	sha256 := screen.SHA256()
	batches := slices.Collect(slices.Chunk(list, batchFiles))
	sections, failures := make([][]byte, len(batches)), make([]problem.List, len(batches))
	workers := make([]struct {
		reader changes.Reader
		out    []byte
	}, parallel.Workers(len(batches)))
	parallel.Each(len(batches), func(worker, i int) {
		me := &workers[worker]
		me.out = me.out[:0]
		for j := range batches[i] {
			c := &batches[i][j]
			file, err := load(&me.reader, set.Content, c)
			if err != nil {
				failures[i] = append(failures[i], about(file.Path, err))
				continue
			}
			file.SHA256, file.Hides = sha256, func(d *diff.Diff) bool { return !set.IncludeSecrets && screen.Hides(c, d) }
			file.OldPath, file.Path = when(file.OldPath != "", prefix+file.OldPath), prefix+file.Path
			me.out = gitdiff.Append(me.out, file)
		}
		sections[i] = slices.Clone(me.out)
	})
	if problems := slices.Concat(failures...); len(problems) > 0 {
		return problems
	}
	for _, section := range slices.Insert(sections, 0, undoNotes(list, set.Folders, prefix)) {
		if _, err := w.Write(section); err != nil {
			return err
		}
	}
	return nil
}

// undoNotes gives the lines that keep the patch's reverse from destroying a file, or opening it to others.
func undoNotes(list []changes.Change, folders []changes.Folder, prefix string) (out []byte) {
	gone := map[string]uint32{}
	for _, f := range folders {
		if f.New == 0 {
			gone[f.Path] = f.Old
		}
	}
	for _, c := range list {
		if c.MovedIn {
			out = gitdiff.AppendMovedIn(out, prefix+c.Path)
		}
		if c.Old == nil {
			continue
		}
		oldPath, file := cmp.Or(c.OldPath, c.Path), c.Old.Perm
		if c.Old.Mode == patch.Symlink || c.New != nil && c.New.Perm == file {
			file = 0o777 // there is nothing to take away
		}
		var above []uint32
		for folder := path.Dir(oldPath); gone[folder] != 0; folder = path.Dir(folder) {
			above = append(above, gone[folder])
		}
		out = gitdiff.AppendPermissions(out, prefix+oldPath, patch.NarrowPermissions(file, above...))
	}
	return out
}

// isOwnSecret reports a secret that nobody gets by cloning the repository.
func isOwnSecret(v *changes.Version) bool {
	return v != nil && v.Withheld == result.OmitSecret && !v.Tracked
}

// splitLinkMoves turns a symlink's rename back into a deletion and a creation.
// A rename's header has no mode, so git apply would not know that a link goes
// away, and would refuse the files of a folder that takes its place.
func splitLinkMoves(list []changes.Change) []changes.Change {
	split := make([]changes.Change, 0, len(list))
	for _, c := range list {
		if c.OldPath != "" && c.Old.Mode == patch.Symlink {
			split = append(split, changes.Change{Path: c.OldPath, Old: c.Old})
			c.OldPath, c.Old = "", nil
		}
		split = append(split, c)
	}
	return split
}

// Unseen gives a problem for each thing that the comparison skipped.
func Unseen(set *changes.Set) (problems problem.List) {
	for _, s := range set.Skipped {
		problems = append(problems, &problem.Problem{
			Code: problem.Incomplete, Path: s.Path, Message: "not seen: " + reason(s),
			Hint: "remove the cause, or next time give ah-snap or ah-exec --exclude for it",
		})
	}
	return problems
}

func notKept(c *changes.Change) *problem.Problem {
	fault := &problem.Problem{Code: problem.Incomplete, Path: c.Path}
	switch {
	case c.Withholds(result.OmitSecret):
		fault.Message = "a secret file changed, and its content is withheld"
		fault.Hint = "next time, give ah-snap or ah-exec --include-secrets, or --exclude for this file"
	case c.Withholds(result.OmitTooLarge):
		fault.Message = "a file over --max-file-size changed, and its content is not stored"
		fault.Hint = "next time, give ah-snap or ah-exec a larger --max-file-size, or --exclude for this file"
	default:
		fault.Message = "the file changed, and its content is not stored"
		fault.Hint = "take a new snapshot; --format json lists what changed"
	}
	return fault
}

// about makes a failed read a problem of the file's.
func about(file string, err error) *problem.Problem {
	fault := *problem.Of(err)[0]
	fault.Path = file
	return &fault
}

func header(c *changes.Change) gitdiff.File {
	return gitdiff.File{OldPath: c.OldPath, Path: c.Path, OldMode: modeOf(c.Old), NewMode: modeOf(c.New)}
}

func load(reader *changes.Reader, content changes.Content, c *changes.Change) (file gitdiff.File, err error) {
	if file = header(c); !c.SameContent() {
		file.Old, file.New, err = reader.Read(content, c.Old, c.New)
	}
	return file, err
}
