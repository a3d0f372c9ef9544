package gitrepo

import (
	"path"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/fsys"
)

// Tree says what git makes of single files below a root. It reads only the folders
// on the way to them, each once. It is safe for concurrent use.
type Tree struct {
	root string
	// AttributeFiles, if set before the first question, stand in for those on disk. The keys are their paths.
	AttributeFiles map[string]string

	mutex   sync.Mutex
	folders map[string]*treeFolder // by prefix: "" or "a/b/"
}

// treeFolder is what is in force in one folder.
type treeFolder struct {
	repo       *Repo // nil outside any
	index      func() (*Index, error)
	attributes attributeStack
	strongest  attributeStack // the repository's info/attributes
	rules      func() (rules *Rules, ignored bool)
	dependency func() string
}

// NewTree takes an absolute path, and reads nothing yet.
func NewTree(root string) *Tree { return &Tree{root: root, folders: map[string]*treeFolder{}} }

// Repo gives the repository that holds the root, or nil.
func (t *Tree) Repo() *Repo { return t.folderOf("").repo }

// Attributes gives a file's attributes.
func (t *Tree) Attributes(file string) Attributes {
	folder, name := path.Split(file)
	return t.AttributesIn(folder)(name)
}

// AttributesIn gives Attributes for the names in one folder: "" or "a/b/".
func (t *Tree) AttributesIn(folder string) func(name string) Attributes {
	f := t.folderOf(folder)
	stack := slices.Concat(f.attributes, f.strongest)
	return func(name string) Attributes {
		if len(stack) == 0 {
			return nil
		}
		return stack.of(fsys.From(t.root, folder+name))
	}
}

// Tracks reports whether a file is in the index.
func (t *Tree) Tracks(file string) bool {
	f := t.folderOf(file)
	if f.repo == nil {
		return false
	}
	index, err := f.index()
	return err == nil && index.Tracks(fsys.From(t.root, file)[len(fsys.From(f.repo.Top, "")):], false)
}

// Ignores reports whether git would show no change to a file.
func (t *Tree) Ignores(file string) bool {
	rules, ignored := t.folderOf(file).rules()
	return (ignored || rules.Ignores(file, false)) && !t.Tracks(file)
}

// IgnoresMode reports whether git would not show that a file's executable bit changed.
func (t *Tree) IgnoresMode(file string) bool {
	repo := t.folderOf(file).repo
	return repo != nil && repo.settings.ignoreModes
}

// DependencyFolder gives the name of the outermost folder above a file that git ignores
// and that tools fill with dependencies or caches, or "".
func (t *Tree) DependencyFolder(file string) string { return t.folderOf(file).dependency() }

// SHA256 reports whether the root's repository names objects by that hash.
func (t *Tree) SHA256() bool {
	repo := t.Repo()
	return repo != nil && repo.settings.sha256
}

func (t *Tree) folderOf(file string) *treeFolder {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	prefix, _ := path.Split(file)
	return t.folder(prefix)
}

func (t *Tree) folder(prefix string) *treeFolder {
	if f := t.folders[prefix]; f != nil {
		return f
	}
	dir, f := filepath.Join(t.root, prefix), &treeFolder{}
	if prefix == "" {
		f.enterRepo(Find(dir), dir)
		f.rules = sync.OnceValues(func() (*Rules, bool) { return RootRules(t.root), false })
		f.dependency = func() string { return "" }
	} else {
		name := prefix[:len(prefix)-1]
		above, _ := path.Split(name)
		parent := t.folder(above)
		*f = *parent
		f.enterRepo(At(dir), dir)
		f.rules = sync.OnceValues(func() (*Rules, bool) {
			rules, ignored := parent.rules()
			return rules.Enter(t.root, prefix), ignored || rules.Ignores(name, true)
		})
		f.dependency = sync.OnceValue(func() string {
			if _, ignored := f.rules(); ignored && parent.dependency() == "" && mayHoldDependencies(dir) {
				return path.Base(name)
			}
			return parent.dependency()
		})
	}
	content, replaced := t.AttributeFiles[prefix+AttributesFile]
	if !replaced {
		content = ReadIgnoreFile(unix.AT_FDCWD, filepath.Join(dir, AttributesFile))
	}
	f.attributes = f.attributes.with(fsys.From(dir, ""), content, f.repo != nil && f.repo.settings.ignoreCase)
	t.folders[prefix] = f
	return f
}

// enterRepo starts afresh with what a repository, if there is one, sets for dir from above.
func (f *treeFolder) enterRepo(repo *Repo, dir string) {
	if repo == nil {
		return
	}
	*f = treeFolder{repo: repo, index: sync.OnceValues(repo.ReadIndex)}
	top, fold := fsys.From(repo.Top, ""), repo.settings.ignoreCase
	global, _ := readFile(resolve(top, repo.settings.attributesFile))
	info, _ := readFile(filepath.Join(repo.commonDir, "info", "attributes"))
	f.attributes, f.strongest = f.attributes.with(top, global, fold), f.strongest.with(top, info, fold)
	for end := len(top) - 1; end < len(dir)-1; end++ {
		if above := dir[:end+1]; dir[end] == '/' {
			f.attributes = f.attributes.with(above, ReadIgnoreFile(unix.AT_FDCWD, above+AttributesFile), fold)
		}
	}
}
