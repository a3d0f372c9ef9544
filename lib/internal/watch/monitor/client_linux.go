package monitor

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/tree/workspace"
	"ah/lib/problem"
)

// How long a client waits for a monitor, which may have been suspended.
const (
	answerPatience = 100 * time.Millisecond
	stopPatience   = 10 * time.Second
)

// Session lasts for one walk. All its methods can be called on nil, and do nothing then.
type Session struct {
	root   string
	mounts uint64

	mutex sync.Mutex
	fd    int // negative until there is a monitor
	memos [][]byte
	early []func() // the calls of Keep that wait for a monitor
}

// Ask comes before a walk that starts from the given snapshot, which may be "".
// The session is nil if there is no point in telling the result.
func Ask(root *workspace.Root, snapshot string) (*Session, Answer) {
	s := &Session{root: root.Path(), mounts: mountNamespace()}
	var err error
	if s.fd, err = connect(s.root); err == nil {
		reply, _ := s.call(request{verb: verbAsk, subject: snapshot})
		if answer, valid := decodeAnswer(reply); valid {
			return s, answer
		}
		s.Close()
	}
	if errors.Is(err, unix.ECONNREFUSED) && s.mounts != 0 && workspace.DatesFolders(root.Descriptor()) {
		return s, Answer{}
	}
	return nil, Answer{}
}

// call sends a request and gives the reply, which is empty after any failure.
func (s *Session) call(q request) (reply []byte, attached int) {
	q.mounts = s.mounts
	if send(s.fd, q.encode(), noFile) != nil || !awaitReply(s.fd, answerPatience) {
		_ = unix.Shutdown(s.fd, unix.SHUT_RDWR) // or a late reply would pass for the next
		return nil, noFile
	}
	reply, attached, _ = receive(s.fd)
	return reply, attached
}

// post sends a request that has no reply. A failure only costs the next walk time.
func (s *Session) post(q request, attachment []byte) {
	file, err := unix.MemfdCreate(q.verb, unix.MFD_CLOEXEC)
	if err != nil {
		return
	}
	defer unix.Close(file)
	if q.mounts = s.mounts; fsys.WriteAt(file, attachment, 0) == nil {
		_ = send(s.fd, q.encode(), file)
	}
}

// Tell comes after the walk, with the stamps of all the folders that it visited.
// It starts a monitor if there is none.
func (s *Session) Tell(snapshot string, stamps *Stamps) {
	if s == nil {
		return
	}
	if s.fd < 0 {
		start(s.root)
		s.fd, _ = connect(s.root)
	}
	s.post(request{verb: verbTell, subject: snapshot}, stamps.encoded)
	for _, keep := range s.early {
		keep()
	}
}

// Keep leaves a memo with the monitor: what was worked out about a subject,
// while that had the stamp. It is safe for concurrent use, as is Recall.
func (s *Session) Keep(subject string, stamp Stamp, memo string) {
	if s == nil || stamp == Unsure {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if keep := func() { s.post(request{verb: verbKeep, subject: subject, stamp: stamp}, text.Bytes(memo)) }; s.fd >= 0 {
		keep()
	} else {
		s.early = append(s.early, keep)
	}
}

// Recall gives such a memo, or "". It lasts until Close, and costs only as much as is read of it.
func (s *Session) Recall(subject string, stamp Stamp) string {
	if s == nil || s.fd < 0 || stamp == Unsure {
		return ""
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, attached := s.call(request{verb: verbRecall, subject: subject, stamp: stamp})
	defer unix.Close(attached)
	memo, _ := unix.Mmap(attached, 0, int(sizeOf(attached)), unix.PROT_READ, unix.MAP_PRIVATE)
	s.memos = append(s.memos, memo)
	return text.View(memo) // a copy would cost as much as the tree is large
}

// Close ends the session.
func (s *Session) Close() {
	if s == nil {
		return
	}
	unix.Close(s.fd)
	for _, memo := range s.memos {
		_ = unix.Munmap(memo)
	}
}

// Stop ends the monitor of root, a physical path, if it has one.
func Stop(root string) (found bool, err error) {
	fd, err := connect(root)
	if errors.Is(err, unix.ECONNREFUSED) {
		return false, nil
	}
	if err == nil {
		defer unix.Close(fd)
		// If this fails, the monitor is ending already.
		_ = send(fd, request{verb: verbStop}.encode(), noFile)
		if awaitReply(fd, stopPatience) {
			return true, nil
		}
		err = unix.ETIMEDOUT
	}
	return true, problem.Newf(problem.IO, "look for a suspended `"+program+" "+serveFlag+"`, and kill it", "cannot stop the monitor of %s: %v", root, err)
}

func awaitReply(fd int, patience time.Duration) bool {
	return poll([]unix.PollFd{readable(fd)}, time.Now().Add(patience))
}
