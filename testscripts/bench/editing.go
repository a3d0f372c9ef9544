package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall"
)

const hugeFile = "cmd/compile/internal/ssa/rewriteAMD64.go"

func editingEntries(l *lab) []entry {
	const gitCheck, gnuPatch = "git apply --check", "GNU patch"
	inDialect := func(write writer) func() race {
		return func() race { return l.dryRun(1000, write) }
	}
	return []entry{
		{"ah-apply --dry-run, one hunk", gitCheck, 1.5, func() race { return l.dryRun(1, unified(0)) }},
		{"ah-apply --dry-run, 1,000 files", gitCheck, 0.5, inDialect(unified(0))},
		{"ah-apply, 1,000 files, flushed", "git apply", 0.9, func() race { return l.realRun(1000) }},
		{"ah-apply --no-fsync, 1,000 files", "git apply", 0, func() race { return l.realRun(1000, "--no-fsync") }},
		{"ah-apply, one hunk, flushed", "git apply", 0, func() race { return l.realRun(1) }},
		{"ah-apply --dry-run, 2,000 hunks in one file", gnuPatch, 0.7, func() race { return l.hugeRace(2000, 0, unified(0)) }},
		{"the same, every hunk 40 lines off", gnuPatch, 0.5, func() race { return l.hugeRace(2000, 40, unified(40)) }},
		{"1,000 JSON edits of one file", gnuPatch, 0, func() race { return l.hugeRace(1000, 40, jsonEdits) }},
		{"1,000 JSON edits of that file", "home-made patcher", 0, func() race { return l.replacing(1000) }},
		{"10 JSON edits of that file", "home-made patcher", 0, func() race { return l.replacing(10) }},
		{"three-command pipeline, --dry-run, 1,000 files", gitCheck, 1, l.pipeline},
		{"1,000 files, drifted", gitCheck, 0, l.drifted},
		{"1,000 files, V4A", gitCheck, 0, inDialect(v4a)},
		{"1,000 files, SEARCH/REPLACE", gitCheck, 0, inDialect(searchReplace)},
		{"1,000 files, JSON edits", gitCheck, 0, inDialect(jsonEdits)},
		{"1,000 files, --fuzz 1", gnuPatch, 0, l.fuzzy},
		{"1,000 files, all refused with hints", gitCheck, 0, l.refused},
	}
}

// writer spells edits in one dialect.
type writer func([]edit) string

func marked(mark string, lines ...string) string { return mark + strings.Join(lines, mark) }

func (e edit) body() string {
	return marked(" ", e.before()...) + marked("-", e.lines[e.at]) + marked("+", e.changed()) + marked(" ", e.after()...)
}

func (e edit) texts() (old, replacement string) {
	before, after := strings.Join(e.before(), ""), strings.Join(e.after(), "")
	return before + e.lines[e.at] + after, before + e.changed() + after
}

// unified writes hunks whose line numbers are off by drift.
func unified(drift int) writer {
	return func(edits []edit) string {
		var out strings.Builder
		for i, e := range edits {
			if i == 0 || edits[i-1].path != e.path {
				fmt.Fprintf(&out, "--- a/%[1]s\n+++ b/%[1]s\n", e.path)
			}
			fmt.Fprintf(&out, "@@ -%[1]d,%[2]d +%[1]d,%[2]d @@\n%[3]s", e.at-context+1+drift, 2*context+1, e.body())
		}
		return out.String()
	}
}

func v4a(edits []edit) string {
	var out strings.Builder
	for _, e := range edits {
		fmt.Fprintf(&out, "*** Update File: %s\n@@\n%s", e.path, e.body())
	}
	return "*** Begin Patch\n" + out.String() + "*** End Patch\n"
}

func searchReplace(edits []edit) string {
	var out strings.Builder
	for _, e := range edits {
		old, replacement := e.texts()
		fmt.Fprintf(&out, "%s\n<<<<<<< SEARCH\n%s=======\n%s>>>>>>> REPLACE\n\n", e.path, old, replacement)
	}
	return out.String()
}

func jsonEdits(edits []edit) string {
	var list []map[string]string
	for _, e := range edits {
		old, replacement := e.texts()
		list = append(list, map[string]string{"file_path": e.path, "old_string": old, "new_string": replacement})
	}
	return string(must(json.Marshal(list)))
}

// misquoted spoils the line at offset from each edit's changed one.
func misquoted(edits []edit, offset int) []edit {
	spoiled := slices.Clone(edits)
	for i, e := range spoiled {
		spoiled[i].lines = slices.Clone(e.lines)
		spoiled[i].lines[e.at+offset] = "/* misquoted */" + e.lines[e.at+offset]
	}
	return spoiled
}

// dryRace checks that ah, given flags, would write what the edits mean.
func (l *lab) dryRace(dir string, edits []edit, patch string, peer step, flags ...string) race {
	ah := in(dir, slices.Concat([]string{"ah-apply", "--dry-run", l.write(l.path("ah.patch"), patch)}, flags)...)
	return race{only(ah), only(peer), func(string, string) string {
		l.run(dir, slices.Delete(slices.Clone(ah.args), 1, 2)...)
		got := l.undo(dir)
		l.run(dir, "git", "apply", l.write(l.path("meant.diff"), unified(0)(edits)))
		return same("results", got, l.undo(dir))
	}}
}

// undo puts the tree back, and returns what had changed.
func (l *lab) undo(dir string) string {
	changed := l.run(dir, "git", "diff")
	l.run(dir, "git", "checkout", "-q", ".")
	syscall.Sync()
	return changed
}

func (l *lab) gitCheck(dir, patch string) step {
	return in(dir, "git", "apply", "--check", l.write(l.path("peer.diff"), patch))
}

func (l *lab) gnuPatch(dir, patch string) step {
	return in(dir, "patch", "--dry-run", "--silent", "-p1", "-i", l.write(l.path("peer.diff"), patch))
}

func (l *lab) dryRun(files int, write writer) race {
	dir := l.goTree()
	edits := l.edits(dir, files)
	return l.dryRace(dir, edits, write(edits), l.gitCheck(dir, unified(0)(edits)))
}

func (l *lab) drifted() race {
	dir := l.goTree()
	edits := l.edits(dir, 1000)
	patch := unified(25)(edits)
	return l.dryRace(dir, edits, patch, l.gitCheck(dir, patch))
}

func (l *lab) fuzzy() race {
	dir := l.goTree()
	edits := l.edits(dir, 1000)
	patch := unified(0)(misquoted(edits, -context))
	return l.dryRace(dir, edits, patch, l.gnuPatch(dir, patch), "--fuzz", "1")
}

func (l *lab) pipeline() race {
	r := l.dryRun(1000, unified(0))
	r.ah.steps[0].args = []string{"sh", "-c", `ah-parse "$0" | ah-check-paths | ah-apply --dry-run`, l.path("ah.patch")}
	return r
}

// hugeRace edits evenly spaced lines of the toolchain's largest source file. The peer's hunks are off by drift.
func (l *lab) hugeRace(hunks, drift int, write writer) race {
	dir := l.goTree()
	lines := slices.Collect(strings.Lines(l.read(dir + "/" + hugeFile)))
	seen := map[string]int{}
	around := func(at int) string { return strings.Join(lines[at-context:at+context+1], "") }
	for at := context; at < len(lines)-context; at++ {
		seen[around(at)]++
	}
	var edits []edit
	for at := 10; len(edits) < hunks && at < len(lines)-10; at++ {
		// A hunk that has drifted can only be found again if its text is unique.
		if drift == 0 || seen[around(at)] == 1 {
			edits = append(edits, edit{hugeFile, lines, at})
			at = max(at+2*context+1, len(edits)*(len(lines)-1000)/hunks)
		}
	}
	return l.dryRace(dir, edits, write(edits), l.gnuPatch(dir, unified(drift)(edits)))
}

func (l *lab) refused() race {
	dir := l.goTree()
	peer := l.gitCheck(dir, unified(0)(misquoted(l.edits(dir, 1000), 0)))
	ah := in(dir, "ah-apply", "--dry-run", l.path("peer.diff"))
	ah.status, peer.status = 1, 1
	refusals := func() string { return fmt.Sprint(strings.Count(l.read(l.path("stderr")), "does not apply")) }
	return race{only(ah), side{steps: []step{peer}, state: refusals}, func(ah, peer string) string {
		var result struct {
			Omitted int `json:"omitted_problems"`
		}
		_ = json.Unmarshal([]byte(ah), &result) // the counts then differ
		return same("refusals", fmt.Sprint(strings.Count(ah, `"code":"conflict"`)+result.Omitted), peer)
	}}
}

func (l *lab) realRun(files int, flags ...string) race {
	dir := l.goTree()
	patch := l.write(l.path("ah.patch"), unified(0)(l.edits(dir, files)))
	writing := func(args ...string) side {
		return side{
			reset: func() { l.undo(dir) },
			steps: []step{in(dir, append(args, patch)...)},
			state: func() string { return l.undo(dir) },
		}
	}
	return race{writing(append([]string{"ah-apply"}, flags...)...), writing("git", "apply"), func(ah, peer string) string {
		return same("results", ah, peer)
	}}
}
