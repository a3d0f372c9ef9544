package snap

import (
	"context"

	"ah/lib/internal/tree/workspace"
)

// Examined is how many entries a monitored comparison with the snapshot looks at.
func (s *Snapshot) Examined(ctx context.Context) (int, error) {
	tree, err := workspace.Reopen(s.root)
	if err != nil {
		return 0, err
	}
	defer tree.Close()
	w, err := newWalk(ctx, tree, s.header, s.store)
	if err != nil {
		return 0, err
	}
	w.carry = true
	w.narrow(s)
	defer w.session.Close()
	w.run(s.top)
	return int(w.examined.Load()), nil
}

// WatchedPaths lists the files that the snapshot watches.
func (s *Snapshot) WatchedPaths() (paths []string) {
	s.top.each(func(path string, f *folder) {
		for entries := f.scan(); entries.Left() > 0; {
			if e := entries.next(); e.is(watched) {
				paths = append(paths, workspace.Join(path, e.name))
			}
		}
	})
	return paths
}
