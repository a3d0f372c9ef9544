package plan

import (
	"ah/lib/internal/edit/guard"
	"ah/lib/internal/tree/workspace"
)

// pathState is what a resolved path holds: on disk, and after the jobs so far.
type pathState struct {
	path     string
	disk     workspace.Info
	original *version // the file on disk, if there is one
	current  *version
	previous *version // what current was when the diff numbered setIn began
	setIn    int32
	// displaced says that another file has taken the path from previous, which
	// a later section of the same diff must then rename or delete.
	displaced bool
	used      bool // the patch reads or sets it
	changed   bool // it ends up other than it is on disk
	racy      bool // see workspace.File
	hasBase   bool // the caller has given the file's digest
}

func (s *pathState) holdsEmptyFile() bool {
	return s.current == s.original && s.disk.IsRegular() && s.disk.Size == 0
}

// isSpecial reports a device, a FIFO or a socket.
func (s *pathState) isSpecial() bool {
	return s.disk.Exists() && !s.disk.IsFolder() && !s.disk.IsFile()
}

// purpose is why a path is being resolved.
type purpose uint8

const (
	asItStands purpose = iota
	forSource
	forDestination
)

// overlay is the tree as the sections so far leave it.
type overlay struct {
	cursor        *workspace.Cursor
	paths         map[string]*pathState
	diff          int32           // counts the diffs of a series, from 1
	leaving       map[string]bool // what this diff's git sections rename or delete
	purpose       purpose
	missingFolder string // the last path that was entered and is not on disk
}

func newOverlay(cursor *workspace.Cursor) *overlay {
	return &overlay{cursor: cursor, paths: map[string]*pathState{}}
}

func (o *overlay) stateOf(path string) (*pathState, error) {
	if s, ok := o.paths[path]; ok {
		return s, nil
	}
	info, err := o.stat(path)
	if err != nil {
		return nil, err
	}
	s := &pathState{path: path, disk: info}
	if info.IsFile() {
		l := &lineage{origin: s}
		l.first = version{lineage: l, mode: modeOf(info.GitMode())}
		s.original, s.current = &l.first, &l.first
	}
	if info.IsLink() {
		if err := s.original.lineage.load(o.cursor, false); err != nil {
			return nil, err
		}
	}
	o.paths[path] = s
	return s, nil
}

// stat describes what is on disk, and looks there only if that is not known.
func (o *overlay) stat(path string) (workspace.Info, error) {
	if s := o.paths[path]; s != nil {
		return s.disk, nil
	}
	if o.isInMissingFolder(path) {
		return workspace.Info{}, nil
	}
	return o.cursor.Stat(path)
}

// beforeDiff is what the path held when the current diff began.
func (o *overlay) beforeDiff(s *pathState) *version {
	if s.setIn == o.diff {
		return s.previous
	}
	return s.current
}

func (o *overlay) set(s *pathState, to *version) {
	s.previous, s.setIn, s.current = o.beforeDiff(s), o.diff, to
}

// isLeaving reports a file that a later section of this diff takes away.
func (o *overlay) isLeaving(s *pathState) bool { return s.setIn != o.diff && o.leaving[s.path] }

// Look implements guard.Tree. Git sorts its sections by name, so where a folder
// and a symlink change places, the section that adds one can come before that which removes the other.
func (o *overlay) Look(path string, entering bool) (guard.Kind, string, error) {
	// Folders yet to be made are not recorded: one path can name thousands.
	if entering && o.paths[path] == nil && o.isInMissingFolder(path) {
		return guard.Absent, "", nil
	}
	s, err := o.stateOf(path)
	if err != nil {
		return guard.Absent, "", err
	}
	if entering && !s.disk.Exists() {
		o.missingFolder = path
	}
	entersOldFolder := entering && o.purpose == forSource && o.beforeDiff(s) == nil
	entersDestination := entering && o.purpose == forDestination
	switch {
	case s.disk.IsFolder() && (s.current == nil || entersOldFolder):
		return guard.Folder, "", nil
	case s.isSpecial():
		return guard.Special, "", nil
	case s.current == nil || entersDestination && o.isLeaving(s):
		return guard.Absent, "", nil
	case s.current.isLink() && s.current.known:
		return guard.Link, string(s.current.content()), nil
	}
	return guard.File, "", nil
}

func (o *overlay) isInMissingFolder(path string) bool {
	return o.missingFolder != "" && workspace.Within(path, o.missingFolder)
}
