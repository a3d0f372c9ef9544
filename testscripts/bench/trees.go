package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// tree gives a git repository with what fill made committed, and nothing
// changed since. It is made once and reused.
func (l *lab) tree(name string, fill func(dir string)) string {
	dir, made := l.trees[name]
	if made {
		l.run(dir, "git", "reset", "-q", "--hard")
		l.run(dir, "git", "clean", "-qfd")
	} else {
		dir = l.path(name)
		l.trees[name] = dir
		check(os.Mkdir(dir, 0o777))
		fill(dir)
		l.run(dir, "git", "init", "-q")
		l.run(dir, "git", "add", "-A")
		l.run(dir, "git", "commit", "-qm", "start")
	}
	// Git rereads files as young as its index, which would flatter ah.
	time.Sleep(1100 * time.Millisecond)
	l.run(dir, "git", "status", "--porcelain")
	return dir
}

func goSource() string {
	return filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))), "src")
}

func copySource(dir string) { check(os.CopyFS(dir, os.DirFS(goSource()))) }

func (l *lab) goTree() string { return l.tree("go", copySource) }

func (l *lab) smallTree() string {
	return l.tree("small", func(dir string) {
		for _, file := range must(filepath.Glob(goSource() + "/net/http/*.go"))[:19] {
			l.write(filepath.Join(dir, "net/http", filepath.Base(file)), l.read(file))
		}
		l.write(filepath.Join(dir, editedFile), l.read(filepath.Join(goSource(), editedFile)))
	})
}

func (l *lab) tenfoldTree() string {
	return l.tree("tenfold", func(dir string) {
		copySource(dir)
		for i := range 9 {
			copySource(filepath.Join(dir, fmt.Sprint("copy", i)))
		}
	})
}

// flatTree has nearly all its files in the folder of the one that is edited.
func (l *lab) flatTree() string {
	return l.tree("flat", func(dir string) {
		for i := range 30_000 {
			l.write(filepath.Join(dir, filepath.Dir(editedFile), fmt.Sprintf("case%d.txt", i)), fmt.Sprintln(i))
		}
		l.write(filepath.Join(dir, editedFile), l.read(filepath.Join(goSource(), editedFile)))
	})
}

// ignoreRules has the usual kinds of pattern, and matches next to nothing.
func ignoreRules(count int) string {
	forms := []string{"*.ext%d", "build%d/", "/out%d", "**/cache%d/**", "*.py[co]%d", "tmp%d*", "docs%d/*.html", "!keep%d.log"}
	var rules strings.Builder
	for i := range count {
		fmt.Fprintf(&rules, forms[i%len(forms)]+"\n", i)
	}
	return rules.String()
}

// edit changes one line of a file.
type edit struct {
	path  string
	lines []string // the file, with line endings
	at    int      // the changed line, from 0
}

const context = 3

func (e edit) before() []string { return e.lines[e.at-context : e.at] }
func (e edit) after() []string  { return e.lines[e.at+1 : e.at+1+context] }
func (e edit) changed() string  { return strings.TrimSuffix(e.lines[e.at], "\n") + " // edited\n" }

func (e edit) result() string {
	return strings.Join(e.lines[:e.at], "") + e.changed() + strings.Join(e.lines[e.at+1:], "")
}

// edits picks one line in each of count Go files. The line's text is unique in
// its file, so every dialect can say which one it means.
func (l *lab) edits(dir string, count int) []edit {
	random := rand.New(rand.NewPCG(1, 1))
	paths := strings.Fields(l.run(dir, "git", "ls-files", "*.go"))
	random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	var edits []edit
	for _, path := range paths {
		content := l.read(filepath.Join(dir, path))
		lines := slices.Collect(strings.Lines(content))
		if len(lines) < 40 || strings.ContainsAny(content, "\r\x00") || content != strings.ToValidUTF8(content, "") {
			continue
		}
		at := 10 + random.IntN(len(lines)-20)
		if line := strings.TrimSpace(lines[at]); len(line) > 12 && strings.Count(content, line) == 1 {
			edits = append(edits, edit{path, lines, at})
		}
		if len(edits) == count {
			break
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return strings.Compare(a.path, b.path) })
	return edits
}

func (l *lab) makeEdits(dir string, edits []edit) {
	for _, e := range edits {
		l.write(filepath.Join(dir, e.path), e.result())
	}
}

// lockFile looks like a package lock: a few distinct lines, repeated.
func lockFile(packages, bumpEvery int) string {
	var lock strings.Builder
	for i := range packages {
		minor := i % 7
		if bumpEvery > 0 && i%bumpEvery == 0 {
			minor++
		}
		fmt.Fprintf(&lock, "  \"package-%d\": {\n    \"version\": \"1.%d.0\",\n    \"integrity\": \"sha-%d-%d\",\n    \"dev\": true\n  },\n", i, minor, i, minor)
	}
	return lock.String()
}
