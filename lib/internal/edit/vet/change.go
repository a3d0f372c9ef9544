package vet

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/text"
)

// change is one file before and after an edit.
type change struct {
	path     string
	kind     kind
	old      string
	oldBytes []byte
	pieces   [][]byte
	runs     []run

	succeedsAnother, isRewrite bool

	// These cost a pass over the file, so they wait until a check needs them.
	joined   []byte
	literals literals
	held     map[string]bool
}

// run is whole lines that were replaced by others.
type run struct {
	removed, added string
	at             int // where added starts in the new content
}

func newChange(path string, old []byte, pieces [][]byte) *change {
	// The view spares a copy of every file in the dry-run benchmarks. No problem quotes it.
	c := &change{path: path, kind: kindOf(path), old: text.View(old), oldBytes: old, pieces: pieces, runs: make([]run, 0, len(pieces)/2+1)}
	var added []byte
	oldAt, newAt := 0, 0 // where the open run starts
	for _, piece := range pieces {
		from, isKept := text.OffsetIn(old, piece)
		if !isKept || from < oldAt {
			added = extend(added, piece)
			continue
		}
		// A line that is kept only in part belongs to the run beside it.
		head, tail := 0, bytes.LastIndexByte(piece, '\n')+1
		if !endsLine(added) || !endsLine(old[:from]) {
			head = bytes.IndexByte(piece, '\n') + 1
		}
		if tail == 0 {
			added = extend(added, piece)
			continue
		}
		added = extend(added, piece[:head])
		c.addRuns(old[oldAt:from+head], added, newAt)
		oldAt, newAt, added = from+tail, newAt+len(added)+tail-head, extend(nil, piece[tail:])
	}
	c.addRuns(old[oldAt:], added, newAt)
	return c
}

func endsLine(b []byte) bool { return len(b) == 0 || b[len(b)-1] == '\n' }

// extend is append that neither copies a first piece nor ever writes into one.
func extend(b, piece []byte) []byte {
	if len(b) == 0 {
		return piece[:len(piece):len(piece)]
	}
	return append(b, piece...)
}

// addRuns leaves out the lines that a replacement only repeats.
func (c *change) addRuns(removed, added []byte, at int) {
	for _, r := range diff.Lines(removed, added).Runs {
		c.runs = append(c.runs, run{text.View(removed[r.Old.Start:r.Old.End]), text.View(added[r.New.Start:r.New.End]), at + r.New.Start})
	}
}

// content is the new content.
func (c *change) content() string {
	if c.joined == nil {
		c.joined = bytes.Join(c.pieces, nil)
	}
	return text.View(c.joined)
}

// holds reports whether the new content has any of some fixed texts. It may be asked for every line.
func (c *change) holds(texts ...string) bool {
	if c.held == nil {
		c.held = map[string]bool{}
	}
	return slices.ContainsFunc(texts, func(s string) bool {
		if _, known := c.held[s]; !known {
			c.held[s] = strings.Contains(c.content(), s)
		}
		return c.held[s]
	})
}

// lines yields each added line's offset in the new content, and its text without the ending.
func (r run) lines() iter.Seq2[int, string] { return linesOf(r.added, r.at) }

func linesOf(s string, start int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := start
		for line := range strings.Lines(s) {
			if !yield(at, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
				return
			}
			at += len(line)
		}
	}
}

// addedLines yields the lines of every run.
func (c *change) addedLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, r := range c.runs {
			for at, line := range r.lines() {
				if !yield(at, line) {
					return
				}
			}
		}
	}
}

// hadLine reports whether any line of the old content passes a test.
func (c *change) hadLine(test func(line string) bool) bool {
	for _, line := range linesOf(c.old, 0) {
		if test(line) {
			return true
		}
	}
	return false
}
