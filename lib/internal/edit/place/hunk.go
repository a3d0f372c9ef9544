package place

import (
	"iter"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/text"
	"ah/lib/patch"
)

// line is one line of a hunk. It is small enough to be passed in registers.
type line struct {
	mark byte
	raw  string // with its ending, unless the hunk says that it has none
}

func (l line) text() string { return content(l.raw) }

// reader walks the lines of a hunk. A copy reads ahead without moving it.
type reader struct {
	rest     string
	reversed bool // added and removed lines trade places
}

func (r *reader) next() (l line, ok bool) {
	for l.mark = patch.NoNewline; l.mark == patch.NoNewline; {
		end := strings.IndexByte(r.rest, '\n') + 1
		if end == 0 {
			return line{}, false
		}
		l.mark, l.raw = r.rest[0], r.rest[1:end]
		if end == 1 {
			l.mark, l.raw = patch.Context, "\n"
		}
		r.rest = r.rest[end:]
	}
	if r.rest != "" && r.rest[0] == patch.NoNewline {
		l.raw = l.raw[:len(l.raw)-1]
	}
	if r.reversed && l.mark != patch.Context {
		l.mark = patch.Added + patch.Removed - l.mark
	}
	return l, true
}

// all yields the lines that are left.
func (r reader) all() iter.Seq[line] {
	return func(yield func(line) bool) {
		for {
			if l, ok := r.next(); !ok || !yield(l) {
				return
			}
		}
	}
}

// nextBut skips lines that have a mark.
func (r *reader) nextBut(mark byte) (line, bool) {
	for {
		if l, ok := r.next(); !ok || l.mark != mark {
			return l, ok
		}
	}
}

// nextOld gives the next line that the file should hold.
func (r *reader) nextOld() (line, bool) { return r.nextBut(patch.Added) }

// nextNonblank gives the next line that the file should hold and that is not blank.
func (r *reader) nextNonblank() (line, bool) {
	for {
		if l, ok := r.nextOld(); !ok || !text.IsBlank(l.text()) {
			return l, ok
		}
	}
}

// tally counts lines, and those of them that are not blank.
type tally struct{ all, nonblank int32 }

func (t *tally) count(nonblank bool) {
	t.all++
	if nonblank {
		t.nonblank++
	}
}

// side describes a hunk's old text or its new text.
type side struct {
	tally
	changed      tally // the lines that the other side lacks
	changedBytes int32
	topBlanks    int32 // blank lines before the first nonblank one
	noNewline    bool
}

func (s *side) add(l line, nonblank bool) {
	s.count(nonblank)
	if s.nonblank == 0 {
		s.topBlanks++
	}
	if l.mark != patch.Context {
		s.changed.count(nonblank)
		s.changedBytes += int32(len(l.raw))
	}
	s.noNewline = ending(l.raw) == ""
}

// hunk is a body of marked lines, and its measures.
type hunk struct {
	lines        reader
	old, new     side
	anyIndent    bool  // its lines may be indented unevenly
	above, below tally // the context before the first change and after the last
}

func newHunk(body string) *hunk {
	h := &hunk{lines: reader{rest: body}}
	for l := range h.lines.all() {
		nonblank := !text.IsBlank(l.text())
		if l.mark != patch.Added {
			h.old.add(l, nonblank)
		}
		if l.mark != patch.Removed {
			h.new.add(l, nonblank)
		}
		switch {
		case l.mark != patch.Context:
			h.below = tally{}
		case h.old.changed.all+h.new.changed.all == 0:
			h.above.count(nonblank)
		default:
			h.below.count(nonblank)
		}
	}
	return h
}

// hunkOf spells an edit as a hunk, in which the lines that it keeps are context.
func hunkOf(before, after string) *hunk {
	before, after = terminated(before), terminated(after)
	var body strings.Builder
	body.Grow(len(before) + len(after))
	write := func(mark byte, lines string) {
		for line := range strings.Lines(lines) {
			body.WriteByte(mark)
			body.WriteString(line)
		}
	}
	kept := 0
	for _, run := range diff.Lines(text.Bytes(before), text.Bytes(after)).Runs {
		write(patch.Context, before[kept:run.Old.Start])
		write(patch.Removed, before[run.Old.Start:run.Old.End])
		write(patch.Added, after[run.New.Start:run.New.End])
		kept = run.Old.End
	}
	write(patch.Context, before[kept:])
	return newHunk(body.String())
}

func terminated(s string) string {
	if s != "" && ending(s) == "" {
		return s + "\n"
	}
	return s
}

// reversed is the hunk that finds this one's new text.
func (h *hunk) reversed() *hunk {
	back := *h
	back.old, back.new, back.lines.reversed = h.new, h.old, !h.lines.reversed
	return &back
}

// idle reports whether the hunk's new text is its old text.
func (h *hunk) idle() bool {
	if h.old.tally != h.new.tally || h.old.changedBytes != h.new.changedBytes {
		return false
	}
	before, after := h.lines, h.lines
	for l, ok := before.nextOld(); ok; l, ok = before.nextOld() {
		if other, _ := after.nextBut(patch.Removed); other.raw != l.raw {
			return false
		}
	}
	return true
}

// hasContext reports whether the hunk keeps a nonblank line.
func (h *hunk) hasContext() bool { return h.old.nonblank > h.old.changed.nonblank }

// leavesTrace reports whether finding the hunk's new text says that it was
// applied. Context on one side of a deletion is there either way.
func (h *hunk) leavesTrace() bool {
	return h.new.changed.nonblank > 0 || h.above.nonblank > 0 && h.below.nonblank > 0
}

// onlyRepeats reports whether the added lines are all punctuation or copies of
// the line before, so that finding them in place proves nothing.
func (h *hunk) onlyRepeats() bool {
	previous := ""
	for l := range h.lines.all() {
		if l.mark == patch.Added && l.text() != previous && text.HasWords(l.text()) {
			return false
		}
		previous = l.text()
	}
	return true
}
