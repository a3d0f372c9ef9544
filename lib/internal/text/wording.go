package text

import (
	"slices"
	"strconv"
	"strings"
)

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// AndMore names the first few of a list, as in "a, b and 3 more".
func AndMore(names []string, few int) string {
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:few], ", ") + " and " + strconv.Itoa(len(names)-few) + " more"
}

// NoteOn is a note that ends with the first few of some names. Without any, it is empty.
func NoteOn(lead string, names []string) string {
	const few = 3
	if len(names) == 0 {
		return ""
	}
	return lead + AndMore(names, few)
}

// AndOthers lists names and counts those left out, as in "a, b, 3 others".
func AndOthers(names []string, leftOut int) string {
	if leftOut > 0 {
		names = append(slices.Clip(names), Count(leftOut, "other"))
	}
	return strings.Join(names, ", ")
}

// JoinNotes puts semicolons between the notes that are not empty.
func JoinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return note == "" }), "; ")
}
