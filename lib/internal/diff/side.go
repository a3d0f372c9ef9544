package diff

import (
	"bytes"
	"slices"

	"ah/lib/internal/text"
)

// side is the stretch of one text that holds the changes, split into lines.
type side struct {
	text     []byte
	starts   []uint32 // where each line starts, and where the last one ends
	changed  []bool   // for each line
	from, to int      // the lines between the texts' common head and tail

	class []int32 // for each of those; equal lines share one
	kinds []kind  // likewise
	kept  []int32 // the classes of the lines that are left for the search
	found []bool  // for each of those: the search found it changed
}

// window is the part of either text that is split: the lines that differ, and a margin of common ones.
type window struct {
	head, tail   int // the bytes outside it
	above, below int // the lines of its margin
}

// windowIn takes the byte lengths of the common head and tail.
func windowIn(text []byte, head, tail int) window {
	start, above := linesUp(text, head, margin)
	end, below := linesDown(text, len(text)-tail, margin)
	return window{start, len(text) - end, above, below}
}

func (s *side) split(text []byte, w window) {
	start, end := w.head, len(text)-w.tail
	count := CountLines(text[start:end])
	s.text, s.from, s.to = text, w.above, count-w.below
	s.starts = slices.Grow(s.starts[:0], count+1)
	for at := start; at < end; at = lineEnd(text, at) {
		s.starts = append(s.starts, uint32(at))
	}
	s.starts = append(s.starts, uint32(end))
	s.changed = sized(s.changed, count)
}

func (s *side) line(i int) []byte { return s.text[s.starts[i]:s.starts[i+1]] }

// lineEnd is where the line that holds the byte at ends.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// linesUp moves from the start of a line by at most n lines.
func linesUp(text []byte, at, n int) (to, moved int) {
	for ; moved < n && at > 0; moved++ {
		at = bytes.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at, moved
}

func linesDown(text []byte, at, n int) (to, moved int) {
	for ; moved < n && at < len(text); moved++ {
		at = lineEnd(text, at)
	}
	return at, moved
}

// CommonLines measures the whole lines that both texts start and end with.
func CommonLines(a, b []byte) (head, tail int) {
	head = len(text.CommonPrefix(text.View(a), text.View(b)))
	if head == len(a) && head == len(b) {
		return head, 0
	}
	head = bytes.LastIndexByte(a[:head], '\n') + 1
	a, b = a[head:], b[head:]
	tail = commonSuffix(a, b)
	startsLine := func(text []byte) bool { return tail == len(text) || text[len(text)-tail-1] == '\n' }
	if !startsLine(a) || !startsLine(b) {
		tail = len(a) - lineEnd(a, len(a)-tail)
	}
	return head, tail
}

// block is how many bytes are compared at once, by vector instructions.
const block = 128

func commonSuffix(a, b []byte) int {
	i, j := len(a), len(b)
	for i >= block && j >= block && bytes.Equal(a[i-block:i], b[j-block:j]) {
		i, j = i-block, j-block
	}
	for i > 0 && j > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	return len(a) - i
}
