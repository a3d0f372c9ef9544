package fold

import (
	"iter"

	"ah/lib/internal/diff"
)

// margin is how many tokens of untouched lines are compared on either side of the changed ones.
const margin = 16

// differences yields the old tokens and the new ones that took their place. The lists are of the
// lines in runs, and perhaps of those between. A long diff of tokens is slow, so it is cut where it can be.
func (s *Splitter) differences(runs []run) iter.Seq2[Lines, Lines] {
	return func(yield func(Lines, Lines) bool) {
		var rest Place // of tokens
		compareUpTo := func(oldEnd, newEnd int) bool {
			for _, r := range diff.Lines(s.old.Canonical(rest.Old.From, oldEnd), s.new.Canonical(rest.New.From, newEnd)).Runs {
				before, after := rest.Old.From+r.Old.Line, rest.New.From+r.New.Line
				if !yield(Lines{before, before + r.Old.Count}, Lines{after, after + r.New.Count}) {
					return false
				}
			}
			return true
		}
		var above Place // of lines
		for _, r := range runs {
			if same, long := s.sameBetween(above, r.Place); long {
				if !compareUpTo(same.Old.From+margin, same.New.From+margin) {
					return
				}
				rest.Old.From, rest.New.From = same.Old.To-margin, same.New.To-margin
			}
			above = r.Place
		}
		compareUpTo(len(s.old.Tokens), len(s.new.Tokens))
	}
}

// sameBetween gives the tokens of the untouched lines between two places, if they are many and alike. They
// need not be: a change can open a string.
// The outer lines are left out, since their neighbours decide on some marks.
func (s *Splitter) sameBetween(above, below Place) (same Place, long bool) {
	same.Old = Lines{s.old.FirstOn(above.Old.To + 1), s.old.FirstOn(below.Old.From - 1)}
	same.New = Lines{s.new.FirstOn(above.New.To + 1), s.new.FirstOn(below.New.From - 1)}
	if same.Old.count() < 2*margin || same.Old.count() != same.New.count() {
		return same, false
	}
	for i := range same.Old.count() {
		if !s.old.Same(same.Old.From+i, &s.new, same.New.From+i) {
			return same, false
		}
	}
	return same, true
}
