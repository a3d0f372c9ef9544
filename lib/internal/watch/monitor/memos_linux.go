package monitor

import "golang.org/x/sys/unix"

const maxSubjects = 256

// memos holds the two memos about each subject that were used last: a client compares an earlier state with the present.
type memos map[string][2]memo

// memo is what a client left about a subject. The zero memo has no file.
type memo struct {
	stamp Stamp
	file  int
}

func (m memos) keep(subject string, stamp Stamp, attached int) {
	if stamp == Unsure || m.find(subject, stamp) != noFile {
		return
	}
	file, err := unix.FcntlInt(uintptr(attached), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return
	}
	kept, found := m[subject]
	if !found && len(m) == maxSubjects {
		m.clear()
	}
	kept[1].close()
	m[subject] = [2]memo{{stamp, file}, kept[0]}
}

func (m memos) find(subject string, stamp Stamp) (file int) {
	switch kept := m[subject]; stamp {
	case Unsure:
	case kept[0].stamp:
		return kept[0].file
	case kept[1].stamp:
		m[subject] = [2]memo{kept[1], kept[0]}
		return kept[1].file
	}
	return noFile
}

func (m memos) clear() {
	for _, kept := range m {
		kept[0].close()
		kept[1].close()
	}
	clear(m)
}

func (m memo) close() {
	if m.stamp != Unsure {
		unix.Close(m.file)
	}
}
