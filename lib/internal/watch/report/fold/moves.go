package fold

import (
	"hash/maphash"
	"slices"
	"strings"

	"ah/lib/watch/result"
)

// ledger notes the words and operators that the swaps of one file take out and put in.
type ledger struct {
	counts map[uint64][2]int // by side
	words  []word
}

// word is one token of a swap.
type word struct {
	hash       uint64
	side, line int // side is 0 for the old text, and 1 for the new
}

// note gives the range of words that it added.
func (l *ledger) note(before, after side) Lines {
	if l.counts == nil {
		l.counts = map[uint64][2]int{}
	}
	start := len(l.words)
	for which, s := range []side{before, after} {
		for i := s.From; i < s.To; i++ {
			if piece := s.meaning(i, structure); piece != "" {
				if piece != strings.ToUpper(piece) {
					piece = unspelled(piece)
				}
				hash := maphash.String(seed, piece)
				count := l.counts[hash]
				if piece != ":" { // every key has one, so a lost key would leave them all in doubt
					count[which]++
				}
				l.counts[hash], l.words = count, append(l.words, word{hash, which, int(s.Tokens[i].Line)})
			}
		}
	}
	return Lines{start, len(l.words)}
}

// isPutBack reports whether the file has as many of a word as before.
func (l *ledger) isPutBack(w word) bool { return l.counts[w.hash][0] == l.counts[w.hash][1] }

// markMoves finds what only changed places, and clears the ledger.
func (l *ledger) markMoves(p *Parts) {
	for i := range p.runs {
		for _, s := range p.runs[i].spots {
			l.judge(s)
		}
	}
	l.reset()
}

// judge marks a spot's swaps.
func (l *ledger) judge(s spot) {
	words := l.words[s.swaps[0].words.From:s.swaps[len(s.swaps)-1].words.To]
	inPlace := s.size() == 2 && cancel(words)
	isMove := inPlace || !slices.ContainsFunc(words, func(w word) bool { return !l.isPutBack(w) })
	for i := range s.swaps {
		switch one := &s.swaps[i]; {
		case one.class == result.Comments || one.class == result.Imports:
			one.manner = l.cameOrWent(one.words)
		case one.class == "" && one.words.count() > 0 && inPlace:
			*one = reordered(s.pivot)
		case one.class == "" && one.words.count() > 0 && isMove:
			*one = reordered(0)
		}
	}
}

// reordered is a difference that replaces nothing.
func reordered(manner shape) difference {
	return difference{likeness: likeness{class: result.Reordered, manner: manner}}
}

// cancel reports whether the same words came as went.
func cancel(words []word) bool {
	var sums [2]uint64
	for _, w := range words {
		sums[w.side] += w.hash
	}
	return sums[0] == sums[1]
}

// cameOrWent has a bit for each side with a word that the other lacks altogether.
// That tells a lost import from sorted ones, and a reworded comment from rewrapped ones.
func (l *ledger) cameOrWent(words Lines) (manner shape) {
	for _, w := range l.words[words.From:words.To] {
		if l.counts[w.hash][1-w.side] == 0 {
			manner |= 1 << w.side
		}
	}
	return manner
}

// pivotOf is what the tokens of a line turn round: the operators outside their brackets, or else a comma.
func pivotOf(s side) shape {
	pivot, depth := shape(0).with(","), 0
	for i := s.From; i < min(s.To, s.From+lookBack); i++ {
		switch piece := s.piece(i); {
		case piece == "(" || piece == "[":
			depth++
		case piece == ")" || piece == "]":
			depth--
		case depth <= 0 && piece != "" && strings.Trim(piece, "=!<>&|+-/%") == "":
			pivot = shape(0).with(piece)
		}
	}
	return pivot
}

func (l *ledger) reset() { l.words, l.counts = l.words[:0], nil }
