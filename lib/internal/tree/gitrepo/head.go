package gitrepo

import (
	"path/filepath"
	"strings"
)

const (
	symbolic = "ref: "
	branches = "refs/heads/"
	// reftableHead is what the HEAD file holds where the references are in tables.
	reftableHead = symbolic + branches + ".invalid"
	// maxSymbolicDepth is git's own bound.
	maxSymbolicDepth = 5
)

// Head is what a work tree has checked out.
type Head struct {
	Branch string // empty if HEAD is detached
	Commit string // empty on a branch that has none yet
}

// HeadOf gives the Head of the repository that holds dir, or the zero Head.
func HeadOf(dir string) Head { return locateAbove(dir).Head() }

// Head is the zero Head if r is nil.
func (r *Repo) Head() (head Head) {
	if r == nil {
		return head
	}
	value, lookUp := looseRef(r.gitDir, "HEAD"), fileRef
	if value == reftableHead {
		value, lookUp = tableRef(r.gitDir, "HEAD"), tableRef
	}
	for range maxSymbolicDepth {
		name, isSymbolic := strings.CutPrefix(value, symbolic)
		if !isSymbolic || !filepath.IsLocal(name) {
			break
		}
		head.Branch, value = strings.TrimPrefix(name, branches), lookUp(r.commonDir, name)
	}
	if strings.Trim(value, "0123456789abcdef") == "" {
		head.Commit = value
	}
	return head
}

func looseRef(gitDir, name string) string {
	content, _ := readFile(filepath.Join(gitDir, name))
	return strings.TrimSpace(content)
}

// fileRef gives an id, "ref: NAME" or nothing.
func fileRef(gitDir, name string) string {
	if value := looseRef(gitDir, name); value != "" {
		return value
	}
	packed, _ := readFile(filepath.Join(gitDir, "packed-refs"))
	if before, _, found := strings.Cut(packed, " "+name+"\n"); found {
		return before[strings.LastIndexByte(before, '\n')+1:]
	}
	return ""
}
