package gitrepo

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// HeldIndex is an index as it was. Git replaces the file and never writes into it,
// so holding it open keeps its content, and nothing is read unless it has been replaced.
type HeldIndex struct {
	repo *Repo
	file *os.File
}

// HoldIndex gives nil if there is no index. Close the result.
func (r *Repo) HoldIndex() *HeldIndex {
	file, err := os.OpenFile(r.IndexPath(), os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	return &HeldIndex{r, file}
}

// Close lets go of the file.
func (h *HeldIndex) Close() { _ = h.file.Close() }

// Dropped gives the paths below dir, and relative to it, that git has ceased to track.
func (h *HeldIndex) Dropped(dir string) (dropped []string, err error) {
	held, err := h.file.Stat()
	if err != nil {
		return nil, err
	}
	if current, _ := os.Stat(h.repo.IndexPath()); os.SameFile(held, current) {
		return nil, nil
	}
	now, err := h.repo.ReadIndex()
	if err != nil {
		return nil, err
	}
	old, err := parseIndex(h.file, held.Size(), h.repo.idSize())
	if err != nil || old.shared == "" && string(old.paths) == now.paths {
		return nil, err
	}
	paths, err := h.repo.withShared(old)
	prefix := h.repo.Prefix(dir)
	for _, path := range paths {
		folder, isFolder := strings.CutSuffix(path, "/")
		if below, inside := strings.CutPrefix(folder, prefix); inside && !now.Tracks(folder, isFolder) {
			dropped = append(dropped, below)
		}
	}
	return dropped, err
}
