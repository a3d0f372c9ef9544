package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// monitorEntries come last, as they leave the trees' indexes in the tuned git's form.
func monitorEntries(l *lab) []entry {
	const shadow, status = "tuned shadow git", "tuned git status"
	git := gitWithMonitor()
	with := func(prepare func(git, dir string) race, tree func() string) func() race {
		return func() race { return prepare(git, tree()) }
	}
	if git == "" {
		return []entry{{name: "The --monitor rows are skipped: no git on PATH has a file monitor"}}
	}
	return []entry{
		{"ah-exec --monitor, one edit", shadow, 0.15, with(l.monitoredWrap, l.goTree)},
		{"ah-exec --monitor, tenfold tree", shadow, 0.03, with(l.monitoredWrap, l.tenfoldTree)},
		{"ah-exec --monitor, tenfold tree, after git add of a new file", shadow, 0, func() race { return l.afterGitAdd(git, l.tenfoldTree()) }},
		{"ah-exec --monitor, tenfold tree, after a new rule in .gitignore", shadow, 0, func() race { return l.afterNewRule(git, l.tenfoldTree()) }},
		{"ah-exec --monitor, one edit among 30,000 files in its folder", shadow, 0, with(l.monitoredWrap, l.flatTree)},
		{"ah-changes --monitor, one edit", status, 0.6, with(l.monitoredStatus, l.goTree)},
		{"ah-changes --monitor, tenfold tree", status, 0.2, with(l.monitoredStatus, l.tenfoldTree)},
	}
}

// gitWithMonitor finds the first such git on PATH, which need not be the one that the other rows use.
func gitWithMonitor() string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		git := filepath.Join(folder, "git")
		if options, _ := exec.Command(git, "version", "--build-options").Output(); strings.Contains(string(options), "fsmonitor--daemon") {
			return git
		}
	}
	return ""
}

// startMonitors tunes a repository, and runs git's monitor and ah's until the race is over.
func (l *lab) startMonitors(dir string, git ...string) {
	run := func(args ...string) { l.run(dir, append(git[:len(git):len(git)], args...)...) }
	run("config", "feature.manyFiles", "true")
	run("config", "core.fsmonitor", "true")
	run("fsmonitor--daemon", "start")
	l.afterRace = append(l.afterRace, func() {
		l.run(dir, "ah-snap", "--stop-monitor")
		run("config", "--unset", "core.fsmonitor")
		run("fsmonitor--daemon", "stop")
	})
	run("update-index", "--index-version", "4")
	l.run(dir, "ah-snap", "--monitor")
	time.Sleep(5 * time.Second) // both set their watches
}

func (l *lab) monitoredWrap(git, dir string) race {
	steps, gitDir := l.shadowGit(dir, "diff", "--cached")
	for _, s := range steps {
		if s.args[0] == "git" {
			s.args[0] = git
		}
	}
	l.round(only(steps...))
	l.startMonitors(dir, git, "--git-dir", gitDir, "--work-tree", dir)
	return l.warmed(dir, race{ah: only(execStep(dir, "--monitor")), peer: only(steps...), agree: func(ah, peer string) string {
		return same("totals", totalsOf(ah), l.totalsOfPatch(peer))
	}})
}

// afterGitAdd gives ah an index that tracks one more path in each round, and many ignored files that might be it.
func (l *lab) afterGitAdd(git, dir string) race {
	l.write(filepath.Join(dir, ".gitignore"), "testdata/\n*.s\n")
	r, added := l.monitoredWrap(git, dir), 0
	r.ah.reset = func() {
		added++
		l.run(dir, git, "add", l.write(filepath.Join(dir, fmt.Sprint("added", added)), "new\n"))
	}
	return r
}

// afterNewRule adds a rule that could match at any depth.
func (l *lab) afterNewRule(git, dir string) race {
	r, rules := l.monitoredWrap(git, dir), 0
	r.ah.reset = func() {
		rules++
		l.write(filepath.Join(dir, ".gitignore"), fmt.Sprintf("*.new%d\n", rules))
	}
	return r
}

func (l *lab) monitoredStatus(git, dir string) race {
	l.startMonitors(dir, git)
	handle := l.write(l.path("before.json"), l.run(dir, "ah-snap", "--monitor"))
	l.run(dir, "sh", "-c", oneEdit)
	return l.warmed(dir, race{
		ah: only(in(dir, "ah-changes", "--monitor", handle)), peer: only(in(dir, git, "status", "--porcelain")),
		agree: func(ah, peer string) string {
			return same("file counts", totalsOf(ah).Files, strings.Count(peer, "\n"))
		},
	})
}

// warmed lets git fill its caches, and adds the memory of ah's monitor to the remark.
func (l *lab) warmed(dir string, r race) race {
	for range 3 {
		l.round(r.ah)
		l.round(r.peer)
		time.Sleep(400 * time.Millisecond)
	}
	agree := r.agree
	r.agree = func(ah, peer string) string {
		return agree(ah, peer) + fmt.Sprintf(" (monitor: %d MB)", monitorPeak(dir)>>20)
	}
	return r
}

func monitorPeak(dir string) (peak int64) {
	for _, process := range must(filepath.Glob("/proc/[0-9]*")) {
		if args, _ := os.ReadFile(process + "/cmdline"); strings.HasSuffix(string(args), "--serve-monitor\x00--root\x00"+dir+"\x00") {
			peak = residentPeak(filepath.Base(process))
		}
	}
	return peak
}
