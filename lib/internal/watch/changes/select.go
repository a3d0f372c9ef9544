package changes

import (
	"slices"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/tree/workspace"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// IsEmpty reports whether no file or folder is known to differ.
func (s *Set) IsEmpty() bool { return len(s.Changes)+len(s.Chmods)+len(s.Folders)+len(s.Lost) == 0 }

// Files gives the changes to files, then those to their permissions alone, in a new list.
func (s *Set) Files() []Change { return slices.Concat(s.Changes, s.Chmods) }

// CameOrWent is false for a folder of which only the permissions changed.
func (f Folder) CameOrWent() bool { return f.Old == 0 || f.New == 0 }

// FolderJudge gives a policy's verdict on the change to a folder. One may come and go with any of the files.
func FolderJudge(policy *guard.Policy, files []string) func(Folder) *problem.Problem {
	above := workspace.Ancestors(files)
	return func(f Folder) *problem.Problem {
		if above[f.Path] && f.CameOrWent() {
			return nil
		}
		return policy.JudgeFolder(f.Path)
	}
}

// Only gives the part of the set that a policy allows, with the folders that came or
// went with those files, and the gaps that might hide more of them.
func (s *Set) Only(policy *guard.Policy) *Set {
	if policy == nil {
		return s
	}
	part := *s
	unwanted := func(c Change) bool { return policy.Judge(c.Path) != nil }
	part.Changes, part.Chmods = slices.DeleteFunc(slices.Clone(s.Changes), unwanted), slices.DeleteFunc(slices.Clone(s.Chmods), unwanted)
	var files []string
	for _, c := range part.Changes {
		files = append(files, c.Path)
	}
	judge := FolderJudge(policy, files)
	part.Folders = slices.DeleteFunc(slices.Clone(s.Folders), func(f Folder) bool { return judge(f) != nil })
	part.Lost = slices.DeleteFunc(slices.Clone(s.Lost), func(l Lost) bool { return policy.JudgeFolder(l.Path) != nil })
	part.Skipped = slices.DeleteFunc(slices.Clone(s.Skipped), func(gap result.Skipped) bool {
		return gap.Path != "." && !policy.MayAllowWithin(gap.Path)
	})
	return &part
}
