package place

import (
	"math"
	"slices"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/edit/place/loose"
	"ah/lib/internal/text"
	"ah/lib/patch"
)

// findSubstring tries the tolerances that are stricter than any for whole lines.
func findSubstring(p *placer, t *task) []candidate {
	found := p.substringsAt(t, loose.Exact)
	if len(found) == 0 && strings.Contains(t.edit.Old, "\n") {
		found = p.substringsAt(t, loose.TrailingSpace)
	}
	// Starting inside an indentation is no better a match than whole lines at another depth.
	if c, ok := only(found); ok && p.startsInIndent(t.edit, c) && !t.wantsEveryMatch() {
		elsewhere := slices.DeleteFunc(findLines(p, t), func(c candidate) bool { return c.overlaps(found[0].span) })
		return inOrderOnce(append(found, elsewhere...))
	}
	return found
}

func (s *source) startsInIndent(e *patch.Edit, c candidate) bool {
	return text.Indent(e.Old) != "" && s.indentBefore(c.start) != ""
}

// findRespelledSubstring tries the tolerances that are about characters, not lines.
func findRespelledSubstring(p *placer, t *task) []candidate {
	loosest := p.substringsAt(t, loose.Loosest)
	for tolerance := loose.Typography; tolerance < loose.Loosest && len(loosest) > 0; tolerance++ {
		if found := p.substringsAt(t, tolerance); len(found) > 0 {
			return found
		}
	}
	return loosest
}

func (p *placer) substringsAt(t *task, tolerance loose.Tolerance) []candidate {
	if t.wantsEveryMatch() {
		return p.substringsOf(t.edit.Old, tolerance, true, math.MaxInt)
	}
	found := p.substringsOf(t.edit.Old, tolerance, false, maxCandidates)
	if len(found) == maxCandidates && t.stated > 0 {
		return inOrderOnce(append(found, p.substringsOn(t.edit.Old, tolerance, t.stated)...))
	}
	return found
}

// substringsOn gives up to two places where a text starts on a line.
func (p *placer) substringsOn(wanted string, tolerance loose.Tolerance, line int) []candidate {
	at, _ := p.offsetOf(line)
	found := p.substringsFrom(at, wanted, tolerance, false, 2)
	return slices.DeleteFunc(found, func(c candidate) bool { return p.lineOf(c.start) != line })
}

// substringsOf gives the first places where a text stands. They may overlap, unless they are to be apart.
func (s *source) substringsOf(wanted string, tolerance loose.Tolerance, apart bool, limit int) []candidate {
	return s.substringsFrom(0, wanted, tolerance, apart, limit)
}

func (s *source) substringsFrom(from int, wanted string, tolerance loose.Tolerance, apart bool, limit int) (found []candidate) {
	in := s.reducedAt(tolerance)
	if tolerance == loose.Exact && !strings.ContainsAny(wanted, "\r\n") {
		in = s.reducedAt(loose.Verbatim)
	}
	wanted, from = loose.Reduce(wanted, tolerance).Text, in.Offset(from)
	for at := range in.occurrences(wanted, from, s.effort) {
		if at < from {
			continue
		}
		found = append(found, candidate{span: span{in.Original(at), in.Original(at + len(wanted))}, kind: asSubstring, tolerance: tolerance})
		if apart {
			from = at + len(wanted)
		}
		if len(found) == limit {
			break
		}
	}
	return found
}

// reducedAt is the text without what a tolerance overlooks, ready to be searched.
func (s *source) reducedAt(tolerance loose.Tolerance) *haystack {
	if s.reduced[tolerance] == nil {
		s.effort.spend(int(tolerance) * len(s.text))
		s.reduced[tolerance] = &haystack{Reduced: loose.Reduce(s.text, tolerance)}
		if tolerance > loose.Verbatim && s.reduced[tolerance].IsOriginal() {
			s.reduced[tolerance] = s.reducedAt(loose.Verbatim)
		}
	}
	return s.reduced[tolerance]
}

// rewriteSubstrings replaces, at each place, only the lines that an edit changes.
func (w *writer) rewriteSubstrings(t *task) {
	e := t.edit
	usual := changedLines(e.Old, e.New)
	w.changes = slices.Grow(w.changes, len(usual)*len(t.found))
	for _, place := range t.found {
		// An edit that changes nothing but line endings means them.
		if w.text == "" || len(usual) == 0 && w.text[place.start:place.end] == e.Old {
			w.changes = append(w.changes, change{span: place.span, text: e.New})
			continue
		}
		lines := usual
		if shifted := w.indented(e, place.start); shifted != e.New {
			lines, t.reading = changedLines(e.Old, shifted), patch.MatchIndentation
		}
		w.rewriteSubstring(e, place, lines)
	}
}

func (w *writer) rewriteSubstring(e *patch.Edit, place candidate, lines []change) {
	before := loose.Reduce(e.Old, loose.Exact).Text
	inEdit, inFile := loose.Reduce(before, place.tolerance), loose.Reduce(w.text[place.start:place.end], place.tolerance)
	for _, c := range lines {
		old := before[c.start:c.end]
		c.span = span{place.start + inFile.Original(inEdit.Offset(c.start)), place.start + inFile.Original(inEdit.Offset(c.end))}
		if place.tolerance >= loose.Typography {
			c.text = loose.Respell(w.text[c.start:c.end], old, c.text)
		}
		if strings.Contains(c.text, "\n") && w.endingNear(c.start, e.New) == "\r\n" {
			c.text = strings.ReplaceAll(c.text, "\n", "\r\n")
		}
		w.changes = append(w.changes, c)
	}
}

// changedLines lists the lines that differ between two texts, once their CRLFs are LFs.
func changedLines(before, after string) (changes []change) {
	before, after = loose.Reduce(before, loose.Exact).Text, loose.Reduce(after, loose.Exact).Text
	for _, run := range diff.Lines(text.Bytes(before), text.Bytes(after)).Runs {
		changes = append(changes, change{span: span{run.Old.Start, run.Old.End}, text: after[run.New.Start:run.New.End]})
	}
	return changes
}
