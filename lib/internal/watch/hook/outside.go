package hook

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/focus"
)

// Outside is what stands at the paths beyond the root that a command names. A
// word that names nothing is not kept, as it may be a password.
type Outside struct {
	Root string `json:"root"`
	Dir  string `json:"dir"` // where the command starts
	// Stamps holds each file's change time. A folder's is 0, as others change it all the time.
	Stamps map[string]int64 `json:"stamps,omitzero"`
}

// LookOutside notes those paths as they are now. It is nil if the command names none.
func LookOutside(root string, command focus.Command) *Outside {
	paths := focus.Read(root, command).Outside
	if len(paths) == 0 {
		return nil
	}
	o := &Outside{Root: root, Dir: command.Dir, Stamps: map[string]int64{}}
	for _, path := range paths {
		if stamp, exists := stampOf(path); exists {
			o.Stamps[path] = stamp
		}
	}
	return o
}

func stampOf(path string) (stamp int64, exists bool) {
	info, _ := workspace.InfoAt(unix.AT_FDCWD, path)
	if info.IsFolder() {
		return 0, true
	}
	return info.ChangeTime, info.IsFile()
}

// changed lists the paths that the call has changed, made or removed.
func (o *Outside) changed(call *Call) []string {
	command := call.Command()
	command.Dir = o.Dir // the host may have moved on
	paths := slices.AppendSeq(focus.Read(o.Root, command).Outside, maps.Keys(o.Stamps))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		before, existed := o.Stamps[path]
		now, exists := stampOf(path)
		return now == before && exists == existed || isScratch(path)
	})
}

// isScratch reports a temporary file. Agents write them all the time, and need no word about it.
func isScratch(path string) bool {
	temporary := holds(focus.Physical(os.TempDir()), path) || holds(focus.Physical("/tmp"), path)
	return temporary && gitrepo.Find(filepath.Dir(path)) == nil
}

func outsideNote(paths []string) string {
	return text.NoteOn("paths outside the root changed too, and are neither shown nor kept for an undo: ", paths)
}
