package gitrepo

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/tree/ignore"
)

// Index is the paths that a repository tracks, relative to its top.
type Index struct {
	// paths are sorted, and each ends in NUL. One string can be kept and searched
	// as it is. A folder that a sparse index stands for ends in a slash.
	paths   string
	encoded string // paths, then a byte for fold and one for sparse
	fold    bool
	sparse  bool
}

// IndexPath is the file that ReadIndex starts from. Any change to the tracked
// paths replaces it.
func (r *Repo) IndexPath() string { return cmp.Or(r.indexFile, filepath.Join(r.gitDir, "index")) }

// ReadIndex reads the tracked paths. A repository with no index tracks none.
func (r *Repo) ReadIndex() (*Index, error) {
	file, err := r.readIndexFile(r.IndexPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r.indexOf(file)
}

func (r *Repo) indexOf(file indexFile) (*Index, error) {
	if fold := r.settings.ignoreCase; file.shared != "" || fold { // else they are in order already
		paths, err := r.withShared(file)
		if err != nil {
			return nil, err
		}
		for i := 0; fold && i < len(paths); i++ {
			paths[i] = ignore.FoldCase(paths[i])
		}
		slices.Sort(paths)
		file = indexFile{}
		for _, path := range paths {
			file.add("", path)
		}
	}
	return r.DecodeIndex(text.View(append(file.paths, mark(r.settings.ignoreCase), mark(file.sparse)))), nil
}

// withShared lists the paths of an index, and those that it leaves to a shared one.
func (r *Repo) withShared(file indexFile) ([]string, error) {
	if file.shared == "" {
		return file.list(), nil
	}
	shared, err := r.readIndexFile(filepath.Join(r.gitDir, "sharedindex."+file.shared))
	if err != nil {
		return nil, err
	}
	paths := shared.list()
	if !dropMarked(paths, file.deleted) {
		return nil, errBadIndex
	}
	// Entries that a split index replaces or deletes have no name.
	return slices.DeleteFunc(append(paths, file.list()...), func(path string) bool { return path == "" }), nil
}

// Encoded is the same for two indexes that track the same paths.
func (x *Index) Encoded() string { return x.encoded }

// DecodeIndex reads what Encoded gave, without a copy. It gives nil if that does not fit the repository's settings.
func (r *Repo) DecodeIndex(encoded string) *Index {
	end := len(encoded) - 2
	if end < 0 || encoded[end] != mark(r.settings.ignoreCase) {
		return nil
	}
	return &Index{encoded: encoded, paths: encoded[:end], fold: r.settings.ignoreCase, sparse: encoded[end+1] == mark(true)}
}

func mark(set bool) byte {
	if set {
		return 'y'
	}
	return 'n'
}

func (r *Repo) readIndexFile(path string) (indexFile, error) {
	var stat unix.Stat_t
	fd, err := fsys.OpenRegular(unix.AT_FDCWD, path, 0, &stat)
	if err != nil {
		return indexFile{}, err
	}
	defer unix.Close(fd)
	return parseIndex(fsys.Descriptor(fd), stat.Size, r.idSize())
}

func (r *Repo) idSize() int {
	if r.settings.sha256 {
		return sha256Size
	}
	return sha1Size
}

// Differences gives the paths that one of two indexes holds more often than the other.
// If exact, Tracks answers differently only for those, as they are spelled, and for the folders above them.
func (x *Index) Differences(other *Index) (paths iter.Seq[string], exact bool) {
	namesEachFile := func(x *Index) bool { return !x.sparse && !x.fold }
	return func(yield func(string) bool) {
		for these, those := x.paths, other.paths; ; {
			same := strings.LastIndexByte(text.CommonPrefix(these, those), 0) + 1
			if these, those = these[same:], those[same:]; these == "" || those != "" && those < these {
				these, those = those, these
			}
			path, rest, found := strings.Cut(these, "\x00")
			if !found || !yield(path) {
				return
			}
			these = rest
		}
	}, namesEachFile(x) && namesEachFile(other)
}

// Tracks reports whether git tracks the file, or for a folder, a submodule there
// or anything inside. A sparse index does not name the files of the folders
// that it leaves out, so whatever is found there counts as tracked.
func (x *Index) Tracks(path string, isDir bool) bool {
	if x.fold {
		path = ignore.FoldCase(path)
	}
	if x.has(path) {
		return true
	}
	for i := 0; x.sparse && i < len(path); i++ {
		if path[i] == '/' && x.has(path[:i+1]) {
			return true
		}
	}
	return isDir && strings.HasPrefix(x.firstFrom(path+"/"), path+"/")
}

func (x *Index) has(path string) bool { return path != "" && x.firstFrom(path) == path }

// firstFrom gives the first path that does not sort before start, or "".
func (x *Index) firstFrom(start string) string {
	return x.pathAt(sort.Search(len(x.paths), func(offset int) bool { return x.pathAt(offset) >= start }))
}

// pathAt gives the path that holds the byte at offset.
func (x *Index) pathAt(offset int) string {
	path, _, _ := strings.Cut(x.paths[strings.LastIndexByte(x.paths[:offset], 0)+1:], "\x00")
	return path
}
