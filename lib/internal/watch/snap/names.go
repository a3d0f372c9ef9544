package snap

import (
	"encoding/binary"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/store"
)

// maxLinks is the kernel's bound on the symlinks in one path.
const maxLinks = 40

// nameSet is the files that a command names, and the folders that lead to them.
// Only hashes are stored: any word of a command may be a name, and may be a secret.
type nameSet struct {
	hashes  map[uint64]bool
	added   []string            // the files that this process has named
	spelled map[string][]string // by folder; nil in a snapshot that was loaded
}

// shortSum is the start of a text's digest.
func shortSum(s string) uint64 {
	digest := store.Sum(text.Bytes(s))
	return binary.LittleEndian.Uint64(digest[:])
}

func (s *nameSet) has(file string) bool { return len(s.hashes) > 0 && s.hashes[shortSum(file)] }

func (s *nameSet) leadsThrough(folder string) bool { return len(s.hashes) > 0 && s.has(folder+"/") }

// with adds the files that the root-relative names stand for.
func (s nameSet) with(root *workspace.Root, names []string) nameSet {
	if len(names) == 0 {
		return s
	}
	s = nameSet{maps.Clone(s.hashes), slices.Clone(s.added), maps.Clone(s.spelled)}
	cursor := root.Cursor()
	defer cursor.Close()
	for _, name := range names {
		for _, file := range resolve(root, cursor, name) {
			s.add(file)
		}
	}
	for folder, names := range s.spelled {
		s.spelled[folder] = slices.Compact(slices.Sorted(slices.Values(names)))
	}
	return s
}

func (s *nameSet) add(file string) {
	s.added = append(s.added, file)
	for mark := ""; file != ""; mark = "/" {
		hash := shortSum(file + mark)
		if s.hashes[hash] {
			return
		}
		folder, name := workspace.Split(file)
		if s.hashes[hash], file = true, folder; s.spelled != nil {
			s.spelled[folder] = append(s.spelled[folder], name)
		}
	}
}

// resolve gives the symlinks that a name passes and the path where it ends,
// which need not exist. It gives nothing if that is outside the root or in .git.
func resolve(root *workspace.Root, cursor *workspace.Cursor, name string) (files []string) {
	if len(name) > unix.PathMax || strings.Contains(name, "\x00") || path.IsAbs(name) {
		return nil
	}
	at := ""
	for rest, inside := name, true; rest != ""; {
		var step string
		switch step, rest, _ = strings.Cut(rest, "/"); {
		case step == "" || step == ".":
		case strings.EqualFold(step, gitrepo.Marker):
			return nil
		case step == ".." && at == "":
			rest, inside = root.RelativeByAlias(path.Dir(root.Path()) + "/" + rest)
		case step == "..":
			at, _ = workspace.Split(at)
		default:
			next := workspace.Join(at, step)
			target, err := cursor.ReadLink(next)
			switch {
			case errors.Is(err, unix.ENAMETOOLONG) || len(files) > maxLinks:
				return nil
			case err != nil:
				at = next
			case path.IsAbs(target):
				files, at = append(files, next), ""
				rest, inside = root.RelativeByAlias(target + "/" + rest)
			default:
				files, rest = append(files, next), target+"/"+rest
			}
		}
		if !inside {
			return nil
		}
	}
	return append(files, at)
}
