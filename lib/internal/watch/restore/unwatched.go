package restore

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/history"
	"ah/lib/watch/result"
)

// This file is about what the steps did to files that they did not watch. Of those,
// only the names that went are known.

// findLost notes the unwatched names that the steps removed, and that are still missing.
// Where a step knows where one went, it is moved back.
func (u *Undoing) findLost(steps []*history.Step) {
	onDisk := map[string]string{} // where each is now
	for _, step := range steps {
		for _, l := range step.Set.Lost {
			u.lost[l.Path], onDisk[l.Path] = step, cmp.Or(onDisk[l.To], l.To)
			delete(u.lost, l.To)
		}
	}
	for _, name := range sorted(u.lost) {
		source := onDisk[name]
		switch {
		case u.isTaken(name) || !u.hadFolder(name):
			delete(u.lost, name)
		case source != "" && u.paths[source] == nil && u.isTaken(source):
			u.moveBack(source, name)
		}
	}
}

// moveBack plans a move, unless a folder on either side trades places with a file: moves come after the files.
func (u *Undoing) moveBack(from, to string) {
	for folder := range workspace.Ancestors([]string{from, to}) {
		if s := u.paths[folder]; s != nil && (s.was != nil || s.now != nil) {
			return
		}
	}
	if u.fileAbove(u.cursor, to) == "" {
		u.Move(from, to)
		delete(u.lost, to)
	}
}

func (u *Undoing) isTaken(path string) bool {
	info, _ := u.cursor.Stat(path)
	return info.Exists() || u.paths[path] != nil
}

// hadFolder reports whether the folder that holds a path is to exist afterwards.
func (u *Undoing) hadFolder(path string) bool {
	folder, _ := workspace.Split(path)
	if planned := u.folders[folder]; planned != nil {
		return planned.New != 0
	}
	return u.cursor.FolderMode(folder) != 0
}

// returnStranded moves back what came along, unwatched, when a folder was moved. If
// it is not clear where that belongs, it stays, and so does the folder.
func (u *Undoing) returnStranded() {
	namesakes := map[string][]string{}
	for _, name := range sorted(u.lost) {
		namesakes[path.Base(name)] = append(namesakes[path.Base(name)], name)
	}
	for _, stranded := range u.strangersInNewFolders() {
		origin := likeliestOrigin(stranded, namesakes[path.Base(stranded)])
		if step := u.lost[origin]; step != nil && u.birth(stranded) <= step.Ended.UnixNano() {
			u.moveBack(stranded, origin)
		}
	}
}

// strangersInNewFolders lists what no step names, in the folders that are to go.
func (u *Undoing) strangersInNewFolders() (strangers []string) {
	for _, folder := range sorted(u.folders) {
		if u.folders[folder].New != 0 {
			continue
		}
		entries, _ := u.cursor.List(folder, 0)
		for _, entry := range entries {
			if name := workspace.Join(folder, entry.Name()); u.paths[name] == nil && u.folders[name] == nil {
				strangers = append(strangers, name)
			}
		}
	}
	return strangers
}

// Lingering lists the folders that the steps made, and that stay for what else they hold.
func (u *Undoing) Lingering() (folders []string) {
	defer u.cursor.Close()
	for _, stranger := range u.strangersInNewFolders() {
		if u.moves[stranger] == "" {
			folders = append(folders, path.Dir(stranger))
		}
	}
	return slices.Compact(folders)
}

// likeliestOrigin picks the one candidate whose path ends most like the given one, or gives "".
func likeliestOrigin(stranded string, candidates []string) (origin string) {
	longest := 0
	for _, candidate := range candidates {
		shared := 0
		for a, b := stranded, candidate; a != "." && b != "." && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
			shared++
		}
		if shared > longest {
			origin, longest = candidate, shared
		} else if shared == longest {
			origin = ""
		}
	}
	return origin
}

// birth is 0 where the file system does not tell.
func (u *Undoing) birth(path string) int64 {
	folder, name, err := u.cursor.Parent(path)
	if err != nil {
		return 0
	}
	return workspace.BirthAt(folder, name)
}

// keepNamesFree does not remake a folder of nothing but unwatched files, if they seem to have moved. The
// user will want to move it back, and mv would put it inside the empty one.
func (u *Undoing) keepNamesFree() {
	movedNames := map[string]bool{}
	for _, left := range u.left {
		for name := range strings.SplitSeq(left.Path, "/") {
			movedNames[name] = movedNames[name] || left.Reason == result.LeftMovedIn
		}
	}
	moved := slices.DeleteFunc(sorted(u.lost), func(name string) bool { return !movedNames[path.Base(name)] })
	if len(moved) == 0 {
		return
	}
	coming := slices.Collect(maps.Values(u.moves))
	for path, s := range u.paths {
		if s.now != nil {
			coming = append(coming, path)
		}
	}
	emptied := workspace.Ancestors(moved)
	for folder, f := range u.folders {
		if f.Old == 0 && !emptied[folder] {
			coming = append(coming, folder)
		}
	}
	needed := workspace.Ancestors(coming)
	for folder, f := range u.folders {
		if f.Old == 0 && emptied[folder] && !needed[folder] {
			delete(u.folders, folder)
			u.lost[folder] = nil
		}
	}
}

// noteLost lists what cannot come back, but for what tools can make again.
func (u *Undoing) noteLost() {
	for name := range u.lost {
		if !changes.IsDependency(name) {
			u.note(name, result.LeftUnwatched, "the step deleted or moved it, and it was not watched")
		}
	}
}
