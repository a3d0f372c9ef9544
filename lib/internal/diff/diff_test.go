package diff

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ah/testscripts/testbed"
)

// render writes hunks as git does, without headings.
func render(d *Diff, context int) string {
	var out strings.Builder
	place := func(s Span) string {
		switch s.Count {
		case 0:
			return fmt.Sprintf("%d,0", s.Line)
		case 1:
			return fmt.Sprint(s.Line + 1)
		}
		return fmt.Sprintf("%d,%d", s.Line+1, s.Count)
	}
	for h := range d.Hunks(context) {
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", place(h.Old), place(h.New))
		for mark, line := range d.Body(h) {
			fmt.Fprintf(&out, "%c%s", mark, line)
			if line[len(line)-1] != '\n' {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	return out.String()
}

// checked compares two texts and fails unless the runs rebuild the new one.
func checked(t *testing.T, before, after string) Diff {
	t.Helper()
	d := Lines([]byte(before), []byte(after))
	var rebuilt []byte
	at := 0
	for _, run := range d.Runs {
		rebuilt = append(append(rebuilt, before[at:run.Old.Start]...), after[run.New.Start:run.New.End]...)
		at = run.Old.End
		if run.Old.Count != CountLines(d.Old[run.Old.Start:at]) || run.New.Count != CountLines(d.New[run.New.Start:run.New.End]) {
			t.Fatalf("run %v miscounts its lines", run)
		}
	}
	if string(rebuilt)+before[at:] != after {
		t.Fatalf("the runs do not turn %.200q into %.200q", before, after)
	}
	return d
}

func TestHunks(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"equal", "a\nb", "a\nb", ""},
		{"created", "", "a\n", "@@ -0,0 +1 @@\n+a\n"},
		{"emptied", "a\n", "", "@@ -1 +0,0 @@\n-a\n"},
		{"last newline", "a\nb", "a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n"},
		{"line grows at its start", "b\n", "ab\n", "@@ -1 +1 @@\n-b\n+ab\n"},
		{"touching contexts", "a\n1\n2\nb\n", "A\n1\n2\nB\n", "@@ -1,4 +1,4 @@\n-a\n+A\n 1\n 2\n-b\n+B\n"},
		{"apart", "a\n1\n2\n3\nb\n", "A\n1\n2\n3\nB\n", "@@ -1,2 +1,2 @@\n-a\n+A\n 1\n@@ -4,2 +4,2 @@\n 3\n-b\n+B\n"},
		{
			"a block slides to its start", "x\n\n/*\n * b\n */\n", "x\n\n/*\n * a\n */\n\n/*\n * b\n */\n",
			"@@ -2,2 +2,6 @@\n \n+/*\n+ * a\n+ */\n+\n /*\n",
		},
	} {
		d := checked(t, c.before, c.after)
		if got := render(&d, 1); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.name, got, c.want)
		}
	}
}

// codeLines imitates source code: many distinct lines, and a few frequent ones.
func codeLines(r *rand.Rand, n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("%sline %d\n", strings.Repeat("\t", r.IntN(3)), r.IntN(2000))
		if r.IntN(4) == 0 {
			lines[i] = []string{"\n", "\n", "}\n", "\t}\n"}[r.IntN(4)]
		}
	}
	return lines
}

func editedPair(r *rand.Rand) (before, after string) {
	lines := codeLines(r, 1+r.IntN(400))
	before = strings.Join(lines, "")
	for range 1 + r.IntN(5) {
		at := r.IntN(len(lines) + 1)
		end := min(len(lines), at+r.IntN(1<<r.IntN(7)))
		insert := codeLines(r, r.IntN(1<<r.IntN(7)))
		if r.IntN(4) == 0 {
			insert = slices.Clone(lines[max(0, at-r.IntN(8)):at])
		}
		lines = slices.Replace(lines, at, end, insert...)
	}
	after = strings.Join(lines, "")
	if r.IntN(8) == 0 {
		after = strings.TrimSuffix(after, "\n")
	}
	return before, after
}

func TestCountsAndHunksAreGits(t *testing.T) {
	r, dir := rand.New(rand.NewPCG(1, 1)), t.TempDir()
	want := map[string]string{}
	for i := range 600 {
		before, after := editedPair(r)
		name := fmt.Sprint(i)
		testbed.Write(t, filepath.Join(dir, "a", name), before)
		testbed.Write(t, filepath.Join(dir, "b", name), after)
		if d := checked(t, before, after); before != after {
			want[name] = render(&d, 3)
		}
	}
	// These texts are too small for git to cut its search short, and in later
	// versions of git --minimal also turns off the rule for stray lines.
	out := testbed.At(t, dir, t.TempDir()).Try("", "git", "diff", "--no-index", "--no-prefix", "a", "b").Stdout
	out = regexp.MustCompile(`(?m)^(@@ .* @@).*$`).ReplaceAllString(out, "$1")
	sections := strings.Split(out, "diff --git ")[1:]
	if len(sections) != len(want) {
		t.Fatalf("git found %d changed files, want %d", len(sections), len(want))
	}
	marks := func(hunks string) [2]int { return [2]int{strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")} }
	ties := 0
	for _, section := range sections {
		_, rest, _ := strings.Cut(section, "\n+++ b/")
		name, hunks, _ := strings.Cut(rest, "\n")
		if marks(hunks) != marks(want[name]) {
			t.Fatalf("pair %s: git has\n%s\nwe have\n%s", name, hunks, want[name])
		}
		if hunks != want[name] {
			ties++
		}
	}
	// Now and then the two choose differently between equally short diffs.
	if ties > len(want)/10 {
		t.Errorf("%d of %d diffs are laid out unlike git's", ties, len(want))
	}
}

func longestCommon(a, b []int32) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			if x == y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return row[len(b)]
}

func TestSearches(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for round := range 400 {
		classes := 1 + r.IntN(1<<r.IntN(10))
		random := func() *side {
			s := &side{kept: make([]int32, 1+r.IntN(1<<r.IntN(11)))}
			for i := range s.kept {
				s.kept[i] = r.Int32N(int32(classes))
			}
			s.found = make([]bool, len(s.kept))
			return s
		}
		a, b, s := random(), random(), search{}
		s.run(a, b, classes)
		longest := longestCommon(a.kept, b.kept)
		if common := unchanged(a); !slices.Equal(common, unchanged(b)) || len(common) != longest {
			t.Fatalf("round %d: the exact search keeps %d lines, want %d", round, len(common), longest)
		}
		whole := box{0, len(a.kept), 0, len(b.kept)}
		if i, j := s.bitSplit(whole); longestCommon(a.kept[:i], b.kept[:j])+longestCommon(a.kept[i:], b.kept[j:]) != longest {
			t.Fatalf("round %d: the bit-parallel split is off the longest subsequence", round)
		}
		clear(a.found)
		clear(b.found)
		if s.byAnchors(whole); !slices.Equal(unchanged(a), unchanged(b)) {
			t.Fatalf("round %d: the rough search keeps different lines on each side", round)
		}
	}
}

// Edits, moves and copies in text that repeats itself to a varying degree make anchors that mislead.
func TestCutsKeepTheDiffShortest(t *testing.T) {
	r, cuts := rand.New(rand.NewPCG(3, 3)), 0
	for round := range 3000 {
		const frequent, classes = 3, 200
		a, share := make([]int32, 1+r.IntN(classes-frequent)), 1+r.IntN(8)
		for i := range a {
			if a[i] = r.Int32N(frequent); r.IntN(share) == 0 {
				a[i] = int32(frequent + i)
			}
		}
		b := slices.Clone(a)
		for range 1 + r.IntN(6) {
			from := r.IntN(len(b) + 1)
			block := slices.Clone(b[from:min(len(b), from+r.IntN(1<<r.IntN(6)))])
			if r.IntN(4) > 0 {
				b = slices.Delete(b, from, from+len(block))
			}
			if r.IntN(4) > 0 {
				b = slices.Insert(b, min(len(b), max(0, from+r.IntN(40)-20)), block...)
			}
		}
		s, whole := search{a: a, b: b, classCount: classes}, box{0, len(a), 0, len(b)}
		sure := s.sureAnchors(whole)
		common := len(sure)
		eachGap(whole, sure, func(x box) { common += longestCommon(a[x.a0:x.a1], b[x.b0:x.b1]) })
		if cuts += len(sure); common != longestCommon(a, b) {
			t.Fatalf("round %d: cutting keeps %d lines, want %d", round, common, longestCommon(a, b))
		}
	}
	if cuts < 3000 {
		t.Errorf("only %d cuts were made", cuts)
	}
}

func unchanged(s *side) (lines []int32) {
	for i, id := range s.kept {
		if !s.found[i] {
			lines = append(lines, id)
		}
	}
	return lines
}

func numbered(n int, line func(i int) string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(line(i) + "\n")
	}
	return out.String()
}

type hardCase struct {
	name, before, after  string
	additions, deletions int
}

func hardCases(n int) []hardCase {
	distinct, same, long := numbered(n, strconv.Itoa), strings.Repeat("x\n", n), strings.Repeat("x", 50*n)
	return []hardCase{
		{"rewrite", distinct, numbered(n, func(i int) string { return strconv.Itoa(-1 - i) }), n, n},
		{"every other line", distinct, numbered(n, func(i int) string { return strconv.Itoa(i - i%2*2*n) }), n / 2, n / 2},
		{"reversed", distinct, numbered(n, func(i int) string { return strconv.Itoa(n - 1 - i) }), n - 1, n - 1},
		{"moved block", distinct, numbered(n, func(i int) string { return strconv.Itoa((i + n/4) % n) }), n / 4, n / 4},
		{"repeated lines", "a\n" + same + "b\n", "b\n" + same + same + "a\n", n + 2, 2},
		{"one line", long + "a" + long, long + "b" + long, 1, 1},
	}
}

func TestHardShapes(t *testing.T) {
	for _, c := range hardCases(20000) {
		if d := checked(t, c.before, c.after); d.Additions != c.additions || d.Deletions != c.deletions {
			t.Errorf("%s: +%d -%d, want +%d -%d", c.name, d.Additions, d.Deletions, c.additions, c.deletions)
		}
	}
}

func BenchmarkHardShapes(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		coin := func(int) string { return strconv.Itoa(rand.IntN(2)) }
		for _, c := range append(hardCases(n), hardCase{name: "two lines shuffled", before: numbered(n, coin), after: numbered(n, coin)}) {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					Lines([]byte(c.before), []byte(c.after))
				}
			})
		}
	}
}
