package watch

import (
	"cmp"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
)

// outsidePaths is what stood at the paths outside the root that a command names, before it ran.
type outsidePaths map[string]workspace.Info

func lookOutside(paths []string) outsidePaths {
	found := outsidePaths{}
	for _, path := range paths {
		found[path], _ = workspace.InfoAt(unix.AT_FDCWD, path)
	}
	return found
}

// gone gives those that are now empty.
func (o outsidePaths) gone() (gone changes.Gone) {
	for path, before := range o {
		if now, _ := workspace.InfoAt(unix.AT_FDCWD, path); before.Exists() && !now.Exists() {
			gone.Add(path, before.ModTime)
		}
	}
	return gone
}

// note names those that changed and, for a gate, all that exist: it cannot vouch for
// them. A word that names nothing is left out, as it may be a password.
func (o outsidePaths) note(root string, gated bool) string {
	var changed, others []string
	for path, before := range o {
		now, _ := workspace.InfoAt(unix.AT_FDCWD, path)
		relative, _ := filepath.Rel(root, path)
		if len(path) < len(relative) {
			relative = ""
		}
		if now != before {
			changed = append(changed, cmp.Or(relative, path))
		} else if gated && now.Exists() {
			others = append(others, cmp.Or(relative, path))
		}
	}
	slices.Sort(changed)
	slices.Sort(others)
	return text.NoteOn("the command names paths outside the root, which are not watched: ", slices.Concat(changed, others))
}
