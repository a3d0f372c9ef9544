package diff

import "slices"

// match is a line of a and an equal one of b.
type match struct{ i, j int32 }

// anchors gives the longest ordered chain of lines that occur once on both sides of a box.
func (s *search) anchors(x box) []match { return longestChain(s.uniqueMatches(x)) }

// eachGap visits the boxes before, between and after a chain of matches.
func eachGap(x box, chain []match, visit func(box)) {
	i, j := x.a0, x.b0
	for _, anchor := range chain {
		visit(box{i, int(anchor.i), j, int(anchor.j)})
		i, j = int(anchor.i)+1, int(anchor.j)+1
	}
	visit(box{i, x.a1, j, x.b1})
}

// sureAnchors gives anchors that some shortest diff keeps, so that the gaps can be searched apart.
//
// A diff that passes over some anchors in succession pays two lines for each, as they match nothing else.
// So an anchor is sure if, for every such series that holds it, the gaps in and round that cost no more.
func (s *search) sureAnchors(x box) []match {
	const passingOver = 2
	chain := s.anchors(x)
	costs := make([]int32, 0, len(chain)+1) // at most, of the gap before each anchor and of the last
	eachGap(x, chain, func(gap box) {
		gap = s.trim(gap)
		costs = append(costs, int32(gap.a1-gap.a0+gap.b1-gap.b0))
	})
	// The most that could be saved by passing over those below each anchor, and then those above.
	below := slices.Clone(costs[1:])
	for k := len(below) - 2; k >= 0; k-- {
		below[k] += max(0, below[k+1]-passingOver)
	}
	sure, above := chain[:0], int32(0)
	for k, anchor := range chain {
		if above = costs[k] + max(0, above-passingOver); above+below[k] <= passingOver {
			sure = append(sure, anchor)
		}
	}
	return sure
}

// uniqueMatches gives the lines that occur once on both sides, in the order of b.
func (s *search) uniqueMatches(x box) []match {
	const repeated = -1
	// For each class, where it is on either side, counted from 1.
	places := make([]match, s.classCount)
	note := func(place *int32, at int) {
		if *place == 0 {
			*place = int32(at + 1)
		} else {
			*place = repeated
		}
	}
	for i := x.a0; i < x.a1; i++ {
		note(&places[s.a[i]].i, i)
	}
	for j := x.b0; j < x.b1; j++ {
		note(&places[s.b[j]].j, j)
	}
	matches := make([]match, 0, min(x.a1-x.a0, x.b1-x.b0))
	for _, class := range s.b[x.b0:x.b1] {
		if place := places[class]; place.i > 0 && place.j > 0 {
			matches = append(matches, match{place.i - 1, place.j - 1})
		}
	}
	return matches
}

// longestChain picks the most matches whose i increases, by patience sorting.
func longestChain(matches []match) []match {
	if slices.IsSortedFunc(matches, func(a, b match) int { return int(a.i - b.i) }) {
		return matches
	}
	var tops []int32
	pile := make([]int32, len(matches))
	for k, m := range matches {
		at, _ := slices.BinarySearch(tops, m.i)
		if at == len(tops) {
			tops = append(tops, 0)
		}
		tops[at], pile[k] = m.i, int32(at)
	}
	chain := make([]match, len(tops))
	for k, want := len(matches)-1, len(tops)-1; want >= 0; k-- {
		if int(pile[k]) == want {
			chain[want] = matches[k]
			want--
		}
	}
	return chain
}
