package secret

import (
	"bytes"
	"path"
	"slices"

	"ah/lib/internal/tree/fsys"
)

// maxCopySize bounds a secret that is compared.
const maxCopySize = 1 << 20

// Copies knows a secret under an ordinary name by its content, which covers hard links and the
// targets of symlinks too. It is for where there is no snapshot to ask: it looks in the root and
// in the file's own folder. It serves one goroutine.
type Copies struct {
	root     string
	byFolder map[string][][]byte // the secrets' content
}

// CopiesIn starts a search of the root.
func CopiesIn(root string) *Copies { return &Copies{root, map[string][][]byte{}} }

// Add takes the content of a secret that the search might not find.
func (c *Copies) Add(content []byte) { c.byFolder[""] = append(c.in(""), content) }

// Holds reports whether the content of a file, given in pieces, is that of a secret.
func (c *Copies) Holds(file string, pieces ...[]byte) bool {
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	return slices.ContainsFunc(c.OfSize(file, int64(size)), func(secret []byte) bool { return bytes.Equal(secret, slices.Concat(pieces...)) })
}

// OfSize gives the content of the secrets that a file of that size could be a copy of.
func (c *Copies) OfSize(file string, size int64) [][]byte {
	if size < MinCopySize || size > maxCopySize {
		return nil
	}
	folder, _ := path.Split(file)
	return slices.DeleteFunc(slices.Concat(c.in(""), c.in(folder)), func(secret []byte) bool { return int64(len(secret)) != size })
}

// in takes a folder as "" or "a/b/".
func (c *Copies) in(folder string) [][]byte {
	secrets, listed := c.byFolder[folder]
	if listed {
		return secrets
	}
	for name := range filesIn(fsys.From(c.root, folder)) {
		if file := folder + name; NamedIn(c.root, file) {
			secrets = append(secrets, readStart(fsys.From(c.root, file), maxCopySize+1))
		}
	}
	c.byFolder[folder] = secrets
	return secrets
}
