package place

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"

	"ah/lib/internal/edit/place/loose"
)

// worthIndexing is how many scans of a text cost about as much as indexing it.
const worthIndexing = 3

// sampleSizes start with the longest, whose index is the smallest. A short text needs a short one.
var sampleSizes = [...]int{32, 12, 6, 4}

// haystack is a text in which substrings are looked for. It is scanned for the
// first few, and then indexed by samples of some bytes, taken every half a sample.
type haystack struct {
	loose.Reduced
	samplings [len(sampleSizes)]sampling
}

// sampling is a haystack's index for one size of sample.
type sampling struct {
	searches int // that it would have served
	index    *index
}

// occurrences yields, in order, where a text starts from an offset on.
func (h *haystack) occurrences(wanted string, from int, e *effort) iter.Seq[int] {
	if x, size := h.indexFor(wanted, e); x != nil {
		return h.lookUp(x, size, wanted, from, e)
	}
	return func(yield func(int) bool) {
		for at := from; at < len(h.Text) && wanted != "" && !e.spent(); at++ {
			i := scan(h.Text[at:], wanted)
			if i < 0 {
				e.spend(len(h.Text) - at)
				return
			}
			e.spend(i + len(wanted))
			at += i
			if !yield(at) {
				return
			}
		}
	}
}

// lookUp tries the places that the rarest stretch of the wanted text points to.
func (h *haystack) lookUp(x *index, size int, wanted string, from int, e *effort) iter.Seq[int] {
	stride := size / 2
	// Of any stride neighbouring samples of the wanted text, one was indexed wherever it stands.
	rarest, lists := make([][]int32, stride), make([][]int32, stride)
	fewest, offset := math.MaxInt, 0
	for at := 0; at+stride-1+size <= len(wanted) && fewest > 2*stride; at += stride {
		count := 0
		for i := range lists {
			lists[i] = x.lookUp(hashSample(wanted[at+i:at+i+size]), span{from + at + i, len(h.Text)})
			count += len(lists[i])
		}
		if count < fewest {
			rarest, lists, fewest, offset = lists, rarest, count, at
		}
	}
	return func(yield func(int) bool) {
		for !e.spent() {
			start, list := math.MaxInt, -1
			for i, hits := range rarest {
				if len(hits) > 0 && int(hits[0])-offset-i < start {
					start, list = int(hits[0])-offset-i, i
				}
			}
			if list < 0 {
				return
			}
			rarest[list] = rarest[list][1:]
			e.spend(len(wanted) / 4)
			if strings.HasPrefix(h.Text[start:], wanted) && !yield(start) {
				return
			}
		}
	}
}

// indexFor gives an index whose samples are short enough for a text, if there is one or it is time for one.
func (h *haystack) indexFor(wanted string, e *effort) (x *index, size int) {
	longest := slices.IndexFunc(sampleSizes[:], func(size int) bool { return len(wanted) >= size+size/2-1 })
	if longest < 0 {
		return nil, 0
	}
	for i := longest; i < len(sampleSizes); i++ {
		if x := h.samplings[i].index; x != nil {
			return x, sampleSizes[i]
		}
	}
	s, size := &h.samplings[longest], sampleSizes[longest]
	if s.searches++; s.searches > worthIndexing {
		entries := make([]entry, 0, 2*len(h.Text)/size)
		for at := 0; at+size <= len(h.Text); at += size / 2 {
			entries = append(entries, newEntry(at, hashSample(h.Text[at:at+size])))
		}
		e.left -= len(entries)
		s.index = newIndex(entries)
	}
	return s.index, size
}

// hashSample has no seed, so that a patch is placed, and refused, the same way on every run.
func hashSample(sample string) uint64 {
	const odd = 0x9e3779b97f4a7c15
	var sum, rest uint64
	for ; len(sample) >= 8; sample = sample[8:] {
		sum = bits.RotateLeft64((sum^binary.LittleEndian.Uint64([]byte(sample[:8])))*odd, 32)
	}
	for i := range len(sample) {
		rest = rest<<8 | uint64(sample[i])
	}
	return (sum ^ rest) * odd
}
