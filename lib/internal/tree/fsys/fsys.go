// Package fsys makes file system calls on bare descriptors. It confines no path:
// package workspace builds on it for that.
//
// Invariant: no call blocks on a FIFO, and an interrupted call is made again.
// Limit: errors are bare error numbers; the caller knows the path.
package fsys

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"ah/lib/internal/text"
)

// maxReadFile bounds what ReadFile takes into memory.
const maxReadFile = 1 << 30

// ErrNotRegular is the failure to read something that is no ordinary file.
var ErrNotRegular = errors.New("not a regular file")

// IsShortage reports a lack of descriptors or memory, which says nothing of the file.
func IsShortage(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

// Retry repeats a system call that a signal interrupted.
func Retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// Open opens path relative to the folder dir. A file that it creates is private.
func Open(dir int, path string, flags int) (int, error) {
	return open(dir, path, flags|unix.O_NONBLOCK|unix.O_NOCTTY)
}

// OpenFolder is Open for a folder, which never blocks. Without O_NONBLOCK,
// package os does not set up its poller for the descriptor.
func OpenFolder(dir int, path string, flags int) (int, error) {
	return open(dir, path, flags|unix.O_DIRECTORY)
}

func open(dir int, path string, flags int) (fd int, err error) {
	err = Retry(func() error {
		fd, err = unix.Openat(dir, path, flags|unix.O_CLOEXEC, 0o600)
		return err
	})
	return fd, err
}

// Lock takes or drops an advisory lock, as flock(2) does.
func Lock(fd, how int) error {
	return Retry(func() error { return unix.Flock(fd, how) })
}

// OpenRegular opens an ordinary file for reading, and describes it.
func OpenRegular(dir int, path string, flags int, stat *unix.Stat_t) (int, error) {
	fd, err := Open(dir, path, unix.O_RDONLY|flags)
	if err != nil {
		return -1, err
	}
	if err = Retry(func() error { return unix.Fstat(fd, stat) }); err == nil && stat.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	if err != nil {
		unix.Close(fd)
		return -1, err
	}
	return fd, nil
}

// ReadAt fills buf from offset. The result is shorter only if the file ends first.
func ReadAt(fd int, buf []byte, offset int64) ([]byte, error) {
	filled := 0
	for filled < len(buf) {
		n, err := unix.Pread(fd, buf[filled:], offset+int64(filled))
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || n == 0 {
			return buf[:filled], err
		}
		filled += n
	}
	return buf, nil
}

// Reuse gives so many bytes to overwrite: those of buffer, or of a new one if it is too small.
func Reuse(buffer []byte, size int) []byte {
	if size > cap(buffer) {
		buffer = make([]byte, max(size, 2*cap(buffer))) // unlike growing, this need not clear new pages
	}
	return buffer[:size]
}

// Descriptor is an open file as an [io.ReaderAt].
type Descriptor int

// ReadAt implements [io.ReaderAt].
func (fd Descriptor) ReadAt(buf []byte, offset int64) (int, error) {
	read, err := ReadAt(int(fd), buf, offset)
	if err == nil && len(read) < len(buf) {
		err = io.EOF
	}
	return len(read), err
}

// WriteAt writes all of data at offset.
func WriteAt(fd int, data []byte, offset int64) error {
	for len(data) > 0 {
		n, err := unix.Pwrite(fd, data, offset)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return err
		}
		data, offset = data[n:], offset+int64(n)
	}
	return nil
}

// ReadAll reads an open file of the given size.
func ReadAll(fd int, size int64) (string, error) {
	if size > maxReadFile {
		return "", unix.EFBIG
	}
	content, err := ReadAt(fd, make([]byte, size), 0)
	return text.View(content), err
}

// ReadFile reads an ordinary file.
func ReadFile(dir int, path string, flags int) (string, error) {
	var stat unix.Stat_t
	fd, err := OpenRegular(dir, path, flags, &stat)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	return ReadAll(fd, stat.Size)
}

// List gives the names and types in the folder at path, in no order: all of
// them, or at most limit if that is positive.
func List(dir int, path string, limit int) ([]fs.DirEntry, error) {
	fd, err := OpenFolder(dir, path, unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	folder := os.NewFile(uintptr(fd), path)
	defer folder.Close()
	entries, err := folder.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return entries, err
}

// Same reports whether two paths lead to one file or folder.
func Same(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// From is the path that name stands for in dir. It is not cleaned, as a ..
// after a symlink is not lexical.
func From(dir, name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}
