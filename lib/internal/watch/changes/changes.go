// Package changes describes how two states of a tree differ.
//
// Invariant: a path that could not be seen is in Skipped, and never among the
// changes. Limit: which edited files count as renamed is a judgement, and can
// differ from git's.
package changes

import (
	"slices"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/secret"
	"ah/lib/patch"
	"ah/lib/watch/result"
)

// Set is every difference between two states of a tree.
type Set struct {
	Root           string
	Scope          result.Scope
	Watched        int
	Note           string   // why the view is narrower than was asked
	Before, After  string   // snapshot ids; After is empty unless one was stored
	Step           int      // its number in the history, where a report is to give that
	Changes        []Change // sorted by Path
	Chmods         []Change // files whose permissions alone changed, in bits that git does not record
	Folders        []Folder // folders that came, went or got other permissions, parents first
	Lost           []Lost
	Skipped        []result.Skipped // what could not be seen; never also in Changes
	Head           *result.HeadMove // nil unless the repository's HEAD moved
	Forbidden      []string         // the paths that failed a gate, sorted
	Content        Content
	Secrets        secret.Fingerprints // of the secret files that the snapshots saw
	IncludeSecrets bool                // the snapshots were asked to keep secret files
	// Git and Listed are what a comparison with the working tree has read of it, so that a Screen need not. Either may be nil.
	Git    *gitrepo.Tree
	Listed secret.Listings
}

// Change is one path whose content, mode or existence differs.
type Change struct {
	Path     string
	OldPath  string   // set once renames have been paired
	Old, New *Version // nil where the file does not exist
	// Ignored says that git would not show the change: the file was watched only
	// because a command or a gate named it.
	Ignored bool
	// MovedIn says that New came from a place that was not watched, by a move, or as a copy or archive of
	// what is Gone. It may be the only copy, so an undo must neither delete nor overwrite it.
	MovedIn bool
}

// Lost is a file or folder that went, and of which only the name was known, such as an ignored one.
type Lost struct {
	Path string
	To   string // where it went, if that is known
}

// Folder is a change to a folder itself.
type Folder struct {
	Path     string // "" is the root
	Old, New uint32 // type and permission bits; 0 where it does not exist
}

// Version is a file or symlink at one moment.
type Version struct {
	Mode     patch.Mode
	Perm     uint32 // permission bits, for putting a deleted file back
	Size     int64
	Inode    uint64
	Digest   Digest
	Withheld result.Omission // what a snapshot knows; a Screen has the last word
	Kept     bool            // Content.Read can give the content
	Tracked  bool            // it is a secret, and git has it anyway
}

// Digest identifies content: equal digests mean equal bytes.
type Digest [20]byte

// Content gives the bytes of a file, or the target of a symlink.
type Content interface {
	// Read is safe for concurrent use. It may use buf as space for the result,
	// or else give memory of its own, which must not be changed.
	Read(version *Version, buf []byte) ([]byte, error)
}

// Forbids reports whether either end of a change failed a gate.
func (s *Set) Forbids(c *Change) bool {
	_, to := slices.BinarySearch(s.Forbidden, c.Path)
	_, from := slices.BinarySearch(s.Forbidden, c.OldPath)
	return to || from
}

// Operation says what happened to the file.
func (c *Change) Operation() patch.Operation {
	switch {
	case c.Old == nil:
		return patch.Create
	case c.New == nil:
		return patch.Delete
	case c.OldPath != "":
		return patch.Rename
	}
	return patch.Modify
}

// SameContent reports whether only the name or the mode changed.
func (c *Change) SameContent() bool {
	if c.Old == nil || c.New == nil {
		return false
	}
	return c.Old.Digest == c.New.Digest && c.Old.isLink() == c.New.isLink()
}

func (v *Version) isLink() bool { return v.Mode == patch.Symlink }
