package store

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/watch/changes"
)

const (
	// writeSize is how much of a pack is gathered for one write.
	writeSize = 256 << 10
	// plainSize is how much of a pack is not compressed. After a usual edit the caller is
	// waiting, little room is at stake, and the content is the likeliest to be read again.
	plainSize = 192 << 10
	// minBudget lets a small snapshot be taken however low the cap is set.
	minBudget = 16 << 20
	// minShared is the size below which noting an object for reuse takes more room than storing it again.
	minShared = 64
	// maxPacks bounds the packs that one snapshot needs.
	maxPacks = 16
	// A snapshot that uses under a quarter of a pack of sparseSize moves out of it.
	sparseSize = 1 << 20
)

// Writer adds one snapshot to the store, with its new content in one pack.
type Writer struct {
	store    *Store
	own      packID
	base     *Record
	packs    []*pack          // the other packs that the snapshot may refer to, in a record's order
	usable   map[packID]*pack // the same
	retiring map[packID]bool
	unmoved  map[packID]bool // those before the first that is retiring
	damaged  bool

	mutex   sync.Mutex
	known   map[changes.Digest]Place
	added   []Object
	file    *temp
	pending []byte // the end of the pack, not yet written
	size    int64
	live    int64
	err     error
}

// Begin starts a snapshot that may share the data of base, which may be nil.
func (s *Store) Begin(base *Record) *Writer {
	w := &Writer{store: s, base: base, own: packID(rand.Uint64() | 1), usable: map[packID]*pack{}, known: map[changes.Digest]Place{}}
	if base == nil {
		return w
	}
	w.retiring, w.unmoved = retiring(base.packs), map[packID]bool{}
	unmoved := true
	for _, p := range base.packs {
		unmoved = unmoved && !w.retiring[p.id]
		if w.unmoved[p.id] = unmoved; s.intact(p) {
			w.adopt(p)
		} else {
			w.damaged = true
		}
	}
	return w
}

func (w *Writer) adopt(p pack) {
	if w.usable[p.id] == nil {
		p.live = 0
		w.usable[p.id], w.packs = &p, append(w.packs, &p)
	}
}

// Inherit makes the snapshot use all that its base does, but for the listing
// itself. Only the differences are then declared, with Use and Release.
// The base must not be damaged.
func (w *Writer) Inherit() {
	for _, p := range w.base.packs {
		w.usable[p.id].live += p.live
	}
	for _, chunk := range w.base.chunks {
		w.Release(chunk)
	}
}

// Release takes back one inherited use of the object.
func (w *Writer) Release(o Object) {
	if p := w.usable[o.Place.pack]; p != nil {
		p.live -= o.Place.length
	}
}

// MayMove reports whether Use would move an inherited object, or any that it
// refers to. Those lie in its own pack or in earlier ones.
func (w *Writer) MayMove(o Object) bool { return !w.unmoved[o.Place.pack] }

// retiring picks the packs whose live content is to be copied forward, so that
// neither dead bytes nor small packs pile up behind a long line of snapshots.
func retiring(packs []pack) map[packID]bool {
	packs = slices.SortedFunc(slices.Values(packs), func(a, b pack) int { return cmp.Compare(a.live, b.live) })
	picked := map[packID]bool{}
	for i, p := range packs {
		oneTooMany, sparse := len(packs) > maxPacks && i < len(packs)/2, p.size >= sparseSize && p.live < p.size/4
		if oneTooMany || sparse {
			picked[p.id] = true
		}
	}
	return picked
}

// BaseDamaged reports whether any pack of the base has changed or gone.
func (w *Writer) BaseDamaged() bool { return w.damaged }

// Has reports whether an object of the base is still stored.
func (w *Writer) Has(o *Object) bool {
	if o.Place.pack == 0 {
		return o.Size == 0
	}
	return !w.damaged || w.usable[o.Place.pack] != nil
}

// Offer lets Put refer to an object of the base instead of storing it again.
func (w *Writer) Offer(o Object) {
	if o.Size > 0 && w.Has(&o) {
		w.known[o.Digest] = o.Place
	}
}

// Put stores content, unless it is known. It is safe for concurrent use. After
// a failure it gives the zero Place, and Commit reports the cause.
func (w *Writer) Put(digest changes.Digest, content []byte) Place {
	w.mutex.Lock()
	place, known := w.known[digest]
	failed, isSmall := w.err != nil, w.size+int64(len(content)) <= plainSize
	w.mutex.Unlock()
	if known || failed || len(content) == 0 {
		return place
	}
	packed := content
	if !isSmall {
		buffer := borrow(s2.MaxEncodedLen(len(content)))
		defer scratch.Put(buffer)
		if compressed := s2.Encode(*buffer, content); len(compressed) < len(content) {
			packed = compressed
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if place, known := w.known[digest]; known {
		return place
	}
	return w.add(Object{Digest: digest, Size: int64(len(content))}, packed)
}

// add appends an object's stored form to the pack.
func (w *Writer) add(o Object, packed []byte) Place {
	o.Place = w.append(packed)
	if w.size > max(w.store.maxSize, minBudget) {
		w.fail(ErrFull)
	}
	if w.err != nil {
		return Place{}
	}
	if o.Size >= minShared {
		w.known[o.Digest], w.added = o.Place, append(w.added, o)
	}
	return o.Place
}

func (w *Writer) append(packed []byte) Place {
	place := Place{w.own, w.size, int64(len(packed))}
	if len(w.pending)+len(packed) > writeSize {
		w.Flush()
	}
	if len(packed) > writeSize {
		w.write(packed, w.size)
	} else {
		w.pending = append(w.pending, packed...)
	}
	w.size += place.length
	return place
}

// Flush writes what has been put so far, so that a commit has less to wait for.
func (w *Writer) Flush() {
	w.write(w.pending, w.size-int64(len(w.pending)))
	w.pending = w.pending[:0]
}

func (w *Writer) write(data []byte, offset int64) {
	if w.err != nil || len(data) == 0 {
		return
	}
	if w.file == nil {
		w.store.reclaimTemps()
		if w.file, w.err = w.store.newTemp(); w.err != nil {
			return
		}
	}
	w.err = fsys.WriteAt(w.file.fd, data, offset)
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Use declares that the snapshot refers to the object, and reports whether it
// has been moved to another place. It must be called for every reference that is not inherited.
func (w *Writer) Use(o *Object) (moved bool) {
	if o.Place.pack == 0 {
		return false
	}
	if moved = len(w.retiring) > 0 && w.retiring[o.Place.pack]; moved {
		o.Place = w.move(*o)
	}
	if o.Place.pack == w.own {
		w.live += o.Place.length
	} else if p := w.usable[o.Place.pack]; p != nil {
		p.live += o.Place.length
	} else {
		w.fail(ErrDamaged)
	}
	return moved
}

func (w *Writer) move(o Object) Place {
	if place := w.known[o.Digest]; place.pack == w.own && place.length == o.Place.length {
		return place
	}
	packed := borrow(int(o.Place.length))
	defer scratch.Put(packed)
	w.fail(w.store.readPack(o.Place.pack, o.Place.offset, *packed))
	return w.add(o, *packed)
}

// Close drops whatever has not been committed.
func (w *Writer) Close() {
	if w.file != nil {
		w.file.discard()
		w.file = nil
	}
}
