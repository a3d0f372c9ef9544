package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	editedFile = "net/http/server.go"
	oneEdit    = "echo '// edited' >> " + editedFile
)

func trackingEntries(l *lab) []entry {
	const shadow = "shadow git"
	return []entry{
		{"ah-exec, one edit, warm store", shadow, 0.5, func() race { return l.wrap(l.goTree()) }},
		{"ah-exec, one edit, empty store", shadow, 0.1, l.coldWrap},
		{"ah-exec, one edit, focus scope", shadow, 0.07, func() race { return l.wrap(l.goTree(), "--scope", "focus") }},
		{"ah-exec, 20-file tree", shadow, 0, func() race { return l.wrap(l.smallTree()) }},
		{"ah-exec, 200-line .gitignore", shadow, 0, func() race {
			dir := l.goTree()
			l.write(filepath.Join(dir, ".gitignore"), ignoreRules(200))
			return l.wrap(dir)
		}},
		{"ah-exec, tenfold tree", shadow, 0, func() race { return l.wrap(l.tenfoldTree()) }},
		{"ah-exec, tenfold tree, focus scope", shadow, 0, func() race { return l.wrap(l.tenfoldTree(), "--scope", "focus") }},
		{"ah-changes, one edit", "git status", 0.7, l.status},
		{"ah-changes --format patch, 1,000 files", "git diff", 0.4, l.patchOfMany},
		{"ah-changes, 1,000 files", "git diff --numstat", 0, func() race {
			dir := l.goTree()
			return l.counts(dir, func() { l.makeEdits(dir, l.edits(dir, 1000)) })
		}},
		{"ah-changes, a name replaced on 24,000 lines", "git diff", 0, func() race {
			return l.bulk(`\berr\b`, "failure", "net", "os", "cmd/go")
		}},
		{"ah-changes, 600 files indented anew", "git diff", 0, func() race { return l.bulk(`\t`, "    ", "net", "os") }},
		{"ah-changes, 1,000 edited renames", "git diff --numstat", 0, l.renames},
		{"ah-changes, 100,000-line lock file", "git diff --numstat", 0, func() race {
			return l.rewrite("lock", lockFile(20_000, 0), lockFile(20_000, 16))
		}},
		{"ah-changes, full rewrite", "git diff --numstat", 0, func() race {
			return l.rewrite("rewrite", l.read(goSource()+"/net/http/serve_test.go"), l.read(goSource()+"/reflect/all_test.go"))
		}},
	}
}

// shadowGit is what agents do today: a second repository that records the tree
// before and after the command.
func (l *lab) shadowGit(dir string, last ...string) (steps []step, gitDir string) {
	gitDir = dir + ".shadow"
	git := func(args ...string) step {
		return in(dir, append([]string{"git", "--git-dir", gitDir, "--work-tree", dir}, args...)...)
	}
	l.run(dir, "git", "init", "-q", "--bare", gitDir)
	var before string
	command, compare := in(dir, "sh", "-c", oneEdit), git(last...)
	command.remember = func(tree string) []string { before = tree; return nil }
	compare.remember = func(string) []string { return []string{before} }
	return []step{git("add", "-A"), git("write-tree"), command, git("add", "-A"), compare}, gitDir
}

func execStep(dir string, flags ...string) step {
	return in(dir, slices.Concat([]string{"ah-exec", "-c", oneEdit}, flags)...)
}

func (l *lab) wrap(dir string, flags ...string) race {
	steps, _ := l.shadowGit(dir, "diff", "--cached")
	r := race{ah: only(execStep(dir, flags...)), peer: only(steps...), agree: func(ah, peer string) string {
		return same("totals", totalsOf(ah), l.totalsOfPatch(peer))
	}}
	l.round(r.ah)
	l.round(r.peer)
	return r
}

func (l *lab) coldWrap() race {
	dir := l.goTree()
	r := l.wrap(dir)
	_, gitDir := l.shadowGit(dir)
	r.ah.reset = func() { l.remove(l.path("store")) }
	r.peer.reset = func() { l.remove(gitDir); l.shadowGit(dir) }
	agree := r.agree
	r.agree = func(ah, peer string) string {
		return agree(ah, peer) + fmt.Sprintf(" (disk: %d / %d MB)", l.megabytes(l.path("store")), l.megabytes(gitDir))
	}
	return r
}

func (l *lab) megabytes(dir string) int {
	return must(strconv.Atoi(strings.Fields(l.run(dir, "du", "-sk"))[0])) >> 10
}

// snapshot takes a snapshot, makes the change, and returns the handle's file.
func (l *lab) snapshot(dir string, change func()) string {
	handle := l.write(l.path("before.json"), l.run(dir, "ah-snap"))
	change()
	return handle
}

func (l *lab) status() race {
	dir := l.goTree()
	handle := l.snapshot(dir, func() { l.run(dir, "sh", "-c", oneEdit) })
	return race{only(in(dir, "ah-changes", handle)), only(in(dir, "git", "status", "--porcelain")), func(ah, peer string) string {
		return same("file counts", totalsOf(ah).Files, strings.Count(peer, "\n"))
	}}
}

func (l *lab) patchOfMany() race {
	dir := l.goTree()
	handle := l.snapshot(dir, func() { l.makeEdits(dir, l.edits(dir, 1000)) })
	return race{only(in(dir, "ah-changes", "--format", "patch", handle)), only(in(dir, "git", "diff")), func(ah, peer string) string {
		l.run(dir, "git", "apply", "--check", "--reverse", l.write(l.path("made.diff"), ah))
		return same("totals", l.totalsOfPatch(ah), l.totalsOfPatch(peer))
	}}
}

// counts races the default report against git's line counts.
func (l *lab) counts(dir string, change func()) race {
	handle := l.snapshot(dir, change)
	return race{only(in(dir, "ah-changes", handle)), only(in(dir, "git", "diff", "--numstat", "--minimal", "HEAD")), func(ah, peer string) string {
		return same("totals", totalsOf(ah), totalsOfNumstat(peer))
	}}
}

// bulk races the default report, which has to fold, against a plain diff of a replacement in some folders' Go files.
func (l *lab) bulk(expression, replacement string, folders ...string) race {
	dir, pattern := l.goTree(), regexp.MustCompile(expression)
	r := l.counts(dir, func() {
		for _, folder := range folders {
			for path := range strings.FieldsSeq(l.run(dir, "git", "ls-files", folder+"/*.go")) {
				if content := l.read(filepath.Join(dir, path)); pattern.MatchString(content) {
					l.write(filepath.Join(dir, path), pattern.ReplaceAllLiteralString(content, replacement))
				}
			}
		}
	})
	r.peer = only(in(dir, "git", "diff", "--minimal"))
	r.agree = func(ah, peer string) string { return same("totals", totalsOf(ah), l.totalsOfPatch(peer)) }
	return r
}

func (l *lab) renames() race {
	dir := l.goTree()
	return l.counts(dir, func() {
		for _, e := range l.edits(dir, 1000) {
			l.remove(filepath.Join(dir, e.path))
			l.write(filepath.Join(dir, "moved", e.path), e.result())
		}
		l.run(dir, "git", "add", "--intent-to-add", "moved")
	})
}

func (l *lab) rewrite(name, before, after string) race {
	dir := l.tree(name, func(dir string) { l.write(filepath.Join(dir, name), before) })
	return l.counts(dir, func() { l.write(filepath.Join(dir, name), after) })
}

type totals struct {
	Files     int `json:"total_files"`
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
}

// totalsOf reads an ah.changes or an ah.exec document.
func totalsOf(document string) totals {
	var report struct {
		totals
		Changes *totals `json:"_changes"`
	}
	check(json.Unmarshal([]byte(document), &report))
	if report.Changes != nil {
		return *report.Changes
	}
	return report.totals
}

func (l *lab) totalsOfPatch(patch string) totals {
	return totalsOfNumstat(l.run(l.dir, "git", "apply", "--numstat", l.write(l.path("counted.diff"), patch)))
}

func totalsOfNumstat(numstat string) (sum totals) {
	for line := range strings.Lines(numstat) {
		var added, removed int
		must(fmt.Sscan(line, &added, &removed))
		sum = totals{sum.Files + 1, sum.Additions + added, sum.Deletions + removed}
	}
	return sum
}
