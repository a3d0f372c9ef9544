package wire

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"ah/lib/patch"
)

// chunk bounds what the writer holds, however large the document. It is a
// multiple of 3, so that base64 pieces join without padding.
const chunk = 48 << 10

// Write prints value as JSON and a newline.
func Write[T any](out io.Writer, value T, indent bool) error {
	if indent {
		var compact bytes.Buffer
		_ = Write(&compact, value, false) // a buffer takes every write
		indented, err := jsontext.AppendFormat(nil, compact.Bytes(), jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
		if err == nil {
			_, err = out.Write(append(indented, '\n'))
		}
		return err
	}
	w := writer{out: out, buf: make([]byte, 0, 512)}
	w.value(reflect.ValueOf(value), false)
	w.buf = append(w.buf, '\n')
	w.flush()
	return w.err
}

// Size is the length of value's compact JSON, without the newline.
func Size[T any](value T) int {
	w := writer{out: io.Discard}
	w.value(reflect.ValueOf(value), false)
	return w.flushed + len(w.buf)
}

type writer struct {
	out     io.Writer
	buf     []byte
	flushed int
	err     error
}

func (w *writer) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buf)
	}
	w.flushed += len(w.buf)
	w.buf = w.buf[:0]
}

// value writes v; with encoded, its strings go as base64.
func (w *writer) value(v reflect.Value, encoded bool) {
	switch t := v.Type(); {
	case isLines(t):
		writeList(w, '[', patch.Lines(v.String()).All(), ']', func(line string) { w.string(line, encoded) })
	case isFuzz(t) && patch.Fuzz(v.Int()) == patch.FuzzMax:
		w.string(patch.FuzzMax.String(), false)
	case isBytes(t):
		w.string(string(v.Bytes()), true)
	case t.Kind() == reflect.String:
		w.string(v.String(), encoded)
	case t.Kind() == reflect.Bool:
		w.buf = strconv.AppendBool(w.buf, v.Bool())
	case v.CanInt():
		w.buf = strconv.AppendInt(w.buf, v.Int(), 10)
	case t.Kind() == reflect.Struct:
		w.object(v)
	case t.Kind() == reflect.Slice:
		writeList(w, '[', indexes(v.Len()), ']', func(i int) { w.value(v.Index(i), encoded) })
	case t.Kind() == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		writeList(w, '{', slices.Values(keys), '}', func(key reflect.Value) {
			w.string(key.String(), encoded)
			w.buf = append(w.buf, ':')
			w.value(v.MapIndex(key), false)
		})
	case v.IsNil():
		w.buf = append(w.buf, "null"...)
	default:
		w.value(v.Elem(), encoded)
	}
}

func indexes(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func writeList[T any](w *writer, open byte, items iter.Seq[T], end byte, write func(T)) {
	w.buf = append(w.buf, open)
	first := true
	for item := range items {
		if !first {
			w.buf = append(w.buf, ',')
		}
		first = false
		write(item)
		if len(w.buf) >= chunk {
			w.flush()
		}
	}
	w.buf = append(w.buf, end)
}

func (w *writer) object(v reflect.Value) {
	w.buf = append(w.buf, '{')
	opening := `"`
	if schema := schemaOfType(v.Type()); schema != "" {
		w.buf = append(w.buf, `"schema":`...)
		w.string(schema, false)
		opening = `,"`
	}
	fields := fieldsOf(v.Type())
	for i := range fields {
		f := &fields[i]
		member := v.FieldByIndex(f.index)
		if f.optional && isEmpty(member) {
			continue
		}
		w.buf = append(append(w.buf, opening...), f.name...)
		opening = `,"`
		encoded := !isUTF8(member)
		if encoded {
			w.buf = append(w.buf, base64Suffix...)
		}
		w.buf = append(w.buf, `":`...)
		w.value(member, encoded)
	}
	w.buf = append(w.buf, '}')
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}

// isUTF8 judges the strings that a field holds directly.
func isUTF8(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return utf8.ValidString(v.String())
	case kind == reflect.Pointer:
		return v.IsNil() || isUTF8(v.Elem())
	case kind == reflect.Map:
		return !slices.ContainsFunc(v.MapKeys(), func(key reflect.Value) bool { return !isUTF8(key) })
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.String:
		for i := range v.Len() {
			if !isUTF8(v.Index(i)) {
				return false
			}
		}
	}
	return true
}

func (w *writer) string(s string, encoded bool) {
	w.buf = append(w.buf, '"')
	for s != "" {
		n := min(len(s), chunk)
		if encoded {
			w.buf = base64.StdEncoding.AppendEncode(w.buf, []byte(s[:n]))
		} else {
			for n < len(s) && !utf8.RuneStart(s[n]) {
				n++
			}
			w.buf = appendEscaped(w.buf, s[:n])
		}
		if s = s[n:]; s != "" {
			w.flush()
		}
	}
	w.buf = append(w.buf, '"')
}

// The first bytes of DEL and of the C1 controls.
const del, startsC1 = 0x7f, 0xc2

// appendEscaped adds the inside of a JSON string. JSON lets DEL and the C1
// controls stand raw, but a terminal would act on them.
func appendEscaped(buf []byte, s string) []byte {
	// Nearly no text has either byte, and these searches are far faster than a loop.
	mayHaveControls := strings.IndexByte(s, del) >= 0 || strings.IndexByte(s, startsC1) >= 0
	for s != "" {
		plain := len(s)
		if mayHaveControls {
			plain = beforeHighControl(s)
		}
		start := len(buf)
		buf, _ = jsontext.AppendQuote(buf, s[:plain]) // fails only on bytes that isUTF8 has ruled out
		buf = append(buf[:start], buf[start+1:len(buf)-1]...)
		if s = s[plain:]; s != "" {
			control, size := utf8.DecodeRuneInString(s)
			buf, s = fmt.Appendf(buf, `\u%04x`, control), s[size:]
		}
	}
	return buf
}

// beforeHighControl is how much of s comes before DEL or a C1 control.
func beforeHighControl(s string) int {
	for i := range len(s) {
		if s[i] == del || s[i] == startsC1 && i+1 < len(s) && s[i+1] < 0xa0 {
			return i
		}
	}
	return len(s)
}
