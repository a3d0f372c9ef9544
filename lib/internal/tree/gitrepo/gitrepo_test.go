package gitrepo

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"ah/testscripts/testbed"
)

// newRepo makes a repository in a home folder of its own, and a way to run scripts there.
func newRepo(t testing.TB, options string) (dir string, sh func(script string) string) {
	t.Helper()
	home := testbed.Dir(t)
	testbed.Isolate(t, home)
	dir = home + "/work/repo"
	testbed.At(t, home, home).Run("", "sh", "-ec", "git init -q -b main "+options+" work/repo")
	return dir, func(script string) string {
		t.Helper()
		return testbed.At(t, dir, home).Run("", "sh", "-ec", script)
	}
}

const fill = `mkdir -p a/b c; for i in $(seq 200); do echo >a/b/file$i; done; echo >c/d; echo >top; git add .; `

func TestIndexAgreesWithGit(t *testing.T) {
	const commit = "git commit -qm x; "
	const split = "git config splitIndex.maxPercentChange 100; git update-index --split-index; echo x >top; echo >new; git add .; " +
		"git rm -qf a/b/file1?* a/b/file7"
	for name, c := range map[string]struct{ options, script string }{
		"version 2":           {},
		"version 3":           {script: "echo >later; git add -N later"},
		"version 4":           {script: "echo >a/$(printf %0200d 1); git add a; git update-index --index-version 4"},
		"many windows":        {script: "seq -f c/%090g 2000 | xargs touch; git add c; " + commit},
		"the same, version 4": {script: "seq -f c/%g-of-many 3000 | xargs touch; git add c; git update-index --index-version 4"},
		"sha256":              {options: "--object-format=sha256"},
		"split":               {script: split},
		"split, version 4":    {options: "--object-format=sha256", script: "git update-index --index-version 4; " + split},
		"sparse":              {script: commit + "git sparse-checkout set --sparse-index c"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, sh := newRepo(t, c.options)
			want := strings.Fields(sh(fill + c.script + "\ngit ls-files --sparse"))
			index, err := Find(dir + "/c").ReadIndex()
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(strings.Split(strings.TrimSuffix(index.paths, "\x00"), "\x00"), want) {
				t.Errorf("got  %q\nwant %q", index.paths, want)
			}
			if !index.Tracks("a/b/file2", false) || !index.Tracks("a/b", true) || index.Tracks("c/e", false) || index.Tracks("to", true) {
				t.Error("a wrong answer from Tracks")
			}
		})
	}
}

func TestSettingsAgreeWithGit(t *testing.T) {
	dir, sh := newRepo(t, "")
	sh(`printf '[core]\nexcludesFile = /included\n' >~/more`)
	for _, config := range []string{
		"[core]\n\texcludesfile = ~/a b  ; comment\r\n",
		"\xef\xbb\xbf[CORE] ExcludesFile=\"/a #\\\"b \"\n",
		"[core]\nbare\nexcludesFile = /a\\\nb\n[core \"x]\"]\nexcludesFile = /no\n",
		"[alias]\nx = \"a\\\n[core]\"\nexcludesFile = /no\n",
		"[core]\nexcludesFile = /first\n[include]\npath = more\n",
		"[include]\npath = ~/more\n[core]\nexcludesFile = /last",
		"[includeIf \"gitdir:~/work/\"]\npath = more\n",
		"[includeIf \"gitdir:./work/repo/.git\"]\npath = more\n",
		"[includeIf \"gitdir/i:REPO/\"]\npath = more\n",
		"[includeIf \"gitdir:~/play/\"]\npath = more\n",
		"[includeIf \"onbranch:ma*\"]\npath = more\n",
		"[includeIf \"onbranch:other\"]\npath = more\n",
		"[includeIf \"hasconfig:remote.*.url:https://example.com/**\"]\npath = more\n[remote \"o\"]\nurl = https://example.com/a/b\n",
		"[core]\nexcludesFile = ~root/ignore\n",
	} {
		if err := os.WriteFile(expandHome("~/.gitconfig"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		want := strings.TrimSuffix(sh("git config --path --default '~/.config/git/ignore' core.excludesFile"), "\n")
		if got := At(dir).settings.excludesFile; got != want {
			t.Errorf("%q: got %q, want %q", config, got, want)
		}
	}
}

func TestAttributesAgreeWithGit(t *testing.T) {
	dir, sh := newRepo(t, "")
	files := []string{"a.bin", "a.txt", "sp ace", "sub/a.bin", "sub/a.txt", "sub/deep/b.yml", "sub/deep/c.yml", "b.yml", "info.txt"}
	sh(`mkdir -p sub/deep ~/.config/git; echo '*.txt filter=global' >~/.config/git/attributes; echo 'info.txt -diff' >.git/info/attributes
		printf '[attr]locked filter=crypt -diff\r\n*.bin binary\n"sp ace" locked\n# *.txt -diff\nsub/ -diff\n/b.yml diff=x\ninfo.txt diff\n' >.gitattributes
		printf '*.bin !diff\ndeep/** locked\nc.yml -filter diff\n' >sub/.gitattributes`)
	words := strings.NewReplacer(Set, "set", Unset, "unset")
	for _, root := range []string{"", "sub/"} {
		tree := NewTree(strings.TrimSuffix(dir+"/"+root, "/"))
		for _, file := range files {
			below, inside := strings.CutPrefix(file, root)
			for _, name := range []string{"diff", "filter"} {
				want := strings.Split(sh("git check-attr -z "+name+" '"+file+"'"), "\x00")[2]
				if got := cmp.Or(words.Replace(tree.Attributes(below)[name]), "unspecified"); inside && got != want {
					t.Errorf("in %q, %s of %s is %s, want %s", root, name, file, got, want)
				}
			}
		}
	}
}

func TestHeadAgreesWithGit(t *testing.T) {
	for _, options := range []string{"", "--object-format=sha256", "--ref-format=reftable", "--ref-format=reftable --object-format=sha256"} {
		t.Run(options, func(t *testing.T) {
			if home := t.TempDir(); testbed.At(t, home, home).Try("", "sh", "-c", "git init "+options).Status != 0 {
				t.Skip("this git is too old")
			}
			dir, sh := newRepo(t, options)
			const commit = "git commit -q --allow-empty -m x"
			for _, script := range []string{
				":", commit, "git checkout -qb a/b; " + commit, "for i in $(seq 400); do echo create refs/heads/a/a$i HEAD; done | git update-ref --stdin; git pack-refs --all",
				commit, "git checkout -q --detach HEAD~", "git checkout -q --orphan new", "git checkout -q main; git worktree add -q ../linked a/b",
			} {
				sh(script)
				for _, top := range []string{dir, dir + "/../linked"} {
					answer := sh("cd " + top + " || exit 0; git branch --show-current | tr -d '\\n'; echo; git rev-parse -q --verify HEAD || echo")
					if want := strings.Split(answer, "\n"); answer != "" && HeadOf(top) != (Head{want[0], want[1]}) {
						t.Errorf("after %q: got %v, want %q", script, HeadOf(top), want)
					}
				}
			}
		})
	}
}

func FuzzIndex(f *testing.F) {
	dir, sh := newRepo(f, "")
	for _, script := range []string{"mkdir a; echo >a/b; echo >a/c; git add a", "git update-index --index-version 4", "git update-index --split-index; git rm -qf a/b"} {
		sh(script)
		content, err := readFile(dir + "/.git/index")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file, err := parseIndex(strings.NewReader(content), int64(len(content)), sha1Size)
		if err == nil && len(file.list())*entryStat > len(content) {
			t.Errorf("%d paths from %d bytes", len(file.list()), len(content))
		}
		dropMarked(make([]string, 200), file.deleted)
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("[a \"b\\\"\"]\nc = \"d\" \\\n e # f\ng\n")
	f.Fuzz(func(t *testing.T, content string) {
		settings := 0
		parseConfig(content, func(_, _ string) {
			if settings++; settings > len(content) {
				t.Fatal("the parser does not advance")
			}
		})
	})
}
