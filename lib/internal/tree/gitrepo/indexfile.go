package gitrepo

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"math/bits"
	"strings"

	"ah/lib/internal/text"
)

// The layout is that of gitformat-index(5).
const (
	sha1Size     = 20
	sha256Size   = 32
	indexHeader  = 12
	entryStat    = 40 // the bytes of an entry before its object id
	extendedFlag = 0x4000
	// maxExpansion bounds what version 4's shared prefixes may unfold to.
	maxExpansion = 128
	maxIndexSize = 1 << 30
	// indexWindow is how much is read at a time. No entry is longer.
	indexWindow = 64 << 10
)

var errBadIndex = errors.New("damaged, or of an unknown version")

type indexFile struct {
	paths   []byte // in the file's order, each ending in NUL
	sparse  bool   // some of them stand for whole folders
	shared  string // the id of the shared index, where the index is split
	deleted string // a bitmap of the shared entries that are gone
}

func uint32At(s string, at int) int { return bigEndian(s[at : at+4]) }

// parseIndex keeps only the paths in memory, which are a small part of the file.
func parseIndex(content io.ReaderAt, size int64, idSize int) (file indexFile, err error) {
	in := bufio.NewReaderSize(io.NewSectionReader(content, 0, max(0, size-int64(idSize))), int(min(size, indexWindow)))
	header, err := take(in, indexHeader)
	if err != nil {
		return file, err
	}
	version, count := uint32At(header, 4), uint32At(header, 8)
	isKnown := strings.HasPrefix(header, "DIRC") && 2 <= version && version <= 4
	if !isKnown || size > maxIndexSize || count > int(size)/entryStat {
		return file, errBadIndex
	}
	file.paths = make([]byte, 0, int(size)-count*entryStat)
	for previous := ""; count > 0; {
		window, err := in.Peek(in.Size())
		rest := text.View(window)
		for ; count > 0 && len(file.paths) <= maxExpansion*int(size); count-- {
			shared, own, after, whole := cutEntry(rest, previous, version, idSize)
			if !whole {
				break
			}
			rest, previous = after, file.add(shared, own)
		}
		if len(rest) == len(window) {
			return file, unlessEnd(err)
		}
		_, _ = in.Discard(len(window) - len(rest)) // they are in the buffer
	}
	return file, file.readExtensions(in, idSize)
}

// take reads exactly so many bytes.
func take(in io.Reader, size int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(in, int64(size)))
	if len(data) < size {
		return "", unlessEnd(err)
	}
	return text.View(data), nil
}

// unlessEnd is why an index could not be read on: it is cut short, if nothing else went wrong.
func unlessEnd(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return errBadIndex
	}
	return err
}

// add appends a path that is given in two parts.
func (f *indexFile) add(start, end string) (path string) {
	at := len(f.paths)
	f.paths = append(append(append(f.paths, start...), end...), 0)
	path = text.View(f.paths[at : len(f.paths)-1])
	f.sparse = f.sparse || strings.HasSuffix(path, "/")
	return path
}

// cutEntry gives an entry's path in two parts, of which it shares the first with the previous path.
func cutEntry(s, previous string, version, idSize int) (shared, own, rest string, valid bool) {
	start := entryStat + idSize + 2
	if len(s) < start+2 {
		return "", "", "", false
	}
	if bigEndian(s[start-2:start])&extendedFlag != 0 {
		start += 2
	}
	if version == 4 {
		dropped, s := cutOffset(s[start:], len(previous))
		own, rest, valid = strings.Cut(s, "\x00")
		return previous[:len(previous)-dropped], own, rest, valid
	}
	own, _, ended := strings.Cut(s[start:], "\x00")
	padded := (start + len(own) + 8) &^ 7
	if !ended || padded > len(s) {
		return "", "", "", false
	}
	return "", own, s[padded:], true
}

func (f *indexFile) list() []string {
	paths := strings.Split(text.View(f.paths), "\x00")
	return paths[:len(paths)-1]
}

// cutOffset reads git's variable-width number. Above limit, nothing is left to read.
func cutOffset(s string, limit int) (n int, rest string) {
	for i := range len(s) {
		if n += int(s[i] & 0x7f); n > limit {
			break
		}
		if s[i] < 0x80 {
			return n, s[i+1:]
		}
		n = (n + 1) << 7
	}
	return 0, ""
}

func (f *indexFile) readExtensions(in *bufio.Reader, idSize int) error {
	for {
		if _, err := in.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		header, err := take(in, 8)
		if err != nil {
			return err
		}
		if size := uint32At(header, 4); header[:4] == "link" {
			err = f.readLink(in, size, idSize)
		} else if _, err = in.Discard(size); err != nil {
			err = unlessEnd(err)
		}
		if err != nil {
			return err
		}
	}
}

func (f *indexFile) readLink(in io.Reader, size, idSize int) error {
	data, err := take(in, size)
	if len(data) >= idSize && strings.Trim(data[:idSize], "\x00") != "" {
		f.shared, f.deleted = hex.EncodeToString([]byte(data[:idSize])), data[idSize:]
	}
	return err
}

// dropMarked blanks the paths whose bits are set in an EWAH bitmap, and reports
// whether the bitmap was sound.
func dropMarked(paths []string, bitmap string) bool {
	if len(bitmap) < 8 || uint32At(bitmap, 4) > (len(bitmap)-8)/8 {
		return bitmap == ""
	}
	words := []byte(bitmap[8 : 8+8*uint32At(bitmap, 4)])
	var at, literals uint64
	for total := uint64(len(paths)); len(words) > 0 && at < total; words = words[8:] {
		word := binary.BigEndian.Uint64(words)
		if literals == 0 {
			run := 64 * uint64(uint32(word>>1))
			if word&1 != 0 {
				clear(paths[at:min(at+run, total)])
			}
			at, literals = at+run, word>>33
			continue
		}
		for ; word != 0; word &= word - 1 {
			if i := at + uint64(bits.TrailingZeros64(word)); i < total {
				paths[i] = ""
			}
		}
		at, literals = at+64, literals-1
	}
	return true
}
