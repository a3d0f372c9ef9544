package diff

import "math"

// roughRounds is how many edits ahead the rough search looks.
const roughRounds = 64

// byAnchors compares a box that is too dear to search exactly. It keeps its anchors,
// which is still a shortest diff when no line repeats, and searches the gaps roughly.
func (s *search) byAnchors(x box) { eachGap(x, s.anchors(x), s.roughly) }

// roughly splits at the furthest point that a short search reaches.
func (s *search) roughly(x box) {
	if x = s.trim(x); s.settled(x) {
		return
	}
	i, j, _ := s.myers(x, math.MaxInt, roughRounds)
	s.roughly(box{x.a0, i, x.b0, j})
	s.roughly(box{i, x.a1, j, x.b1})
}
