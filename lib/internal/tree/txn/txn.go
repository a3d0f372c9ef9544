// Package txn changes a set of files together or not at all.
//
// A commit writes a record in the root, stages each new file under a spare
// name, adds the staged files' stamps to the record, trades spare names for
// real ones, and sweeps up. Each stage is flushed before the next begins.
//
// Invariant: until the sweep, every old file is whole under its own name or a
// spare one, and the record and the tree together show which. Limit: a
// concurrent reader can see a commit half done, and a process that holds a
// file open keeps the old one.
package txn

import (
	"context"

	"ah/lib/internal/tree/workspace"
	"ah/lib/patch"
	"ah/lib/problem"
)

// Change takes one path from a known state to another.
type Change struct {
	// Path is clean, relative to the root, and has no symlink above its last name.
	Path string
	// Before is the file as a Cursor read it, or nil where there is none. A
	// folder at Path is then removed, provided the other changes empty it.
	Before *workspace.File
	// After is nil to delete the file. Folders that this empties go too.
	After *Content
	// Stays marks a file that was only read: it is checked against Before, and left alone.
	Stays bool
}

// Content is a file to write.
type Content struct {
	Pieces [][]byte // the bytes, or a symlink's target
	Mode   patch.Mode
	// Like is a regular file whose owner and permissions are kept, but for
	// the executable bits if Mode differs from its own. With none, the umask decides.
	Like *workspace.Info
	// LikePath, if set, is where that file is, for its extended attributes.
	LikePath string
	// Mask holds permission bits that the file must not get, as a umask does.
	Mask uint32
	// FolderMasks holds those of the folders above it, by path, should they have to be made.
	FolderMasks map[string]uint32
}

// Options are the caller's choices.
type Options struct {
	NoSync      bool // flush nothing: safe against a kill, not against a power cut
	KeepFolders bool // leave the folders that deletions empty
	// Turn is the caller's own long hold on the root, if it has one.
	Turn *workspace.Turn
	// Waiting, if set, is called before a wait for someone else's.
	Waiting func()
}

// Writer holds the turn to write in a root.
type Writer struct {
	// Recovered tells of the records that Begin found.
	Recovered []patch.Recovery
	// Unswept is why a commit that stands could not remove its own files.
	Unswept error
	// Staged, if set, is called when a commit has written its files. From then on it mostly waits for the disk.
	Staged func()

	root    *workspace.Root
	disk    disk
	options Options
	unlock  func()
}

// Begin waits for its turn and settles any commit that was cut short. Read
// the files to change after it, and Close the writer when done.
func Begin(ctx context.Context, root *workspace.Root, options Options) (*Writer, error) {
	unlock, err := root.LockToWrite(ctx, options.Turn, options.Waiting)
	if err != nil {
		return nil, err
	}
	w := &Writer{root: root, disk: system{}, options: options, unlock: unlock}
	if err := w.recoverAll(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Warnings says, after what was done, that a commit has left its own files behind, if it has.
func (w *Writer) Warnings(done string) []string {
	if w.Unswept == nil {
		return nil
	}
	return []string{done + ", but run ah-apply --recover to clean up: " + w.Unswept.Error()}
}

// Close gives up the turn.
func (w *Writer) Close() { w.unlock() }

// Commit makes all the changes, each to a different path, or none. If ctx ends
// before the last file is in place, it rolls back. The list is reordered and overwritten.
func (w *Writer) Commit(ctx context.Context, changes []Change) error {
	c, err := w.newCommit(changes)
	if err != nil || len(c.changes) == 0 {
		return err
	}
	if err := c.createRecord(); err != nil {
		return err
	}
	defer c.closeRecord()
	if err := c.run(ctx); err != nil {
		return c.abort(err)
	}
	// The changes stand. What a failed sweep leaves, the next writer removes.
	w.Unswept = c.sweep(true)
	return nil
}

// commit is a transaction in progress.
type commit struct {
	journal
	changes []Change // in the order of the record's entries
	sources []Change // those that stay
}

func (c *commit) run(ctx context.Context) error {
	for _, stage := range []func() error{
		c.writeIntent,
		func() error { return c.stageAll(ctx) },
		c.flushStaged,
		c.writeStamps,
		c.verifySources,
		func() error {
			return c.each(ctx, func(cursor *workspace.Cursor, i int) error { return c.changes[i].verify(cursor) })
		},
		func() error { return c.advance(ctx, func(*entry) bool { return true }) },
	} {
		if err := problem.Interrupted(ctx); err != nil {
			return err
		}
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (c *commit) abort(cause error) error {
	_, err := c.settle(true)
	if err == nil {
		return cause
	}
	stuck := problem.Newf(problem.IO, "remove the cause, then run ah-apply --recover", "the rollback failed too: %v", err)
	return append(problem.Of(cause), stuck)
}
