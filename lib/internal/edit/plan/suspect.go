package plan

import (
	"strings"

	"ah/lib/internal/blob"
	"ah/lib/internal/edit/near"
	"ah/lib/internal/edit/vet"
	"ah/lib/patch"
	"ah/lib/problem"
)

// vetContent looks at what some jobs make of old.
func (pl *planner) vetContent(jobs []*job, old []byte, pieces [][]byte) *problem.Problem {
	s := jobs[0]
	writesText := hasText(s.section) && !s.to.isLink() && s.operation != patch.Delete
	if pl.options.Literal || !writesText || s.maybeRetry {
		return nil
	}
	fault := vet.Content(vet.File{
		Path: s.target.path, Old: old, Pieces: pieces, IsRewrite: s.rewrites, SucceedsAnother: s.operation == patch.Create && pl.deletesFiles,
	})
	if fault == nil || len(jobs) == 1 && s.isFromGit() {
		return nil
	}
	return fault
}

// vetPath refuses a destination whose name looks like an accident.
func (pl *planner) vetPath(s *job, target location) {
	isGitMove := s.section.Git && s.operation != patch.Create // which has no id to show
	if target.current != nil || target.disk.Exists() || isGitMove {
		return
	}
	if fault := pl.vetNewPath(target.spelled); fault != nil && !s.isFromGit() {
		pl.refuse(s, fault)
	}
}

func (pl *planner) vetNewPath(path string) *problem.Problem {
	if pl.options.Literal {
		return nil
	}
	return vet.Path(vet.NewPath{Path: path, Root: pl.root.Path(), IsFolder: pl.isFolder})
}

// vetNamesakes refuses a file given in full under a path that seems to lack its leading folders.
func (pl *planner) vetNamesakes() {
	finder := near.Finder{Cursor: pl.cursor, Guard: pl.guard}
	for i := range pl.jobs {
		s := &pl.jobs[i]
		if !pl.mayLackFolders(s) {
			continue
		}
		for _, other := range finder.Namesakes(s.path) {
			if state := pl.paths[other]; state != nil && state.used {
				continue // the patch knows of that file, and may be moving it
			}
			file, _ := pl.cursor.Read(other)
			if fault := vet.Namesake(s.section.Edits[0].New, other, string(file.Content)); fault != nil {
				s.fail(fault)
				break
			}
		}
	}
}

func (pl *planner) mayLackFolders(s *job) bool {
	createsWhole := s.section.Dialect == patch.Whole && s.operation == patch.Create && len(s.section.Edits) == 1
	if pl.options.Literal || !createsWhole || len(s.problems) > 0 {
		return false
	}
	first, _, _ := strings.Cut(s.path, "/")
	return vet.MayRestate(s.path) && !pl.isFolder(first)
}

// isFolder counts a symlink as a folder, since it may lead to one.
func (pl *planner) isFolder(path string) bool {
	info, err := pl.stat(path)
	return err == nil && (info.IsFolder() || info.IsLink())
}

// isFromGit reports a section whose blob id shows that a program, not a model, wrote it: the id
// is that of the file which it starts from or, since models make up a new file's, of the one that it creates.
func (s *job) isFromGit() bool {
	f := s.section
	switch {
	case !f.Git:
		return false
	case s.operation != patch.Create:
		return blob.Matches(f.OldID, s.from.content())
	case f.Binary != nil:
		return true
	}
	content, _ := created(f)
	return blob.Matches(f.NewID, content)
}
