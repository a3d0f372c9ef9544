package changes_test

import (
	"fmt"
	"strings"
	"testing"

	"ah/lib/internal/watch/changes/changestest"
)

type tree = changestest.Tree

func lines(topic string, from, to int) string {
	var out strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&out, "line %d about %s\n", i, topic)
	}
	return out.String()
}

func TestPaired(t *testing.T) {
	a, b, braces := lines("a", 0, 20), lines("b", 0, 20), strings.Repeat("}\n\n", 50)
	for _, c := range []struct {
		name          string
		before, after tree
		want          string
	}{
		{"exact", tree{"x": a}, tree{"y": a}, "x>y"},
		{"one source serves once", tree{"x": a}, tree{"y": a, "z": a}, "x>y z"},
		{"equal files keep their names", tree{"1/p": a, "1/q": a}, tree{"2/q": a, "3/p": a}, "1/q>2/q 1/p>3/p"},
		{"edited", tree{"x": a, "w": b}, tree{"y": b + "more\n", "z": "more\n" + a}, "w>y x>z"},
		{"the closer copy wins", tree{"x": a}, tree{"y": lines("a", 5, 25), "z": lines("a", 1, 21)}, "y x>z"},
		{"under half in common", tree{"x": a}, tree{"y": lines("a", 12, 32)}, "x y"},
		{"only punctuation in common", tree{"1/x": "one\n" + braces + "two\n"}, tree{"2/x": "three\n" + braces + "four\n"}, "1/x 2/x"},
		{"unrelated empty files", tree{"1/.keep": ""}, tree{"2/.keep": ""}, "1/.keep 2/.keep"},
		{"an empty file moves with its folder", tree{"1/e": "", "1/x": a}, tree{"2/e": "", "2/x": a}, "1/e>2/e 1/x>2/x"},
		{"a secret is not an edit's source", tree{".env": a}, tree{"notes": a + "more\n"}, ".env notes"},
		{"nor its result", tree{"notes": a}, tree{".env": a + "more\n"}, ".env notes"},
	} {
		set := changestest.Compare(c.before, c.after)
		unpaired := set.Changes
		set.Changes = set.Paired(t.Context())
		var got []string
		for _, change := range set.Changes {
			got = append(got, strings.TrimPrefix(change.OldPath+">"+change.Path, ">"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		for _, change := range unpaired {
			if change.OldPath != "" || change.Old == nil && change.New == nil {
				t.Errorf("%s: the earlier list was altered", c.name)
			}
		}
	}
}

func TestThousandsOfEditedMovesFindTheirSources(t *testing.T) {
	before, after, licence := tree{}, tree{}, lines("the licence", 0, 15)
	for i := range 3000 {
		body := licence + lines(fmt.Sprint(i), 0, 10)
		before[fmt.Sprint("old/", i)], after[fmt.Sprint("new/n", i)] = "package old\n"+body, "package new\n"+body
	}
	set := changestest.Compare(before, after)
	set.Changes = set.Paired(t.Context())
	for _, c := range set.Changes {
		if c.OldPath != strings.Replace(c.Path, "new/n", "old/", 1) {
			t.Fatalf("%s came from %q", c.Path, c.OldPath)
		}
	}
}
