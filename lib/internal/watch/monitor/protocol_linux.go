package monitor

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/watch/store/codec"
)

// protocol is part of the address, so that releases that differ never meet.
const protocol = "1"

// The verbs of a request. Bulk data goes in an attached memory file, so that no
// sender waits for its reader.
const (
	verbAsk    = "ask"    // about a snapshot; the reply is an Answer
	verbTell   = "tell"   // of a snapshot, with its Stamps attached
	verbKeep   = "keep"   // the attached memo
	verbRecall = "recall" // a memo; the reply has it attached, if it is kept
	verbStop   = "stop"   // the reply is the end of the connection
)

// maxAnswer fits a socket's buffer. With more suspects, the walk has much to do anyway.
const maxAnswer = 192 << 10

// request is one packet from a client.
type request struct {
	verb    string
	subject string // a snapshot's id, or what a memo is about
	stamp   Stamp  // the state of that
	mounts  uint64 // the client's mount namespace: in another, a path may lead elsewhere
}

func (q request) encode() []byte {
	out := codec.AppendString(codec.AppendString(nil, q.verb), q.subject)
	return codec.AppendFixed(codec.AppendFixed(out, uint64(q.stamp)), q.mounts)
}

func decodeRequest(packet []byte) request {
	r := codec.NewReader(string(packet))
	return request{r.Text(), r.Text(), Stamp(r.Fixed()), r.Fixed()}
}

func (a Answer) encode() []byte {
	return codec.AppendList(codec.AppendBool(nil, a.Known), a.Suspects, codec.AppendString)
}

func decodeAnswer(packet []byte) (a Answer, valid bool) {
	r := codec.NewReader(string(packet))
	a = Answer{r.Bool(), codec.ReadList(&r, (*codec.Reader).Text)}
	return a, r.Finished()
}

// addressOf is in the abstract namespace. So only one process can bind it, and
// a monitor that is killed leaves nothing behind.
func addressOf(root string) *unix.SockaddrUnix {
	digest := sha256.Sum256([]byte(root))
	return &unix.SockaddrUnix{Name: "@ah-monitor-" + protocol + "/" + strconv.Itoa(os.Geteuid()) + "/" + hex.EncodeToString(digest[:16])}
}

func newSocket() (int, error) {
	return unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
}

func listen(root string) (int, error) {
	const backlog = 128
	fd, err := newSocket()
	if err != nil {
		return -1, err
	}
	if err = unix.Bind(fd, addressOf(root)); err == nil {
		err = unix.Listen(fd, backlog)
	}
	if err != nil {
		unix.Close(fd)
		return -1, err
	}
	return fd, nil
}

// connect fails with ECONNREFUSED if there is no monitor.
func connect(root string) (int, error) {
	fd, err := newSocket()
	if err != nil {
		return -1, err
	}
	if err = unix.Connect(fd, addressOf(root)); err == nil && !isOwnUser(fd) {
		err = unix.EACCES
	}
	if err != nil {
		unix.Close(fd)
		return -1, err
	}
	return fd, nil
}

// isOwnUser is asked at both ends, since an abstract address has no permissions.
func isOwnUser(connection int) bool {
	peer, err := unix.GetsockoptUcred(connection, unix.SOL_SOCKET, unix.SO_PEERCRED)
	return err == nil && int(peer.Uid) == os.Geteuid()
}

// noFile stands for the lack of an attachment.
const noFile = -1

func send(fd int, packet []byte, attached int) error {
	var rights []byte
	if attached != noFile {
		rights = unix.UnixRights(attached)
	}
	return unix.Sendmsg(fd, packet, rights, nil, unix.MSG_NOSIGNAL)
}

// receive gives an empty packet at the end of the connection. The caller closes what is attached.
func receive(fd int) (packet []byte, attached int, err error) {
	size, _, _, _, err := unix.Recvmsg(fd, nil, nil, unix.MSG_PEEK|unix.MSG_TRUNC)
	if err != nil {
		return nil, noFile, err
	}
	packet, control := make([]byte, size), make([]byte, unix.CmsgLen(4)) // room for one descriptor
	_, controlSize, _, _, err := unix.Recvmsg(fd, packet, control, unix.MSG_CMSG_CLOEXEC)
	if messages, _ := unix.ParseSocketControlMessage(control[:controlSize]); len(messages) > 0 {
		if files, _ := unix.ParseUnixRights(&messages[0]); len(files) > 0 {
			return packet, files[0], nil
		}
	}
	return packet, noFile, err
}

// sizeOf is 0 if nothing is attached.
func sizeOf(attached int) int64 {
	var stat unix.Stat_t
	_ = unix.Fstat(attached, &stat)
	return stat.Size
}

// poll waits for the first of the events, or else until the deadline.
func poll(fds []unix.PollFd, deadline time.Time) (ready bool) {
	_ = fsys.Retry(func() error {
		left := unix.NsecToTimespec(max(0, time.Until(deadline).Nanoseconds()))
		n, err := unix.Ppoll(fds, &left, nil)
		ready = n > 0
		return err
	})
	return ready
}

func readable(fd int) unix.PollFd { return unix.PollFd{Fd: int32(fd), Events: unix.POLLIN} }
