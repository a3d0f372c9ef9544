package diff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
)

// classes numbers the distinct lines of both sides, from 1.
type classes struct {
	seed  maphash.Seed
	slots []int32 // an open hash table of classes
	all   []class
}

type class struct {
	hash  uint32
	line  int32    // the first of the class
	side  uint8    // which that line is in
	count [2]int32 // occurrences in the old and the new side
}

// classify gives equal lines of both sides the same class.
func (w *differ) classify() {
	before, after, c := &w.before, &w.after, &w.classes
	before.class, after.class = sized(before.class, before.to-before.from), sized(after.class, after.to-after.from)
	if c.slots == nil {
		c.seed = maphash.MakeSeed()
	}
	expected := min(len(before.class)+len(after.class)/4, 1<<20)
	c.slots = sized(c.slots, 2<<bits.Len(uint(expected)))
	c.all = append(slices.Grow(c.all[:0], expected), class{})
	for i := range before.class {
		before.class[i] = w.intern(0, before.from+i)
		c.all[before.class[i]].count[0]++
	}
	// Most new lines follow the same line as they did before, which spares hashing them.
	next := 0
	for i := range after.class {
		if next < len(before.class) && bytes.Equal(before.line(before.from+next), after.line(after.from+i)) {
			after.class[i] = before.class[next]
			next++
		} else if after.class[i] = w.intern(1, after.from+i); c.all[after.class[i]].count[0] == 1 {
			next = int(c.all[after.class[i]].line) - before.from + 1
		}
		c.all[after.class[i]].count[1]++
	}
}

func (w *differ) side(which uint8) *side {
	if which == 0 {
		return &w.before
	}
	return &w.after
}

// intern gives the class of a line, which is a new one if need be.
func (w *differ) intern(which uint8, line int) int32 {
	c := &w.classes
	slot, hash := w.find(w.side(which).line(line))
	if *slot != 0 {
		return *slot
	}
	id := int32(len(c.all))
	*slot = id
	c.all = append(c.all, class{hash: hash, side: which, line: int32(line)})
	if len(c.all)*2 > len(c.slots) {
		c.grow()
	}
	return id
}

// find gives the slot that holds the class of text, or the free one for it.
func (w *differ) find(text []byte) (slot *int32, hash uint32) {
	c := &w.classes
	hash = uint32(maphash.Bytes(c.seed, text))
	for at := hash; ; at++ {
		slot = &c.slots[at&uint32(len(c.slots)-1)]
		known := &c.all[*slot]
		if *slot == 0 || known.hash == hash && bytes.Equal(w.side(known.side).line(int(known.line)), text) {
			return slot, hash
		}
	}
}

func (c *classes) grow() {
	c.slots = sized(c.slots, 2*len(c.slots))
	mask := uint32(len(c.slots) - 1)
	for id := 1; id < len(c.all); id++ {
		at := c.all[id].hash
		for c.slots[at&mask] != 0 {
			at++
		}
		c.slots[at&mask] = int32(id)
	}
}

// countEnds adds the lines of the common head and tail to the classes' counts,
// and says how many lines those are.
func (w *differ) countEnds() (lines int) {
	s := &w.before
	for _, end := range [][]byte{s.text[:s.starts[s.from]], s.text[s.starts[s.to]:]} {
		for line := range bytes.Lines(end) {
			slot, _ := w.find(line)
			w.classes.all[*slot].count[0]++
			w.classes.all[*slot].count[1]++
			lines++
		}
	}
	return lines
}
