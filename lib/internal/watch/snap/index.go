package snap

import (
	"sync"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/monitor"
	"ah/lib/internal/watch/store/codec"
)

// index answers for a repository and those round it. It is read only if an
// answer that the earlier snapshot does not have is needed.
type index struct {
	outer         *index
	folder, above string
	read          func() *gitrepo.Index // nil if it cannot be read
}

func (x *index) tracks(path string, isDir bool) (tracks, known bool) {
	for known = true; x != nil && !tracks; x = x.outer {
		if paths := x.read(); paths != nil {
			tracks = paths.Tracks(x.above+path[len(x.folder):], isDir)
		} else {
			known = false
		}
	}
	return tracks, known
}

// trackedPaths is the result of reading an index.
type trackedPaths struct {
	*gitrepo.Index
	sum uint64 // 0 with an error
	err error
}

// openIndex adds the index of the repository that starts in the folder, and
// finds whether the earlier snapshot's answers from it still hold.
func (w *walk) openIndex(v *visit, old *folder, repo *gitrepo.Repo, dir string) {
	info, _ := workspace.InfoAt(unix.AT_FDCWD, repo.IndexPath())
	now, seen := &v.now.facts, stampOf(&info, !info.IsRacy())
	read := sync.OnceValue(func() trackedPaths { return w.readIndex(repo, seen) })
	// A monitor that could not narrow this walk may be new, and needs the paths for when they change.
	mustTell := w.session != nil && w.suspects == nil
	switch now.indexStamp = seen; {
	case old.facts.indexStamp.vouchesFor(&info) && !mustTell:
		now.indexSum = old.facts.indexSum
	case v.old != nil && old.tally.indexed == 0:
		v.sameIndex, v.rejudged.indexed = false, true // no entry has to be judged again, so it need not be read
	default:
		earlier := w.recallIndex(repo, old.facts.indexSum) // first, or keeping the new one could displace it
		// Git rewrites its index far more often than it changes which paths it tracks.
		if now.indexSum = read().sum; now.indexSum == 0 || now.indexSum != old.facts.indexSum {
			v.sameIndex = false
			v.noteNewIndex(earlier, read().Index, repo.Prefix(dir))
		}
	}
	file := workspace.Join(v.path, gitrepo.Marker+"/index")
	v.index = &index{outer: v.index, folder: prefixOf(v.path), above: repo.Prefix(dir), read: sync.OnceValue(func() *gitrepo.Index {
		if err := read().err; err != nil {
			t := unreadable(err)
			t.detail = "ignored files that git tracks are not known: " + t.detail
			w.noteBlind(t.at(file))
		}
		if now.indexSum != 0 && now.indexSum != read().sum {
			now.indexSum, now.indexStamp.settled = 0, false // git has replaced it during the walk
		}
		return read().Index
	})}
}

// The monitor keeps two kinds of memo about an index: its sum, by its stamp; and its paths, by that sum.
const sumOfIndex, pathsOfIndex = "sum of ", "paths of "

// readIndex leaves what it has read with the monitor, so that each state of an index is read once.
func (w *walk) readIndex(repo *gitrepo.Repo, seen stamp) trackedPaths {
	r := codec.NewReader(w.session.Recall(sumOfIndex+repo.IndexPath(), seen.forMonitor()))
	sum := r.Fixed()
	if paths := w.recallIndex(repo, sum); paths != nil {
		return trackedPaths{Index: paths, sum: sum}
	}
	paths, err := repo.ReadIndex()
	if err != nil {
		return trackedPaths{err: err}
	}
	sum = shortSum(paths.Encoded())
	if w.session != nil && w.recallIndex(repo, sum) == nil {
		w.session.Keep(pathsOfIndex+repo.IndexPath(), monitor.Stamp(sum), paths.Encoded())
	}
	w.session.Keep(sumOfIndex+repo.IndexPath(), seen.forMonitor(), string(codec.AppendFixed(nil, sum)))
	return trackedPaths{Index: paths, sum: sum}
}

// recallIndex gives nil unless the monitor has the paths.
func (w *walk) recallIndex(repo *gitrepo.Repo, sum uint64) *gitrepo.Index {
	return repo.DecodeIndex(w.session.Recall(pathsOfIndex+repo.IndexPath(), monitor.Stamp(sum)))
}
