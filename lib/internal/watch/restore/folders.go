package restore

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

const (
	// ownerWrites is what it takes to change the names in a folder.
	ownerWrites = 0o300
	// usualFolder stands for the mode of a folder that is made only to hold a file.
	usualFolder = unix.S_IFDIR | 0o755
)

// folderChanges foretells what will happen to folders, parents first.
func (p *Plan) folderChanges() (list []changes.Folder) {
	cursor := p.root.Cursor()
	defer cursor.Close()
	var coming []string
	for path, f := range p.files {
		if f.Want != nil && (!f.Disk.Exists() || f.Disk.IsFolder()) {
			coming = append(coming, path)
		}
	}
	for path, f := range p.folders {
		if f.Old == 0 {
			coming = append(coming, path)
		}
	}
	needed, all := workspace.Ancestors(coming), map[string]changes.Folder{}
	for path := range needed {
		if cursor.FolderMode(path) == 0 {
			all[path] = changes.Folder{Path: path, New: usualFolder}
		}
	}
	for path, f := range p.folders {
		if f.New != 0 || !needed[path] && p.empties(cursor, path) {
			all[path] = *f
		}
	}
	for _, f := range p.respellings(cursor) {
		all[f.Path] = f
	}
	for _, path := range sorted(all) {
		list = append(list, all[path])
	}
	return list
}

// openFolders makes the folders that the plan works in writable, the root
// included, which holds the transaction's record. It gives their modes before.
func (p *Plan) openFolders() (opened map[string]uint32) {
	cursor := p.root.Cursor()
	defer cursor.Close()
	opened = map[string]uint32{}
	for _, path := range sorted(workspace.Ancestors(slices.Concat(sorted(p.files), sorted(p.folders), sorted(p.moves), slices.Collect(maps.Values(p.moves))))) {
		// If that fails, so does the transaction, and it says why.
		if mode := cursor.FolderMode(path); mode != 0 && mode&ownerWrites != ownerWrites && chmod(cursor, path, mode|ownerWrites) == nil {
			opened[path] = mode
		}
	}
	return opened
}

// setModes goes upwards, since a mode may shut the way to what lies below.
func (p *Plan) setModes(modes map[string]uint32) {
	cursor := p.root.Cursor()
	defer cursor.Close()
	for _, path := range slices.Backward(sorted(modes)) {
		if err := chmod(cursor, path, modes[path]); !workspace.IsAbsent(err) && cursor.FolderMode(path) != modes[path] {
			p.noteFailure("chmod", path, err)
		}
	}
}

// arrangeFolders makes, moves and removes folders, once the files are in place.
// It adds the modes that the folders are to have.
func (p *Plan) arrangeFolders(modes map[string]uint32) {
	cursor := p.root.Cursor()
	defer cursor.Close()
	p.respell()
	paths := sorted(p.folders)
	for _, path := range paths {
		f := p.folders[path]
		if f.New != 0 {
			modes[path] = f.New
		}
		if f.Old == 0 {
			p.noteFailure("make", path, makeFolder(cursor, path, 0o700))
		}
	}
	for _, from := range sorted(p.moves) {
		if err := MoveBack(p.root, from, p.moves[from]); err != nil {
			p.note(from, result.LeftMovedIn, "it cannot be moved back to "+p.moves[from]+": "+err.Error())
		}
	}
	cursor.Close()
	for _, path := range slices.Backward(paths) {
		if parent, name, err := cursor.Parent(path); err == nil && p.folders[path].New == 0 {
			_ = unix.Unlinkat(parent, name, unix.AT_REMOVEDIR) // one that holds something stays
		}
	}
}

// makeFolder makes any missing parents too.
func makeFolder(cursor *workspace.Cursor, path string, permissions uint32) error {
	above, name := workspace.Split(path)
	if _, err := cursor.Folder(above); errors.Is(err, unix.ENOENT) {
		_ = makeFolder(cursor, above, 0o777) // the next call tells of a failure
	}
	parent, err := cursor.Folder(above)
	if err == nil {
		err = unix.Mkdirat(parent, name, permissions)
	}
	if errors.Is(err, unix.EEXIST) {
		return nil
	}
	return err
}

// MoveBack renames something whole, and replaces nothing. The folders that it has to make are private.
func MoveBack(root *workspace.Root, from, to string) error {
	cursor := root.Cursor()
	defer cursor.Close()
	source, _ := cursor.Stat(from)
	// A disk that ignores letter case shows the source under its old name too.
	if target, _ := cursor.Stat(to); target.Exists() && target.Inode != source.Inode {
		return unix.EEXIST
	}
	for _, folder := range sorted(workspace.Ancestors([]string{to}))[1:] {
		_ = makeFolder(cursor, folder, 0o700) // Rename tells of a failure
	}
	return root.Rename(from, to)
}

func (p *Plan) noteFailure(verb, path string, err error) {
	if err != nil {
		p.note(cmp.Or(path, "."), result.LeftFailed, problem.Of(workspace.Failed(verb, path, err))[0].Message)
	}
}

func chmod(cursor *workspace.Cursor, path string, mode uint32) error {
	fd, err := cursor.OpenFolder(path)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Fchmod(fd, mode&workspace.PermissionBits)
}
