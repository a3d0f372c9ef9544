package main

import (
	stdcontext "context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	editing "ah/lib/edit"
)

func historyEntries(l *lab) []entry {
	const unrecorded, shadow = "--no-history", "shadow git"
	return []entry{
		{"recording, ah-apply of one hunk", unrecorded, 1.2, func() race { return l.recordedWrite(1) }},
		{"recording, ah-apply of 1,000 files", unrecorded, 1.2, func() race { return l.recordedWrite(1000) }},
		{"recording, ah-exec", unrecorded, 1.1, func() race { return l.recordedRun(l.goTree()) }},
		{"recording, ah-exec, 20-file tree", unrecorded, 1.1, func() race { return l.recordedRun(l.smallTree()) }},
		{"ah-restore, one file", shadow, 0.1, func() race { return l.undoRace(l.goTree()) }},
		{"ah-restore --no-fsync, one file", shadow, 0, func() race { return l.undoRace(l.goTree(), "--no-fsync") }},
		{"ah-restore, one file, tenfold tree", "20-file tree", 1.1, func() race {
			large, small := l.tenfoldTree(), l.smallTree()
			r := race{l.undoing(large), l.undoing(small), noLeftovers}
			// Making a step of the large tree leaves the processor's caches cold, so both sides follow such a run.
			r.peer.reset = func() { l.execute(execStep(small)); l.run(large, "ah-exec", "true") }
			return r
		}},
		{"ah-log -n 20, 10,000 steps", "21 steps", 1.1, func() race {
			return race{l.listing(10_000), l.listing(21), func(ah, peer string) string {
				return same("lengths", strings.Count(ah, `"step":`), strings.Count(peer, `"step":`))
			}}
		}},
	}
}

func (l *lab) recordedWrite(files int) race {
	r := l.realRun(files)
	r.peer.steps = []step{in(r.ah.steps[0].dir, append([]string{"ah-apply", "--no-history"}, r.ah.steps[0].args[1:]...)...)}
	return r
}

func (l *lab) recordedRun(dir string) race {
	r := race{only(execStep(dir)), only(execStep(dir, "--no-history")), func(ah, peer string) string {
		return same("totals", totalsOf(ah), totalsOf(peer))
	}}
	l.round(r.ah)
	return r
}

func noLeftovers(ah, peer string) string { return same("leftovers", ah+peer, "") }

func (l *lab) undoing(dir string, flags ...string) side {
	return side{
		reset: func() { l.execute(execStep(dir)) },
		steps: []step{in(dir, append([]string{"ah-restore", "last"}, flags...)...)},
		state: func() string { return l.run(dir, "git", "diff") },
	}
}

// undoRace has shadow git save the tree before it restores a checkpoint, so that it too can redo.
func (l *lab) undoRace(dir string, flags ...string) race {
	steps, _ := l.shadowGit(dir, "read-tree", "--reset", "-u")
	add, writeTree, command, restore := steps[0], steps[1], steps[2], steps[4]
	return race{l.undoing(dir, flags...), side{
		reset: func() { l.round(only(add, writeTree, command, add)) },
		steps: []step{add, writeTree, restore},
		state: func() string { return l.run(dir, "git", "diff") },
	}, noLeftovers}
}

// listing makes its steps through the library, as processes would take a minute.
func (l *lab) listing(steps int) side {
	dir := filepath.Dir(l.write(l.path(fmt.Sprintf("log%d/count", steps)), "0\n"))
	check(os.Setenv("AH_STATE_DIR", l.path("store")))
	ctx := stdcontext.Background()
	for i := range steps {
		p := must(editing.Parse(ctx, fmt.Sprintf("--- a/count\n+++ b/count\n@@ -1 +1 @@\n-%d\n+%d\n", i, i+1), editing.ParseOptions{}))
		_, err := editing.Apply(ctx, dir, p, editing.ApplyOptions{NoSync: true})
		check(err)
	}
	return only(in(dir, "ah-log", "-n", "20"))
}
