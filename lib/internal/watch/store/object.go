package store

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/store/codec"
)

// MaxObjectSize is the most that one object can hold.
const MaxObjectSize = 1 << 30

// Sum gives the digest of content: the first 160 bits of its SHA-256.
func Sum(content []byte) changes.Digest {
	sum := sha256.Sum256(content)
	return changes.Digest(sum[:])
}

// Object is some content and, if it is stored, its place.
type Object struct {
	Digest changes.Digest
	Size   int64
	Place  Place
}

// Place is a stretch of a pack. It is compressed if it is shorter than the
// content. Empty content, and content that is not stored, has the zero Place.
type Place struct {
	pack           packID
	offset, length int64
}

// AppendObject encodes an object.
func AppendObject(out []byte, o Object) []byte {
	out = codec.AppendUint(AppendDigest(out, o.Digest), uint64(o.Size))
	out = codec.AppendFixed(out, uint64(o.Place.pack))
	return codec.AppendUint(codec.AppendUint(out, uint64(o.Place.offset)), uint64(o.Place.length))
}

// ReadObject decodes an object.
func ReadObject(r *codec.Reader) Object {
	return Object{ReadDigest(r), r.Size(), Place{packID(r.Fixed()), r.Size(), r.Size()}}
}

// AppendDigest encodes a digest.
func AppendDigest(out []byte, digest changes.Digest) []byte { return append(out, digest[:]...) }

// ReadDigest decodes a digest.
func ReadDigest(r *codec.Reader) (digest changes.Digest) {
	copy(digest[:], r.Take(uint64(len(digest))))
	return digest
}

// scratch holds buffers for compressed bytes.
var scratch sync.Pool

func borrow(size int) *[]byte {
	buffer, _ := scratch.Get().(*[]byte)
	if buffer == nil {
		buffer = new([]byte)
	}
	*buffer = fsys.Reuse(*buffer, size)
	return buffer
}

// Read gives an object's content, at the start of buf if that has the room. It is safe for concurrent use.
func (s *Store) Read(o Object, buf []byte) ([]byte, error) {
	if o.Size == 0 {
		return buf[:0], nil
	}
	if o.Size > MaxObjectSize || o.Place.length > o.Size {
		return nil, ErrDamaged
	}
	content := fsys.Prepare(slices.Grow(buf[:0], int(o.Size))[:o.Size])
	var err error
	if o.Place.length == o.Size {
		err = s.readPack(o.Place.pack, o.Place.offset, content)
	} else {
		err = s.decompress(o.Place, content)
	}
	if err == nil {
		err = s.verify(o, content)
	}
	return content, err
}

func (s *Store) decompress(place Place, content []byte) error {
	packed := borrow(int(place.length))
	defer scratch.Put(packed)
	if err := s.readPack(place.pack, place.offset, fsys.Prepare(*packed)); err != nil {
		return err
	}
	if size, err := s2.DecodedLen(*packed); err != nil || size != len(content) {
		return s.distrust(place.pack)
	}
	if _, err := s2.Decode(content, *packed); err != nil {
		return s.distrust(place.pack)
	}
	return nil
}

func (s *Store) verify(o Object, content []byte) error {
	if Sum(content) != o.Digest {
		return s.distrust(o.Place.pack)
	}
	return nil
}
