package store

import (
	"errors"

	"golang.org/x/sys/unix"
)

// CommitNote stores a note: a record with no listing and no head, which keeps
// some objects from clean-up for as long as it lasts. They may be the writer's
// own, or those of any record that the store has open.
func (w *Writer) CommitNote(note string, objects []Object) (id string, err error) {
	for _, o := range objects {
		if p := o.Place.pack; p != 0 && p != w.own && w.usable[p] == nil {
			var stat unix.Stat_t
			if unix.Stat(w.store.path(packsDir, p.String()), &stat) != nil {
				return "", ErrDamaged
			}
			w.adopt(pack{id: p, size: stat.Size, changed: stat.Ctim.Nano()})
		}
		w.Use(&o)
	}
	record := &Record{Header: note}
	err = w.commit(record, "")
	return record.ID, err
}

// ReadNote gives what CommitNote stored, or a snapshot's header. One that is unknown, expired or
// damaged is ErrDamaged. It holds nothing open, as there may be thousands to read.
func (s *Store) ReadNote(id string) (string, error) {
	record, fd, err := s.openRecord(id)
	if err != nil {
		return "", err
	}
	unix.Close(fd)
	return record.Header, nil
}

// SizeOf gives the bytes kept by the records whose header or note is wanted.
func (s *Store) SizeOf(wanted func(header string) bool) (bytes int64, err error) {
	packs := map[packID]bool{}
	err = s.eachRecord(func(f file, record *Record, _ int) {
		if !wanted(record.Header) {
			return
		}
		bytes += onDisk(f.size)
		for _, p := range record.packs {
			if !packs[p.id] {
				packs[p.id], bytes = true, bytes+onDisk(p.size)
			}
		}
	})
	return bytes, err
}

// Prune removes the unwanted records that nobody has open, and all that has expired.
func (s *Store) Prune(unwanted func(header string) bool) error {
	usage, err := s.lock(commitPatience)
	if err != nil {
		return err
	}
	defer usage.unlock()
	err = s.eachRecord(func(f file, record *Record, fd int) {
		if unwanted(record.Header) && !isLocked(fd) {
			_ = unix.Unlink(s.path(recordsDir, f.name))
		}
	})
	if bytes, done := s.sweep(s.maxSize); done {
		usage.set(bytes)
	}
	return err
}

func (s *Store) eachRecord(visit func(f file, record *Record, fd int)) error {
	records, _ := s.files(recordsDir) // a new store has no such folder
	for _, f := range records {
		record, fd, err := s.openRecord(f.name)
		if errors.Is(err, ErrDamaged) {
			continue
		} else if err != nil {
			return err
		}
		visit(f, record, fd)
		unix.Close(fd)
	}
	return nil
}
