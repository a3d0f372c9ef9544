package fold

import (
	"bytes"
	"hash/maphash"
	"iter"

	"ah/lib/internal/diff"
	"ah/lib/internal/watch/report/token"
)

// A diff of tokens costs far more than one of lines where most of them differ.
const (
	maxFileBytes    = 1 << 20
	maxChangedBytes = 768 << 10
	cheapBytes      = 16 << 10 // a change this small is always split
	maxNewWords     = 500      // different ones; a tool brings few
	maxMovedLines   = 500
	digitShare      = 4 // text of which over one part in so many is digits is data
)

// worthSplitting is false for a large change that is a rewrite, new data or a sorted file.
func worthSplitting(d *diff.Diff) bool {
	changed := 0
	for _, r := range d.Runs {
		changed += r.Old.End - r.Old.Start + r.New.End - r.New.Start
	}
	switch {
	case max(len(d.Old), len(d.New)) > maxFileBytes || changed > maxChangedBytes:
		return false
	case changed <= cheapBytes:
		return true
	}
	// A word is known by a slot of this table, so a few new ones pass for old.
	var seen [1 << 17]bool
	slot := func(word []byte) *bool { return &seen[maphash.Bytes(seed, word)%uint64(len(seen))] }
	digits, newWords := 0, 0
	for _, r := range d.Runs {
		for word := range wordsIn(d.Old[r.Old.Start:r.Old.End]) {
			if *slot(word) = true; word[0] <= '9' {
				digits += len(word)
			}
		}
	}
	for _, r := range d.Runs {
		for word := range wordsIn(d.New[r.New.Start:r.New.End]) {
			if known := slot(word); !*known {
				*known, newWords = true, newWords+1
			}
			if newWords > maxNewWords {
				return false
			}
		}
	}
	isNewData := 2*digits*digitShare > changed && !sameWords(d.Old, d.New)
	return !isNewData && !isShuffle(d)
}

func isShuffle(d *diff.Diff) bool {
	const telling = 20 // bytes of a line that is not alike by chance
	if d.Deletions <= maxMovedLines {
		return false
	}
	gone, moved := map[uint64]bool{}, 0
	for _, r := range d.Runs {
		for line := range bytes.Lines(d.Old[r.Old.Start:r.Old.End]) {
			gone[maphash.Bytes(seed, line)] = len(bytes.TrimSpace(line)) >= telling
		}
	}
	for _, r := range d.Runs {
		for line := range bytes.Lines(d.New[r.New.Start:r.New.End]) {
			if gone[maphash.Bytes(seed, line)] {
				moved++
			}
		}
	}
	return moved > max(maxMovedLines, d.Additions/2)
}

func wordsIn(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for start, end := 0, 0; end < len(text); start = end + 1 {
			for end = start; end < len(text) && token.IsWordByte(text[end]); {
				end++
			}
			if end > start && !yield(text[start:end]) {
				return
			}
		}
	}
}

func sameWords(a, b []byte) bool {
	toWord := func(s []byte) []byte {
		for len(s) > 0 && !token.IsWordByte(s[0]) {
			s = s[1:]
		}
		return s
	}
	for a, b = toWord(a), toWord(b); len(a) > 0 && len(b) > 0 && a[0] == b[0]; {
		a, b = toWord(a[1:]), toWord(b[1:])
	}
	return len(a)+len(b) == 0
}
