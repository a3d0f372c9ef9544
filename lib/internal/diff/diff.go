// Package diff finds the lines that differ between two texts. It does no I/O.
//
// Invariant: replacing each run's old lines by its new ones turns the old text
// into the new, and the counts are those of git diff --minimal. Limit: where
// both texts have over about 180,000 lines in play and tens of thousands of
// them are out of order, the diff may be longer than git's, so that time stays
// linear.
package diff

import (
	"bytes"
	"sync"
)

// Diff is how two texts differ. A line includes its line ending.
type Diff struct {
	Old, New             []byte
	Runs                 []Run
	Additions, Deletions int
}

// Run is old lines replaced by new ones. One of the two may be empty.
type Run struct{ Old, New Span }

// Span is Count lines from Line (counted from 0), which are bytes Start to End.
type Span struct{ Line, Count, Start, End int }

// margin is how many equal lines on either side of the changes are split, to
// give runs room to slide.
const margin = 48

// differ is the working memory of one comparison, kept for the next.
type differ struct {
	before, after side
	classes       classes
	search        search
}

var differs sync.Pool

// maxPooledLines lets the working memory of an outsize comparison go at once.
const maxPooledLines = 1 << 18

// Lines compares two texts. It is safe for concurrent use.
func Lines(before, after []byte) Diff {
	d := Diff{Old: before, New: after}
	if len(before) == 0 || len(after) == 0 {
		if len(before)+len(after) > 0 {
			d.add(Run{Span{Count: CountLines(before), End: len(before)}, Span{Count: CountLines(after), End: len(after)}})
		}
		return d
	}
	head, tail := CommonLines(before, after)
	if head == len(before) && head == len(after) {
		return d
	}
	if oldEnd, newEnd := len(before)-tail, len(after)-tail; isOneLine(before[head:oldEnd]) && isOneLine(after[head:newEnd]) {
		line := CountLines(before[:head])
		d.add(Run{Span{line, 1, head, oldEnd}, Span{line, 1, head, newEnd}})
		return d
	}
	w, _ := differs.Get().(*differ)
	if w == nil {
		w = &differ{}
	}
	changed := windowIn(before, head, tail)
	w.before.split(before, changed)
	w.after.split(after, changed)
	w.markChanges()
	w.before.slide(&w.after)
	w.after.slide(&w.before)
	d.collect(&w.before, &w.after)
	w.before.text, w.after.text = nil, nil
	if len(w.before.starts)+len(w.after.starts) <= maxPooledLines {
		differs.Put(w)
	}
	return d
}

// CountLines counts the lines of text, an unfinished last one included.
func CountLines(text []byte) int {
	n := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		n++
	}
	return n
}

func isOneLine(text []byte) bool { return len(text) > 0 && lineEnd(text, 0) == len(text) }

func (d *Diff) add(run Run) {
	d.Runs = append(d.Runs, run)
	d.Deletions += run.Old.Count
	d.Additions += run.New.Count
}

// collect turns the sides' marks into runs.
func (d *Diff) collect(before, after *side) {
	firstLine := CountLines(before.text[:before.starts[0]])
	span := func(s *side, g group) Span {
		return Span{Line: firstLine + g.start, Count: g.size(), Start: int(s.starts[g.start]), End: int(s.starts[g.end])}
	}
	for i, j := 0, 0; i <= len(before.changed); {
		removed, added := nextRun(before, after, i, j)
		if removed.size()+added.size() > 0 {
			d.add(Run{span(before, removed), span(after, added)})
		}
		i, j = removed.end+1, added.end+1
	}
}

// sized gives n zeroed elements, in the memory of s if they fit.
func sized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}
