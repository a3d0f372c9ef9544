package fold

import (
	"bytes"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/text"
	"ah/lib/internal/watch/report/token"
)

// maxSwapLength bounds a swap. Longer text is only recognised as whole lines.
const maxSwapLength = 80

// Lines is a range of lines, counted from 0. To is not in it.
type Lines struct{ From, To int }

func (l Lines) count() int { return l.To - l.From }

// Place is old lines, and the new ones that took their place.
type Place struct{ Old, New Lines }

func (p Place) size() int { return p.Old.count() + p.New.count() }

func (p Place) endsAfterStartOf(other Place) bool {
	return other.Old.From < p.Old.To || other.New.From < p.New.To
}

// ShowsMoreThan reports whether p makes the better example: it has old and new lines, and few.
func (p Place) ShowsMoreThan(other Place) bool {
	twoSided := func(p Place) bool { return p.Old.count() > 0 && p.New.count() > 0 }
	return twoSided(p) && (!twoSided(other) || p.size() < other.size())
}

// swap is a little text that replaced another inside a line. Either may be
// empty. The zero swap stands for a change that is too long or too common to know again.
type swap struct {
	from, to string
	where    shape // for a small number, since 5 to 0 is another edit wherever it stands
}

// difference is a swap at one place.
type difference struct {
	swap
	likeness
	words Lines // in the ledger, while its file is being split
}

// spot is the differences of meaning that share their lines.
type spot struct {
	Place
	swaps []difference
	pivot shape // of the old tokens from its first swap to its last
}

// run is a run of the line diff, with its lines as hashes.
type run struct {
	Place
	old, new []uint64
	key      uint64
	isLayout bool   // its old and new lines have the same words
	spots    []spot // those that start in it, or just before
}

// Parts is a file's change, split up so that it can be compared with others.
type Parts struct {
	Repunctuated bool // its layout differs by more than white space
	runs         []run
}

// Splitter splits one file's change after another. Each goroutine needs its own.
type Splitter struct {
	old, new  token.List
	masked    []byte
	ledger    ledger
	extension string // of the file at hand
}

// Split gives nil for a change that has nothing to gain from folding.
func (s *Splitter) Split(file string, d *diff.Diff) *Parts {
	if !worthSplitting(d) {
		return nil
	}
	s.extension = strings.ToLower(path.Ext(file))
	parts := &Parts{runs: make([]run, len(d.Runs))}
	for i, r := range d.Runs {
		parts.runs[i] = s.hashed(d, r)
	}
	// Only a change that may be layout needs the whole file read, to learn what is inside a string.
	mayBeLayout := false
	for i, r := range d.Runs {
		s.old.Exact(d.Old[r.Old.Start:r.Old.End], r.Old.Line)
		s.new.Exact(d.New[r.New.Start:r.New.End], r.New.Line)
		if parts.runs[i].spots, mayBeLayout = s.compare(parts.runs[i].Place, nil, true); mayBeLayout {
			break
		}
	}
	if mayBeLayout {
		s.ledger.reset()
		s.old.Meaning(file, d.Old)
		s.new.Meaning(file, d.New)
		spots, _ := s.compare(Place{Lines{To: diff.CountLines(d.Old)}, Lines{To: diff.CountLines(d.New)}}, parts.runs, false)
		parts.deal(spots)
		// A run without spots may only be where the two diffs disagree.
		for i, r := range d.Runs {
			parts.runs[i].isLayout = len(spots) == 0 || sameWords(d.Old[r.Old.Start:r.Old.End], d.New[r.New.Start:r.New.End])
		}
		parts.Repunctuated = slices.ContainsFunc([]byte(`,;("`), func(mark byte) bool {
			return bytes.Count(d.Old, []byte{mark}) != bytes.Count(d.New, []byte{mark})
		})
	}
	s.ledger.markMoves(parts)
	return parts
}

// deal gives each spot to the first run that does not end before it.
func (p *Parts) deal(spots []spot) {
	for i := range p.runs {
		r, n := &p.runs[i], 0
		for n < len(spots) && (i == len(p.runs)-1 || r.endsAfterStartOf(spots[n].Place)) {
			n++
		}
		r.spots, spots = spots[:n], spots[n:]
	}
}

var seed = maphash.MakeSeed()

// hashed ignores the value of each number that the run replaces: setting a year
// or a version is one edit, whatever it was before.
func (s *Splitter) hashed(d *diff.Diff, r diff.Run) run {
	hashes := make([]uint64, 0, r.Old.Count+r.New.Count)
	for line := range bytes.Lines(d.Old[r.Old.Start:r.Old.End]) {
		s.masked = appendMasked(append(s.masked[:0], '-'), line, d.New[r.New.Start:r.New.End])
		hashes = append(hashes, maphash.Bytes(seed, s.masked))
	}
	for line := range bytes.Lines(d.New[r.New.Start:r.New.End]) {
		hashes = append(hashes, maphash.Bytes(seed, line))
	}
	hashed := run{old: hashes[:r.Old.Count], new: hashes[r.Old.Count:]}
	hashed.Place = Place{Lines{r.Old.Line, r.Old.Line + r.Old.Count}, Lines{r.New.Line, r.New.Line + r.New.Count}}
	for _, hash := range hashes {
		hashed.key = maphash.Comparable(seed, [2]uint64{hashed.key, hash})
	}
	return hashed
}

// appendMasked adds line, with one mark for each number that the added text lacks.
func appendMasked(out, line, added []byte) []byte {
	const digits, maxSearched = "0123456789", 2 << 10
	for len(added) > 0 && len(added) <= maxSearched {
		start := bytes.IndexAny(line, digits)
		if start < 0 {
			break
		}
		rest := bytes.TrimLeft(line[start:], digits)
		number := line[start : len(line)-len(rest)]
		if !bytes.Contains(added, number) {
			number = []byte{0}
		}
		out, line = append(append(out, line[:start]...), number...), rest
	}
	return append(out, line...)
}

// compare finds the spots where the two lists of tokens differ, which are of the lines in all.
// If untouched lines are among those, runs are the changed ones. If exact, it gives up on the first that may be layout.
func (s *Splitter) compare(all Place, runs []run, exact bool) (spots []spot, mayBeLayout bool) {
	first, done := 0, 0 // the old tokens at which the last spot starts, and the last swap ends
	for before, after := range s.differences(runs) {
		before, after = s.slid(before, after, before.From-done)
		done = before.To
		from, to := s.old.Text(before.From, before.To), s.new.Text(after.From, after.To)
		if exact && !isPlain(from, to, before.count() > 0, after.count() > 0) {
			return nil, true
		}
		place := Place{linesOf(&s.old, before, &s.new, after, all.Old.To), linesOf(&s.new, after, &s.old, before, all.New.To)}
		was, is := side{&s.old, before}, side{&s.new, after}
		found := difference{swapOf(from, to), likenessOf(was, is, s.extension), s.ledger.note(was, is)}
		if isSmallNumber(found.from) || isSmallNumber(found.to) {
			found.where = found.shape
		}
		if n := len(spots) - 1; n >= 0 && spots[n].endsAfterStartOf(place) {
			spots[n].Old, spots[n].New = spots[n].Old.join(place.Old), spots[n].New.join(place.New)
			spots[n].swaps = append(spots[n].swaps, found)
			spots[n].pivot = pivotOf(side{&s.old, Lines{first, before.To}})
		} else {
			spots, first = append(spots, spot{Place: place, swaps: []difference{found}}), before.From
		}
	}
	return spots, false
}

// slid moves tokens that came or went back to the start of their line, by at most room, if
// that is the same change. A diff starts them later where the next line begins alike.
func (s *Splitter) slid(before, after Lines, room int) (Lines, Lines) {
	list, tokens := &s.new, after
	if after.count() == 0 {
		list, tokens = &s.old, before
	} else if before.count() > 0 {
		return before, after
	}
	for by := 1; by <= min(room, lookBack) && !list.StartsLine(tokens.From) && list.Same(tokens.From-by, list, tokens.To-by); by++ {
		if list.StartsLine(tokens.From - by) {
			return Lines{before.From - by, before.To - by}, Lines{after.From - by, after.To - by}
		}
	}
	return before, after
}

func (l Lines) join(later Lines) Lines {
	switch {
	case l.count() == 0 && later.count() > 0:
		return later
	case later.count() == 0:
		return l
	}
	return Lines{l.From, max(l.To, later.To)}
}

// linesOf gives the lines of some tokens. Where there are none, it gives those
// of their neighbours, unless the tokens that face them are whole lines.
func linesOf(list *token.List, tokens Lines, other *token.List, facing Lines, end int) Lines {
	if tokens.count() == 0 {
		if !other.StartsLine(facing.From) {
			tokens.From--
		}
		if !other.StartsLine(facing.To) {
			tokens.To++
		}
	}
	if tokens.From == len(list.Tokens) {
		return Lines{end, end}
	}
	first := int(list.Tokens[tokens.From].Line)
	if tokens.count() == 0 {
		return Lines{first, first}
	}
	return Lines{first, int(list.Tokens[tokens.To-1].Line) + 1}
}

// layoutMarks are the bytes that a formatter adds and removes.
const layoutMarks = " \t\r\n,;()'\"\\|*/#"

// isPlain reports whether a difference cannot be layout, nor have any in it:
// text that came or went, or a word that replaced another.
func isPlain(from, to []byte, removed, added bool) bool {
	if removed && added {
		return min(len(from), len(to)) > 0 && !bytes.ContainsAny(from, layoutMarks) && !bytes.ContainsAny(to, layoutMarks)
	}
	return len(bytes.Trim(from, layoutMarks))+len(bytes.Trim(to, layoutMarks)) > 0
}

// structure is the marks that only hold other text.
const structure = " \t,;()[]{}'\"`"

// swapOf gives the zero swap for brackets, quotes and white space alone: what
// those do depends on where they stand.
func swapOf(from, to []byte) swap {
	isBare := len(bytes.Trim(from, structure))+len(bytes.Trim(to, structure)) == 0
	isLong := max(len(from), len(to)) > maxSwapLength || bytes.ContainsRune(from, '\n') || bytes.ContainsRune(to, '\n')
	if isBare || isLong || bytes.Equal(bytes.TrimPrefix(from, []byte(text.BOM)), bytes.TrimPrefix(to, []byte(text.BOM))) {
		return swap{}
	}
	return swap{from: string(from), to: string(to)}
}

func isSmallNumber(s string) bool {
	return s != "" && len(s) < len("1000") && strings.Trim(s, "0123456789") == ""
}
