// Package restore takes changes to a tree back: it is the one writer behind
// ah-restore and a rollback.
//
// [Undo] merges steps into a Plan, and package rollback makes one of a checkpoint.
// The plan then leaves out what cannot safely be written, and commits the rest.
//
// Invariant: the files change in one transaction, and every path that ends up
// other than planned is in Left. Limit: folders and times are put right after that
// transaction, and hard links and extended attributes are not brought back.
package restore

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/tree/txn"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/patch"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// Plan is what a restore is to do.
type Plan struct {
	root      *workspace.Root
	files     map[string]*File
	folders   map[string]*changes.Folder // Old is the mode on disk, and New the one wanted
	moves     map[string]string          // for what is only renamed: where it goes
	respelled map[string]string          // folders whose names change only in letter case
	stamps    map[string]*workspace.Info // the files that get an old time back, and the folders an old owner
	left      map[string]result.Left
	discarded int // files that were deleted ahead of the transaction
}

// File is one file to write or delete.
type File struct {
	Path    string
	Disk    workspace.File   // what is there; it need not exist, nor have its Content unless Racy
	Want    *changes.Version // nil to delete
	Content []byte
	// Like, if set, is the file as it once was, whose owner comes back.
	Like *workspace.Info

	survivesIn string // the file to be written that is to hold the only copy of this one
}

// NewPlan starts an empty plan.
func NewPlan(root *workspace.Root) *Plan {
	return &Plan{
		root: root, files: map[string]*File{}, folders: map[string]*changes.Folder{}, moves: map[string]string{},
		respelled: map[string]string{}, stamps: map[string]*workspace.Info{}, left: map[string]result.Left{},
	}
}

// Set plans a file.
func (p *Plan) Set(f *File) { p.files[f.Path] = f }

// SetFolder plans to take a folder from one mode to another; 0 is no folder. One that is not empty stays.
func (p *Plan) SetFolder(path string, is, want uint32) {
	if is != want {
		p.folders[path] = &changes.Folder{Path: path, Old: is, New: want}
	}
}

// Move plans to rename something whole, after the files are in place.
func (p *Plan) Move(from, to string) { p.moves[from] = to }

// Restamp plans to give a file the time that it once had, or a folder its owner.
func (p *Plan) Restamp(path string, like *workspace.Info) { p.stamps[path] = like }

// Leave takes a file out of the plan, and says why.
func (p *Plan) Leave(path string, reason result.LeftReason, detail string) {
	delete(p.files, path)
	delete(p.stamps, path)
	p.note(path, reason, detail)
}

// note says why a path does not end up as it was. The first reason stands.
func (p *Plan) note(path string, reason result.LeftReason, detail string) {
	if !p.IsLeft(path) {
		p.left[path] = result.Left{Path: path, Reason: reason, Detail: detail}
	}
}

// IsLeft reports whether the path is among those left.
func (p *Plan) IsLeft(path string) bool {
	_, left := p.left[path]
	return left
}

// Left lists what is not restored, by path.
func (p *Plan) Left() (list []result.Left) {
	for _, path := range sorted(p.left) {
		list = append(list, p.left[path])
	}
	return list
}

// Moved lists what is renamed whole.
func (p *Plan) Moved() (list []result.Returned) {
	for _, from := range sorted(p.moves) {
		if !p.IsLeft(from) {
			list = append(list, result.Returned{Path: p.moves[from], OldPath: from})
		}
	}
	return list
}

// Len is the number of files to write or delete.
func (p *Plan) Len() int { return len(p.files) + p.discarded }

// Permit refuses a plan that changes a path which the policy forbids.
func (p *Plan) Permit(policy *guard.Policy) error {
	var problems problem.List
	for _, path := range sorted(p.files) {
		if fault := policy.Judge(path); fault != nil {
			problems = append(problems, fault)
		}
	}
	for _, move := range p.Moved() {
		if fault := cmp.Or(policy.JudgeFolder(move.OldPath), policy.JudgeFolder(move.Path)); fault != nil {
			problems = append(problems, fault)
		}
	}
	judge := changes.FolderJudge(policy, sorted(p.files))
	for _, f := range p.folderChanges() {
		if fault := judge(f); fault != nil {
			problems = append(problems, fault)
		}
	}
	return problems.Err()
}

// Verify shows check each regular file that is to be written. before is nil where there is none now.
func (p *Plan) Verify(check func(path string, before, after []byte) error) error {
	var problems problem.List
	for _, path := range sorted(p.files) {
		f := p.files[path]
		if f.Want == nil || isLink(f.Want) {
			continue
		}
		var before []byte
		if f.Disk.IsRegular() {
			before = f.Disk.Content
		}
		problems = append(problems, problem.Of(check(path, before, f.Content))...)
	}
	return problems.Err()
}

// change is the file's part in the transaction.
func (f *File) change() txn.Change {
	c := txn.Change{Path: f.Path}
	if f.Disk.Exists() && !f.Disk.IsFolder() {
		c.Before = &f.Disk
	}
	if f.Want == nil {
		return c
	}
	c.After = &txn.Content{Pieces: [][]byte{f.Content}, Mode: f.Want.Mode}
	if f.Want.Mode == patch.Symlink {
		return c
	}
	// Set-id bits must not pass to an owner who may be another.
	like := workspace.Info{Mode: unix.S_IFREG | f.Want.Perm&^(unix.S_ISUID|unix.S_ISGID), UID: uint32(os.Geteuid()), GID: uint32(os.Getegid())}
	if f.Disk.IsRegular() {
		like.UID, like.GID, c.After.LikePath = f.Disk.UID, f.Disk.GID, f.Path
		like.Mode |= f.Want.Perm & f.Disk.Mode
	}
	if f.Like != nil {
		like = *f.Like
	}
	c.After.Like = &like
	return c
}

func sorted[T any](byPath map[string]T) []string { return slices.Sorted(maps.Keys(byPath)) }
