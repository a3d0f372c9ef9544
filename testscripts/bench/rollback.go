package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
)

func rollbackEntries(l *lab) []entry {
	return []entry{
		{"ah-exec, one edit rolled back", "shadow git", 0.5, l.rollback},
		{"ah-exec, one edit rolled back, 64 MiB ignored", "git stash --all", 0.5, func() race { return l.trial(oneEdit) }},
		{"ah-exec, git clean -fdx rolled back, 64 MiB ignored", "git stash --all", 0.5, func() race { return l.trial("git clean -qfdx") }},
	}
}

func (l *lab) rollback() race {
	dir := l.goTree()
	steps, _ := l.shadowGit(dir, "read-tree", "--reset", "-u")
	state := func() string { return l.run(dir, "git", "diff") }
	r := race{
		ah:    side{steps: []step{execStep(dir, "--rollback", "always")}, state: state},
		peer:  side{steps: steps, state: state},
		agree: noLeftovers,
	}
	l.round(r.ah)
	l.round(r.peer)
	return r
}

// trial runs a script in a tree with 1,000 ignored build outputs. The peer is git's
// own way to cover those: stash all, put it back for the run, and put it back again.
func (l *lab) trial(script string) race {
	dir, random := l.goTree(), rand.NewChaCha8([32]byte{})
	exclusions := l.write(filepath.Join(dir, ".git/info/exclude"), "/out\n")
	content := make([]byte, 64<<10)
	for i := range 1000 {
		must(random.Read(content[:len(content)/2])) // object files compress by about half
		l.write(filepath.Join(dir, "out", fmt.Sprint(i%20), fmt.Sprint(i, ".o")), string(content))
	}
	l.afterRace = append(l.afterRace, func() { l.remove(exclusions); l.remove(filepath.Join(dir, "out")) })
	state := func() string { return l.run(dir, "sh", "-c", "git diff; cat out/*/* | cksum") }
	want := state()
	r := race{
		ah: side{steps: []step{in(dir, "ah-exec", "--rollback", "always", "-c", script)}, state: state},
		peer: side{state: state, steps: []step{
			in(dir, "git", "stash", "-q", "--all"), in(dir, "git", "stash", "apply", "-q"), in(dir, "sh", "-c", script),
			in(dir, "git", "reset", "-q", "--hard"), in(dir, "git", "clean", "-qfdx"), in(dir, "git", "stash", "pop", "-q"),
		}},
		agree: func(ah, peer string) string { return same("trees", ah, want) + same("trees", peer, want) },
	}
	l.round(r.ah)
	return r
}
