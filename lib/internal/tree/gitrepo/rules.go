package gitrepo

import (
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/tree/ignore"
)

// IgnoreFile is the name of a folder's own rules.
const IgnoreFile = ".gitignore"

// VenvMarker is the file at the top of a Python virtual environment.
const VenvMarker = "pyvenv.cfg"

// Everything stands in for the rules of a virtual environment outside a repository.
// It leaves the marker in view, or making one would hide a folder without a trace.
const Everything = "*\n!/" + VenvMarker

// ReadIgnoreFile reads a folder's rules. As in git, a file that is a symlink or
// cannot be read ignores nothing.
func ReadIgnoreFile(dir int, path string) string {
	content, _ := fsys.ReadFile(dir, path, unix.O_NOFOLLOW)
	return content
}

// Rules is the stack of ignore files in force in one folder. It is immutable,
// and a nil Rules ignores nothing. Paths are relative to the root of the walk,
// and a folder is given as a prefix: "" or "a/b/".
type Rules struct {
	weaker        *Rules
	base          *Base
	folder, above string
	own           bool                // it is the folder's ignore file, and no layer of the base
	list          func() *ignore.List // compiled on first need
}

// Start gives the rules that base sets for folder, without the folder's own.
func Start(base *Base, folder string) *Rules {
	rules := &Rules{base: base}
	for _, layer := range base.Layers {
		if layer.Text != "" {
			rules = rules.With(folder, layer.Text)
			rules.above, rules.own = layer.Above, false
		}
	}
	return rules
}

// With adds the ignore file of folder.
func (r *Rules) With(folder, text string) *Rules {
	if r == nil || text == "" {
		return r
	}
	return &Rules{weaker: r, base: r.base, folder: folder, own: true, list: sync.OnceValue(func() *ignore.List {
		return ignore.Parse(text, r.base.Fold)
	})}
}

// InRepo reports whether the rules are a repository's.
func (r *Rules) InRepo() bool { return r != nil && r.base.InRepo }

// Folds reports whether letter case does not count.
func (r *Rules) Folds() bool { return r != nil && r.base.Fold }

// Ignores judges one entry of the folder that the rules are for. Unlike in git, an
// ignore file cannot ignore itself: it could then hide a folder without a trace.
func (r *Rules) Ignores(path string, isDir bool) bool {
	for ; r != nil && r.list != nil; r = r.weaker {
		if r.own && path[len(r.folder):] == IgnoreFile {
			continue
		}
		if verdict := r.list().Match(r.above+path[len(r.folder):], isDir); verdict != ignore.Unmatched {
			return verdict == ignore.Matched
		}
	}
	return false
}

// HidesFolder reports whether name is the file by which a folder with these rules of its own
// hides from git or from ah, as a tool's cache does.
func HidesFolder(name, rules string) bool {
	if rules == Everything {
		return name == VenvMarker
	}
	return name == IgnoreFile && ignore.Parse(rules, false).Match(name, false) == ignore.Matched
}

// RootRules reads the rules in force in root, an absolute path.
func RootRules(root string) *Rules {
	return Start(BaseOf(Find(root), root), "").With("", ReadIgnoreFile(unix.AT_FDCWD, filepath.Join(root, IgnoreFile)))
}

// Enter reads the rules in force in folder, a child of the one that r is for.
func (r *Rules) Enter(root, folder string) *Rules {
	if r == nil {
		return nil
	}
	dir := filepath.Join(root, folder)
	if repo := At(dir); repo != nil {
		r = Start(BaseOf(repo, dir), folder)
	}
	if !r.InRepo() {
		if _, err := os.Lstat(filepath.Join(dir, VenvMarker)); err == nil {
			return r.With(folder, Everything)
		}
	}
	return r.With(folder, ReadIgnoreFile(unix.AT_FDCWD, filepath.Join(dir, IgnoreFile)))
}
