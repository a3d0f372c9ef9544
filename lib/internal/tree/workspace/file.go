package workspace

import (
	"errors"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/fsys"
	"ah/lib/patch"
	"ah/lib/problem"
)

// File is a path's state at one moment.
type File struct {
	Info
	Content []byte // a symlink's is its target
	// Racy says that the file was so young when read that a rewrite could get
	// the same timestamps. Only its content can then show that it is unchanged.
	Racy bool
}

// Read gives the state of path, which must be a file, a symlink or nothing.
func (c *Cursor) Read(path string) (File, error) {
	info, err := c.Stat(path)
	if err != nil || !info.IsFile() {
		return File{Info: info}, err
	}
	return c.Load(path, info, false)
}

// Load reads the file that Stat described as info; anything else there is
// changed_meanwhile. With borrow, the content lasts only until the next such Load.
func (c *Cursor) Load(path string, info Info, borrow bool) (File, error) {
	if info.Size > patch.MaxFileSize {
		return File{}, &problem.Problem{
			Code: problem.Limit, Path: path, Hint: "change this file with another tool",
			Message: "the file is over the limit of " + text.Size(patch.MaxFileSize).String(),
		}
	}
	if info.IsLink() {
		return c.loadLink(path, info)
	}
	// One byte more shows a file that grew.
	size := int(info.Size) + 1
	var buffer []byte
	if borrow {
		c.buffer = fsys.Reuse(c.buffer, size)
		buffer = c.buffer
	} else {
		buffer = make([]byte, size)
	}
	racy := info.IsRacy()
	n, hasWriter, err := c.fill(fsys.Prepare(buffer), path, info)
	if resized := err == nil && n != size-1; resized || IsAbsent(err) || errors.Is(err, errReplaced) {
		return File{}, Changed(path)
	}
	if err != nil {
		return File{}, Failed("read", path, err)
	}
	return File{Info: info, Content: buffer[:n:n], Racy: racy || hasWriter}, nil
}

// ReadLink gives a symlink's target, and fails for anything else.
func (c *Cursor) ReadLink(path string) (string, error) {
	folder, name, err := c.Parent(path)
	if err != nil {
		return "", err
	}
	var target [unix.PathMax]byte
	n, err := unix.Readlinkat(folder, name, target[:])
	return string(target[:max(n, 0)]), err
}

// loadLink does not go by the link's size, which not every file system gives.
func (c *Cursor) loadLink(path string, info Info) (File, error) {
	target, err := c.ReadLink(path)
	if IsAbsent(err) || errors.Is(err, unix.EINVAL) {
		return File{}, Changed(path)
	}
	if err != nil {
		return File{}, Failed("read", path, err)
	}
	return File{Info: info, Content: []byte(target), Racy: info.IsRacy()}, nil
}

var errReplaced = errors.New("another file has taken its place")

func (c *Cursor) fill(buffer []byte, path string, info Info) (filled int, hasWriter bool, err error) {
	fd, err := c.OpenFile(path, unix.O_RDONLY)
	if err != nil {
		return 0, false, err
	}
	defer unix.Close(fd)
	if opened, err := InfoOf(fd); err != nil {
		return 0, false, err
	} else if opened.Inode != info.Inode || !opened.IsRegular() {
		return 0, false, errReplaced
	}
	if c.SeesWriters {
		hasWriter, _ = fsys.OpenForWriting(fd)
	}
	for filled < len(buffer)-1 {
		n, err := unix.Read(fd, buffer[filled:])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return filled, hasWriter, err
		}
		filled += n
	}
	return filled, hasWriter, nil
}

// OpenFile opens an existing file. It neither follows a symlink nor waits on a FIFO.
func (c *Cursor) OpenFile(path string, flags int) (int, error) {
	folder, name, err := c.Parent(path)
	if err != nil {
		return -1, err
	}
	return fsys.Open(folder, name, flags|unix.O_NOFOLLOW)
}
