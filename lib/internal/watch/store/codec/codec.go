// Package codec reads and writes the plain binary fields of stored data.
//
// Invariant: reading never panics and never copies; past the end, every field
// is zero and Failed is true. Limit: the data does not describe itself.
package codec

import "encoding/binary"

// AppendUint writes a number in as few bytes as it needs.
func AppendUint(out []byte, n uint64) []byte { return binary.AppendUvarint(out, n) }

// AppendFixed writes a number in eight bytes.
func AppendFixed(out []byte, n uint64) []byte { return binary.LittleEndian.AppendUint64(out, n) }

// AppendString writes a string after its length.
func AppendString(out []byte, s string) []byte { return append(AppendUint(out, uint64(len(s))), s...) }

// AppendBool writes one byte.
func AppendBool(out []byte, b bool) []byte {
	if b {
		return append(out, 1)
	}
	return append(out, 0)
}

// AppendList writes items after their number.
func AppendList[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = AppendUint(out, uint64(len(items)))
	for _, item := range items {
		out = appendItem(out, item)
	}
	return out
}

// Reader takes fields from the front of its data.
type Reader struct {
	data   string
	at     int
	failed bool
}

// NewReader starts at the front of data.
func NewReader(data string) Reader { return Reader{data: data} }

// Left is how many bytes are unread.
func (r *Reader) Left() int { return len(r.data) - r.at }

// Failed reports whether a field was cut off.
func (r *Reader) Failed() bool { return r.failed }

// Finished reports whether the fields read were exactly the data.
func (r *Reader) Finished() bool { return !r.failed && r.Left() == 0 }

// Take reads n bytes.
func (r *Reader) Take(n uint64) string {
	if n > uint64(r.Left()) {
		r.fail()
		return ""
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

func (r *Reader) fail() { r.at, r.failed = len(r.data), true }

// Uint reads what AppendUint wrote.
func (r *Reader) Uint() uint64 {
	if r.at < len(r.data) && r.data[r.at] < 0x80 { // as most are
		r.at++
		return uint64(r.data[r.at-1])
	}
	n, width := binary.Uvarint([]byte(r.data[r.at:min(r.at+binary.MaxVarintLen64, len(r.data))]))
	if width <= 0 {
		r.fail()
		return 0
	}
	r.at += width
	return n
}

// Size reads a Uint that is never negative as an int64.
func (r *Reader) Size() int64 { return int64(r.Uint() << 1 >> 1) }

// Count reads the number of the items that follow, each of a byte or more.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > uint64(r.Left()) {
		r.fail()
		return 0
	}
	return int(n)
}

// Fixed reads what AppendFixed wrote.
func (r *Reader) Fixed() uint64 {
	if field := r.Take(8); field != "" {
		return binary.LittleEndian.Uint64([]byte(field))
	}
	return 0
}

// Text reads what AppendString wrote.
func (r *Reader) Text() string { return r.Take(r.Uint()) }

// Bool reads what AppendBool wrote.
func (r *Reader) Bool() bool { return r.Take(1) == "\x01" }

// ReadList reads what AppendList wrote.
func ReadList[T any](r *Reader, readItem func(*Reader) T) []T {
	var items []T
	for n := r.Count(); n > 0 && !r.failed; n-- {
		items = append(items, readItem(r))
	}
	return items
}
