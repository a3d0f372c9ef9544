package loose

import (
	"encoding/binary"
	"math/bits"

	"ah/lib/internal/text"
)

// Hash digests what no tolerance overlooks in a line. It has no seed, so that a
// patch is placed, and refused, the same way on every run.
func Hash(line string) uint64 {
	line = text.Trim(line)
	sum, isPlain := hash(line)
	if !isPlain {
		var room [shortLine]byte
		sum, _ = hash(text.View(appendPlainest(room[:0], line)))
	}
	return sum
}

// hash reads eight bytes at a time, and notes on the way whether the text is
// plain: ASCII, with no tab and no two spaces in a row.
func hash(s string) (sum uint64, isPlain bool) {
	const odd, ones, highBits = 0x9e3779b97f4a7c15, 0x0101010101010101, 0x8080808080808080
	var unusual, before uint64
	sum = uint64(len(s))
	for len(s) > 0 {
		word := uint64(ones * '.')
		if len(s) >= 8 {
			word, s = binary.LittleEndian.Uint64([]byte(s[:8])), s[8:]
		} else {
			for ; len(s) > 0; s = s[:len(s)-1] {
				word = word<<8 | uint64(s[len(s)-1])
			}
		}
		// The top bit of a byte says that it is a space or less; or less than a space.
		space, control := ^(word + ones*(0x7f-' ')), ^(word + ones*(0x80-' '))
		unusual, before = unusual|word|control|space&(space<<8|before>>56), space
		high, low := bits.Mul64(sum^word, odd)
		sum = high ^ low
	}
	return sum * odd, unusual&highBits == 0
}
