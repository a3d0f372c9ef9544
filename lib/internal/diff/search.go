package diff

// search finds a longest common subsequence of two lists of classes by
// splitting them, again and again, at a point that lies on it.
type search struct {
	a, b               []int32
	changedA, changedB []bool
	classCount         int
	forward, backward  []int32 // Myers' furthest points, by diagonal
	positions          positions
}

// box is a[a0:a1] against b[b0:b1].
type box struct{ a0, a1, b0, b1 int }

// Budgets, in steps of a nanosecond or two.
const (
	minSteps        = 1 << 13 // below this, Myers is never worth giving up
	maxSteps        = 1 << 29
	maxStepsPerLine = 64
)

// worthCutting is the length from which looking for anchors pays.
const worthCutting = 512

func (s *search) run(before, after *side, classCount int) {
	s.a, s.b, s.changedA, s.changedB, s.classCount = before.kept, after.kept, before.found, after.found, classCount
	whole := box{0, len(s.a), 0, len(s.b)}
	var cuts []match
	if len(s.a) >= worthCutting {
		cuts = s.sureAnchors(whole)
	}
	eachGap(whole, cuts, s.exactly)
}

// exactly uses Myers' search, whose cost grows with the differences, until the
// bit-parallel one, whose cost grows with the area, would have been cheaper.
func (s *search) exactly(x box) {
	if x = s.trim(x); s.settled(x) {
		return
	}
	n, m := x.a1-x.a0, x.b1-x.b0
	bitSteps := (n/64 + 1) * m
	affordable := maxSteps + maxStepsPerLine*(n+m)
	budget := max(minSteps, bitSteps/32) + n + m
	if bitSteps > affordable {
		budget = affordable / 4
	}
	i, j, met := s.myers(x, budget, n+m)
	switch {
	case met:
	case bitSteps <= affordable:
		i, j = s.bitSplit(x)
	default:
		s.byAnchors(x)
		return
	}
	s.exactly(box{x.a0, i, x.b0, j})
	s.exactly(box{i, x.a1, j, x.b1})
}

func (s *search) trim(x box) box {
	for x.a0 < x.a1 && x.b0 < x.b1 && s.a[x.a0] == s.b[x.b0] {
		x.a0, x.b0 = x.a0+1, x.b0+1
	}
	for x.a0 < x.a1 && x.b0 < x.b1 && s.a[x.a1-1] == s.b[x.b1-1] {
		x.a1, x.b1 = x.a1-1, x.b1-1
	}
	return x
}

// settled marks a box with an empty side, and reports whether x was one.
func (s *search) settled(x box) bool {
	if x.a0 < x.a1 && x.b0 < x.b1 {
		return false
	}
	mark(s.changedA[x.a0:x.a1])
	mark(s.changedB[x.b0:x.b1])
	return true
}

// frontier is the furthest points reached from one corner of a box with a
// number of edits: on diagonal k, which is i-j+len(b)+1, at[k] is i.
type frontier struct {
	at        []int32
	low, high int
}

func (f *frontier) covers(k int) bool { return f.low <= k && k <= f.high }

// widen allows one more edit. Diagonals just outside are given a value that never wins.
func (f *frontier) widen(last int, outside int32) {
	if f.low > 1 {
		f.low--
		f.at[f.low-1] = outside
	} else {
		f.low++
	}
	if f.high < last {
		f.high++
		f.at[f.high+1] = outside
	} else {
		f.high--
	}
}

// myers searches a trimmed box from both corners until the two searches meet,
// on a shortest path. After too many steps or rounds, it gives the point that
// came furthest instead.
func (s *search) myers(x box, steps, rounds int) (i, j int, met bool) {
	a, b := s.a[x.a0:x.a1], s.b[x.b0:x.b1]
	last, shift := len(a)+len(b)+1, len(b)+1
	if len(s.forward) < last+2 {
		s.forward, s.backward = make([]int32, last+2), make([]int32, last+2)
	}
	down, up := frontier{s.forward, shift, shift}, frontier{s.backward, len(a) + 1, len(a) + 1}
	down.at[down.low], up.at[up.low] = 0, int32(len(a))
	odd := (len(a)+len(b))%2 == 1
	for ; steps > 0 && rounds > 0; rounds-- {
		down.widen(last, -1)
		for k := down.high; k >= down.low; k -= 2 {
			from := int(max(down.at[k-1]+1, down.at[k+1]))
			for i, j = from, from-k+shift; i < len(a) && j < len(b) && a[i] == b[j]; {
				i, j = i+1, j+1
			}
			down.at[k] = int32(i)
			steps -= i - from + 1
			if odd && up.covers(k) && int(up.at[k]) <= i {
				return x.a0 + i, x.b0 + j, true
			}
		}
		up.widen(last, int32(last))
		for k := up.high; k >= up.low; k -= 2 {
			from := int(min(up.at[k-1], up.at[k+1]-1))
			for i, j = from, from-k+shift; i > 0 && j > 0 && a[i-1] == b[j-1]; {
				i, j = i-1, j-1
			}
			up.at[k] = int32(i)
			steps -= from - i + 1
			if !odd && down.covers(k) && i <= int(down.at[k]) {
				return x.a0 + i, x.b0 + j, true
			}
		}
	}
	i, j = furthest(down, up, len(a), len(b))
	return x.a0 + i, x.b0 + j, false
}

// furthest picks the point of either frontier that is furthest from its corner.
func furthest(down, up frontier, n, m int) (bestI, bestJ int) {
	best := 0
	for _, f := range []struct {
		frontier
		corner int
	}{{down, 0}, {up, n + m}} {
		for k := f.low; k <= f.high; k += 2 {
			i, j := int(f.at[k]), int(f.at[k])-k+m+1
			inBox := min(i, j) >= 0 && i <= n && j <= m
			if way := max(i+j-f.corner, f.corner-i-j); inBox && way > best {
				best, bestI, bestJ = way, i, j
			}
		}
	}
	return bestI, bestJ
}
