package store

import (
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/watch/store/codec"
)

const (
	recordMagic = "ah snapshot 1\n"
	idLength    = 20
)

// Record is one stored snapshot. What its two parts mean is the caller's affair.
type Record struct {
	ID      string
	Header  string
	Listing string    // lies in the packs, and may refer to any object there
	Renewed time.Time // when it was last found to describe its tree
	packs   []pack    // in the order in which its line of snapshots came to use them
	chunks  []Object  // of the listing
}

// IsID reports whether s has the form of a snapshot id.
func IsID(s string) bool { return len(s) == idLength && strings.Trim(s, "0123456789abcdef") == "" }

// idOf is also the record's checksum.
func idOf(encoded string) string {
	digest := Sum([]byte(encoded))
	return hex.EncodeToString(digest[:idLength/2])
}

func (r *Record) encode() []byte {
	out := codec.AppendList([]byte(recordMagic), r.packs, appendPack)
	return codec.AppendString(codec.AppendList(out, r.chunks, AppendObject), r.Header)
}

func decodeRecord(encoded string) (*Record, error) {
	body, known := strings.CutPrefix(encoded, recordMagic)
	r := codec.NewReader(body)
	record := &Record{packs: codec.ReadList(&r, readPack), chunks: codec.ReadList(&r, ReadObject), Header: r.Text()}
	room := int64(MaxObjectSize)
	for _, chunk := range record.chunks {
		if room -= chunk.Size; room < 0 {
			return nil, ErrDamaged
		}
	}
	if !known || !r.Finished() {
		return nil, ErrDamaged
	}
	return record, nil
}

// openRecord reads a record without its listing. The descriptor is its pin.
func (s *Store) openRecord(id string) (*Record, int, error) {
	if !IsID(id) {
		return nil, -1, ErrDamaged
	}
	var stat unix.Stat_t
	fd, err := fsys.OpenRegular(unix.AT_FDCWD, s.path(recordsDir, id), 0, &stat)
	if fsys.IsShortage(err) {
		return nil, -1, err
	} else if err != nil {
		return nil, -1, ErrDamaged
	}
	encoded, _ := fsys.ReadAll(fd, stat.Size)
	record, err := decodeRecord(encoded)
	if err != nil || idOf(encoded) != id {
		unix.Close(fd)
		return nil, -1, ErrDamaged
	}
	record.ID, record.Renewed = id, time.Unix(stat.Mtim.Unix())
	return record, fd, nil
}

// pin keeps clean-up away from an open record.
func (s *Store) pin(fd int) {
	_ = fsys.Lock(fd, unix.LOCK_SH)
	s.pins = append(s.pins, fd)
}

// Load reads a record. One that is unknown, expired or damaged is ErrDamaged.
func (s *Store) Load(id string) (*Record, error) {
	if !IsID(id) {
		return nil, ErrDamaged
	}
	record, fd, err := s.openRecord(id)
	if err == nil {
		s.pin(fd)
		err = s.readListing(record)
	}
	if errors.Is(err, ErrDamaged) {
		_ = unix.Unlink(s.path(recordsDir, id))
	}
	return record, err
}

func (s *Store) readListing(record *Record) error {
	var listing []byte
	for _, chunk := range record.chunks {
		content, err := s.Read(chunk, nil)
		if err != nil {
			return err
		}
		listing = append(listing, content...)
	}
	record.Listing = string(listing)
	return nil
}

// Head loads the latest record written under key, or gives nil.
func (s *Store) Head(key string) *Record {
	record, err := s.Load(s.HeadID(key))
	if err != nil {
		return nil
	}
	return record
}

// HeadID names the latest record written under key. It need not exist.
func (s *Store) HeadID(key string) string {
	id, _ := fsys.ReadFile(unix.AT_FDCWD, s.path(headsDir, idOf(key)), 0)
	return id
}

// setHead writes in place: a head is only a hint, and Load checks what it names.
func (s *Store) setHead(key, id string) {
	_ = s.inFolder(headsDir, func() error {
		fd, err := fsys.Open(unix.AT_FDCWD, s.path(headsDir, idOf(key)), unix.O_WRONLY|unix.O_CREAT)
		if err != nil {
			return err
		}
		defer unix.Close(fd)
		if err := fsys.WriteAt(fd, []byte(id), 0); err != nil {
			return err
		}
		return unix.Ftruncate(fd, idLength)
	})
}

// renew starts a record's lifetime again. It fails if the record has just gone.
func (s *Store) renew(record *Record) error {
	record.Renewed = time.Now()
	now := unix.NsecToTimespec(record.Renewed.UnixNano())
	if err := unix.UtimesNano(s.path(recordsDir, record.ID), []unix.Timespec{now, now}); err != nil {
		return errors.Join(ErrDamaged, err)
	}
	return nil
}
