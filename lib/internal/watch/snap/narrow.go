package snap

import (
	"maps"
	"slices"

	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/workspace"
	"ah/lib/internal/watch/monitor"
	"ah/lib/watch/result"
)

// suspects are the entries that a narrowed walk examines: for each folder, the
// names that may have changed or that lead to such a name.
type suspects map[string]map[string]bool

func (s suspects) add(path string) {
	for path != "" {
		folder, name := workspace.Split(path)
		if s[folder] == nil {
			s[folder] = map[string]bool{}
		} else if s[folder][name] {
			return
		}
		s[folder][name], path = true, folder
	}
}

// narrow asks the root's monitor what may have changed since the earlier snapshot.
// The caller closes the walk's session.
func (w *walk) narrow(earlier *Snapshot) {
	if w.scope != result.TreeScope {
		return
	}
	id := ""
	mustStoreAgain := w.writer != nil && w.writer.BaseDamaged()
	if earlier.record != nil && w.watchesAlike(&earlier.header) && !mustStoreAgain {
		id = earlier.monitorName()
	}
	var answer monitor.Answer
	if w.session, answer = monitor.Ask(w.tree, id); !answer.Known {
		return
	}
	root, _ := workspace.InfoOf(w.tree.Descriptor())
	w.suspects, w.device = suspects{}, root.Device
	for _, path := range slices.Concat(answer.Suspects, w.named.added, w.header.outputs, earlier.outputs) {
		w.suspects.add(path)
	}
}

// narrowVisit decides whether only a folder's suspects need examining. Watches are
// on inodes, so they speak for its entries only while it is the same folder. Inode
// numbers show that on one device alone: a btrfs snapshot has those of its origin.
func (w *walk) narrowVisit(v *visit) {
	if w.suspects == nil || v.old == nil {
		return
	}
	was := &v.old.facts.stamp
	sameFolder := v.device == w.device && was.isDated() && was.inode == v.now.facts.stamp.inode
	if v.narrowed = sameFolder && !v.rejudged.all && !v.rechecked; !v.narrowed {
		return
	}
	v.suspects, v.examined = map[string]bool{}, map[string]bool{}
	maps.Copy(v.suspects, w.suspects[v.path])
	for _, listed := range v.rejudged.listed {
		maps.Copy(v.suspects, listed[v.path])
	}
}

// passOver keeps an entry, and all below it, as the earlier snapshot has it. It
// does so only if neither the monitor nor git's files give cause to look.
func (k *worker) passOver(v *visit, e *entry) bool {
	if !v.narrowed || v.suspects[e.name] || v.rejudged.indexed && e.is(indexed) {
		return false
	}
	if !e.is(isFolder) {
		return v.sameNames || e.hasOwnWatch()
	}
	child := v.old.child(e.name)
	if child == nil {
		return v.sameNames
	}
	if v.rejudged.indexed && child.tally.indexed > 0 {
		return false
	}
	v.now.children = append(v.now.children, child)
	k.files.Add(child.tally.files)
	k.bytes.Add(child.tally.bytes)
	return true
}

// hasOwnWatch is false for what cannot change without its folder.
func (e *entry) hasOwnWatch() bool { return e.is(observed) && !e.isLink() }

// tellVisited gives the monitor the stamps of what the walk did not pass over. s is the walk's result.
func (w *walk) tellVisited(s *Snapshot) {
	if w.session == nil {
		return
	}
	stamps := &monitor.Stamps{}
	for _, v := range w.visits {
		v.now.addStamps(stamps, v.path, v.examined)
	}
	w.session.Tell(s.monitorName(), stamps)
}

// tellAll gives the monitor every stamp of an earlier snapshot, so that the next comparison with that is narrowed.
func (w *walk) tellAll(s *Snapshot) {
	if w.session == nil {
		return
	}
	stamps := &monitor.Stamps{}
	s.top.each(func(path string, f *folder) { f.addStamps(stamps, path, nil) })
	w.session.Tell(s.monitorName(), stamps)
}

// monitorName stands for exactly one set of stamps.
func (s *Snapshot) monitorName() string { return s.record.ID + s.restamping }

// addStamps adds the folder, and the entries in only. If that is nil, it adds them all.
func (f *folder) addStamps(stamps *monitor.Stamps, path string, only map[string]bool) {
	stamps.Folder(path, f.facts.stamp.forMonitor())
	if !f.facts.stamp.isDated() {
		return // every walk examines all of its entries
	}
	if f.facts.rulesStamp != (stamp{}) {
		stamps.File(gitrepo.IgnoreFile, f.facts.rulesStamp.forMonitor())
	}
	for entries := f.scan(); entries.Left() > 0; {
		switch e := entries.next(); {
		case only != nil && !only[e.name]:
		case e.is(recheck) || !e.is(judged): // .git is never judged, so each repository is looked at
			stamps.File(e.name, monitor.Unsure)
		case e.hasOwnWatch(), e.is(observed) && !e.stamp.settled:
			stamps.File(e.name, e.stamp.forMonitor())
		}
	}
}

func (s *stamp) forMonitor() monitor.Stamp {
	if !s.settled {
		return monitor.Unsure
	}
	return monitor.StampOf(s.inode, s.changed)
}
