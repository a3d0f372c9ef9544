package place

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pmezard/go-difflib/difflib"

	"ah/lib/internal/edit/place/loose"
	"ah/lib/internal/text"
)

// Bounds on the search for the text closest to one hunk.
const (
	sampleLines = 24  // nonblank lines of the hunk that are looked up
	sampleHits  = 16  // places tried for each
	finalists   = 3   // places that each kind of clue puts forward
	sampleBytes = 160 // of a line, for similarity
	slack       = 3   // lines that the hunk may have left out
	leadIn      = 2   // lines shown before a difference, in a hunk too long to show whole
)

// nearby is the part of a file to show for a hunk that does not match.
type nearby struct {
	start, lines int
	skipped      int             // old lines of the hunk that come before start
	differs      loose.Tolerance // how badly the worst line differs
	worst        int             // where that line is
	wanted, got  string          // that line, in the hunk and in the file
}

// guess is a place for a hunk's first nonblank line.
type guess struct {
	start int
	score float64
}

// closest finds the text that a hunk was most likely meant for. Similarity is
// used here and nowhere else: it never decides what is written.
func (p *placer) closest(t *task) (nearby, bool) {
	sample := t.sample()
	stated, hasStated := p.offset(t.stated)
	hasStated = hasStated && stated < len(p.text)
	if hasStated && p.differsInOneLine(sample, stated) {
		return p.frame(t.hunk, sample, p.skipBlanks(stated)), true
	}
	var guesses []guess
	if len(sample) > 0 && !p.effort.spent() {
		guesses = p.vote(sample, stated)
		if len(guesses) == 0 || guesses[0].score < 2 {
			guesses = append(guesses, p.resembling(sample)...)
		} else {
			// Similarity is slow, and need not weigh what has clearly lost the vote.
			least := guesses[0].score / 3
			guesses = slices.DeleteFunc(guesses, func(g guess) bool { return g.score < least })
		}
	}
	if scopes := p.scopesOf(t); len(scopes) == 1 && len(sample) > 0 {
		// The named definition wins a tie.
		if i := slices.IndexFunc(guesses, func(g guess) bool { return scopes[0].holds(g.start) }); i >= 0 {
			guesses = slices.Insert(guesses, 0, guesses[i])
		} else {
			guesses = slices.Insert(guesses, 0, guess{start: p.likeliestIn(sample, scopes[0])})
		}
	}
	if hasStated {
		guesses = slices.Insert(guesses, 0, guess{start: p.skipBlanks(stated)})
	}
	if len(guesses) == 0 {
		return nearby{}, false
	}
	return p.frame(t.hunk, sample, p.likeliest(sample, guesses)), true
}

// differsInOneLine reports whether the text at an offset is so like a sample that no search could do better.
func (s *source) differsInOneLine(sample []string, at int) bool {
	same := 0
	for i, line := range s.nonblankLines(at, len(sample), false) {
		if alike(line, sample[i]) {
			same++
		}
	}
	return same >= max(len(sample)-1, strongContext)
}

// likeliestIn is the line of a scope from which the text is most like the sample.
func (s *source) likeliestIn(sample []string, scope span) int {
	const mostLines = 200
	guesses := []guess{{start: scope.start}}
	for at := scope.start; len(guesses) < mostLines/len(sample); {
		at = s.skipBlanks(s.next(at))
		if at >= scope.end {
			break
		}
		guesses = append(guesses, guess{start: at})
	}
	return s.likeliest(sample, guesses)
}

// sample gives the first few nonblank old lines.
func (h *hunk) sample() []string {
	lines := make([]string, 0, min(h.old.nonblank, sampleLines))
	r := h.lines
	for l, ok := r.nextNonblank(); ok && len(lines) < sampleLines; l, ok = r.nextNonblank() {
		lines = append(lines, l.text())
	}
	return lines
}

// vote lets each of a hunk's lines that is in the file say where the hunk starts.
// A rare line's vote counts for more.
func (s *source) vote(sample []string, near int) (guesses []guess) {
	for i, line := range sample {
		hits := s.hits(line, s.whole())
		share := float64(weight(line)) / wordyWeight / float64(min(len(hits), sampleHits))
		middle, _ := slices.BinarySearch(hits, int32(near))
		hits = hits[max(0, min(middle-sampleHits/2, len(hits)-sampleHits)):]
		for _, hit := range hits[:min(len(hits), sampleHits)] {
			if s.compare(int(hit), line) == loose.Unlike {
				continue
			}
			start, _ := s.upNonblank(int(hit), i)
			if j := slices.IndexFunc(guesses, func(g guess) bool { return g.start == start }); j >= 0 {
				guesses[j].score += share
			} else {
				guesses = append(guesses, guess{start, share})
			}
		}
	}
	return best(guesses)
}

func best(guesses []guess) []guess {
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	return guesses[:min(len(guesses), finalists)]
}

// resembling guesses from the lines that share most three-byte runs with the hunk's longest.
func (s *source) resembling(sample []string) (guesses []guess) {
	longest := slices.MaxFunc(sample, func(a, b string) int { return cmp.Compare(len(text.Trim(a)), len(text.Trim(b))) })
	query := head(text.Trim(longest))
	// For each trigram of the query, the last line that had it; 0 for the rest.
	var seen [1 << 12]int32
	distinct := 0
	for i := range len(query) - 2 {
		if slot := &seen[trigram(query[i:])]; *slot == 0 {
			*slot, distinct = -1, distinct+1
		}
	}
	for at, next := 0, 0; at < len(s.text) && !s.effort.spent(); at = next {
		var line string
		line, next = s.line(at)
		line, shared := text.Trim(line[:min(len(line), maxScan)]), 0
		s.effort.spend(4 * len(line))
		for i := range len(line) - 2 {
			if last := &seen[trigram(line[i:])]; *last != 0 && *last != int32(next) {
				*last, shared = int32(next), shared+1
			}
		}
		score := float64(shared) / float64(1+distinct+min(len(line), 2*distinct))
		if score > 0.1 && (len(guesses) < finalists || score > guesses[finalists-1].score) {
			guesses = best(append(guesses, guess{at, score}))
		}
	}
	for i := range guesses {
		guesses[i].start, _ = s.upNonblank(guesses[i].start, slices.Index(sample, longest))
	}
	return guesses
}

func head(line string) string { return line[:min(len(line), sampleBytes)] }

func trigram(s string) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9e3779b1 >> 20
}

// likeliest picks the guess whose text is most like the sample, the first on a tie.
func (s *source) likeliest(sample []string, guesses []guess) int {
	chosen := guess{start: guesses[0].start}
	if s.effort.spent() || !slices.ContainsFunc(guesses, func(g guess) bool { return g.start != chosen.start }) {
		return chosen.start
	}
	wanted := tokens(sample)
	matcher := difflib.NewMatcherWithJunk(nil, wanted, false, nil)
	for _, g := range guesses {
		got := tokens(s.nonblankLines(g.start, len(sample), false))
		s.effort.left -= 8 * (len(got) + len(wanted))
		if matcher.SetSeq1(got); matcher.QuickRatio() > chosen.score {
			if score := matcher.Ratio(); score > chosen.score {
				chosen = guess{g.start, score}
			}
		}
	}
	return chosen.start
}

// tokens gives the words of some lines, as many as difflib compares quickly.
func tokens(lines []string) (words []string) {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, line := range lines {
		words = slices.AppendSeq(words, strings.FieldsFuncSeq(head(line), apart))
	}
	return words[:min(len(words), 128)]
}

// frame picks the lines to show for a hunk whose first nonblank line belongs near an offset.
func (s *source) frame(h *hunk, sample []string, first int) nearby {
	first = s.seek(sample, 0, first)
	end := s.downNonblank(first, int(h.old.nonblank))
	if end > first && int(h.old.nonblank) == len(sample) {
		end = s.next(s.seek(sample, len(sample)-1, max(first, s.previous(end))))
	}
	near := nearby{start: s.backBlanks(first, int(h.old.topBlanks))}
	at, skipped := s.worstLine(h, first, &near)
	near.worst = at
	if size := s.next(at) - near.start; size+4*(s.number(at)-s.number(near.start)) > foundBytes*2/3 {
		near.start, near.skipped = s.moved(at, -leadIn), max(0, skipped-leadIn)
		if s.next(at)-near.start > foundBytes*2/3 {
			near.start, near.skipped = at, skipped
		}
	}
	near.start = min(near.start, s.previous(len(s.text)))
	near.lines = max(1, s.number(max(end, s.next(at))-1)+1-s.number(near.start))
	return near
}

// seek moves to line i of the sample if the file has it a few lines further out.
func (s *source) seek(sample []string, i, at int) int {
	if len(sample) == 0 || !text.HasWords(sample[i]) {
		return at
	}
	for try, distance := at, 0; distance <= slack && try < len(s.text); distance++ {
		if s.compare(try, sample[i]) != loose.Unlike {
			return try
		}
		if i == 0 {
			try, _ = s.upNonblank(try, 1)
		} else {
			try = s.skipBlanks(s.next(try))
		}
	}
	return at
}

// worstLine walks a hunk and the file from an offset to the first line that is
// unlike, or else indented otherwise. It gives that line's place in each.
func (s *source) worstLine(h *hunk, at int, near *nearby) (worst, skipped int) {
	worst, near.differs = at, loose.Exact
	i := -1
	for wanted := range h.oldLines(0) {
		i++
		if text.IsBlank(wanted) {
			continue
		}
		at = s.skipBlanks(at)
		if at == len(s.text) {
			near.differs = loose.Unlike
			break
		}
		got, next := s.line(at)
		if tolerance := loose.Compare(got, wanted); tolerance > near.differs && (tolerance == loose.Indentation || tolerance == loose.Unlike) {
			worst, skipped, near.differs, near.wanted, near.got = at, i, tolerance, wanted, got
		}
		at = next
		if near.differs == loose.Unlike {
			break
		}
	}
	return worst, skipped
}
