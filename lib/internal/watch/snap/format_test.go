package snap

import (
	"fmt"
	"os"
	"testing"

	"ah/lib/internal/state"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/store"
)

// fixture is two snapshots in one format, which every release must be able to compare.
type fixture struct {
	stateDir, before, after string
	files                   int
	changes                 string
}

const commonChanges = ".env - -\nd/%slong 100644:000 100755:111\ngone 100644:old -\nkept.o 100644:one 100644:two\nlink - 120000:d\n"

var manyChanges = fmt.Sprintf(commonChanges, "e/") + "many/250 100644: 100644:new\n"

var fixtures = []fixture{
	{"testdata", "a920f5e235d709937814", "c96e76da64c01f21817b", 5, fmt.Sprintf(commonChanges, "")},
	{"testdata/listing-2", "e81908a6c9d9754f4bfe", "d35b4edc078fffdb5dca", 505, manyChanges},
	{"testdata/listing-1", "128170540ed4c9d18ecb", "d9d6c22a13b49c0808cb", 505, manyChanges}, // in several chunks
}

func (f fixture) load(t testing.TB) (before, after *Snapshot) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(state.Variable, dir)
	if err := os.CopyFS(dir, os.DirFS(f.stateDir)); err != nil {
		t.Fatal(err)
	}
	st, err := store.Open(store.Options{})
	if err == nil {
		t.Cleanup(st.Close)
		before, err = Load(st, f.before)
	}
	if err == nil {
		after, err = Load(st, f.after)
	}
	if err != nil {
		t.Fatal(err)
	}
	return before, after
}

func TestEveryFormatOpens(t *testing.T) {
	for _, f := range fixtures {
		t.Run(f.stateDir, f.check)
	}
}

func (f fixture) check(t *testing.T) {
	before, after := f.load(t)
	set, err := before.Compare(after)
	if err != nil {
		t.Fatal(err)
	}
	describe := func(v *changes.Version) string {
		if v == nil || !v.Kept {
			return "-"
		}
		content, err := set.Content.Read(v, nil)
		if err != nil {
			t.Fatal(err)
		}
		return string(v.Mode) + ":" + string(content[:min(len(content), 3)])
	}
	got := ""
	for _, c := range set.Changes {
		got += c.Path + " " + describe(c.Old) + " " + describe(c.New) + "\n"
	}
	if got != f.changes || len(set.Skipped) > 0 || before.Handle().FileCount != f.files {
		t.Errorf("got:\n%s%v %+v", got, set.Skipped, before.Handle())
	}
}

func TestEveryFormatKeepsAllContent(t *testing.T) {
	for _, f := range fixtures {
		before, _ := f.load(t)
		read := 0
		before.top.each(func(_ string, in *folder) {
			for _, e := range in.decode(nil) {
				if _, err := before.store.Read(e.object, nil); e.is(kept) && err == nil {
					read++
				}
			}
		})
		if want := f.files - 1; read != want { // one is a secret
			t.Errorf("%s: read %d files, want %d", f.stateDir, read, want)
		}
	}
}

// A checksum stands before these readers in use; they must hold without it.
func FuzzSnapshot(f *testing.F) {
	first, _ := fixtures[0].load(f)
	before, after := fixtures[1].load(f)
	f.Add(first.record.Header, first.record.Listing)
	f.Add(after.record.Header, after.record.Listing)
	f.Fuzz(func(t *testing.T, header, listing string) {
		s, err := decode(before.store, &store.Record{Header: header, Listing: listing})
		if err != nil {
			return
		}
		diff(before, s, newContent(s), nil)
		diff(s, after, newContent(s), nil)
		s.Top().Names(workspace.Info{})
		if again, err := decodeHeader(s.encode()); err != nil || again.encode() != s.encode() {
			t.Errorf("the header does not survive being written again: %v", err)
		}
	})
}
