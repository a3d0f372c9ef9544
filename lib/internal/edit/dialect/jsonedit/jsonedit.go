// Package jsonedit reads edits and tool calls written as JSON, alone or in prose.
//
// Invariant: JSON that looks like an edit is read strictly, so a misspelt key
// is a problem. Other JSON is prose.
package jsonedit

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ah/lib/internal/edit/dialect/scan"
	"ah/lib/internal/text"
	"ah/lib/patch"
)

const (
	syntaxHint = `write strict JSON: double quotes, \n for a newline, no comments, no trailing commas`
	editHint   = `send {"file_path": PATH, "old_string": OLD, "new_string": NEW}, or {"patch": TEXT}`
)

// Reader reads the JSON values of one input.
type Reader struct {
	*scan.Scanner
	// ParseText reads the patch that a call carries as a string.
	ParseText func(text, target string, kind TextKind) (*patch.Patch, error)
	// Only is the dialect that was asked for. Under another, old/new edits are prose.
	Only patch.Dialect

	// Doubtful is the line of the first edit that could as well be an example of data, or 0.
	Doubtful int

	probed   int // the offset up to which broken JSON has been looked at
	searched int // and up to which it has been searched for keys
}

// Read reads the JSON values that start on the current line, and reports
// whether it moved the cursor.
func (r *Reader) Read() bool {
	start := valueStart(r.Line)
	if start < 0 || r.isInStatement(start) || r.Offset()+start < r.probed {
		return r.refuseFragment()
	}
	rest, line, used, found := r.Rest(), r.Number, 0, false
	for start >= 0 {
		v, size, err := decode(rest[start:])
		end := start + size
		switch {
		case isCutOff(rest[start:], err) && (v.clues.isEdit() || strings.HasPrefix(strings.TrimLeft(rest[start:], "[ \t\r\n"), "{")):
			r.CutOff(line, "", "this JSON value is never closed")
			r.Advance(len(rest))
			return true
		case err != nil && v.clues.isEdit():
			r.fail(line, rest[start:], err)
			r.Advance(len(rest))
			return true
		case err != nil && used == 0:
			r.probed = r.Offset() + end
			return r.refuseFragment()
		case err != nil:
		case v.clues.isEdit(), v.clues&carries != 0, r.isWholeInput(rest, start, end):
			found = true
			if r.Doubtful == 0 && v.clues&(onlyEdit|carries) == 0 {
				r.Doubtful = line
			}
			r.fail(line, rest[start:end], r.readValue(&v, call{}))
		}
		line += strings.Count(rest[start:end], "\n")
		used, start = end, nextOnLine(rest, end, err != nil)
	}
	if !found && line == r.Number && !holdsMark(rest[:used]) {
		return false
	}
	r.Advance(used)
	if text.Trim(r.Line) == "," {
		r.Next()
	}
	return true
}

// inCode is true in a fence of program code, whose literals may look like edits.
func (r *Reader) inCode() bool {
	label := strings.ToLower(r.Open.Label())
	return label != "" && !text.HasAnyPrefix(label, "json", "tool", "text", "txt", "xml", "edit", "patch", "diff", "yaml", "yml")
}

// isInStatement reports whether the value at an offset of the line is part of a program.
// One that stands alone is not: its fence is only mislabelled.
func (r *Reader) isInStatement(start int) bool {
	if start == 0 || !r.inCode() {
		return false
	}
	opensFence := text.IsBlank(r.Line[:start]) && r.Number == r.Open[len(r.Open)-1].Line+1
	return !opensFence
}

func valueStart(line string) int {
	indent := len(text.Indent(line))
	if rest := line[indent:]; strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[") && opensList(rest[1:]) {
		return indent
	}
	start := strings.Index(line, `{"`)
	if start > 0 && line[start-1] == '[' {
		start--
	}
	return start
}

// opensList tells a list of objects from a Markdown link.
func opensList(afterBracket string) bool {
	rest := text.Trim(afterBracket)
	return rest == "" || rest == "]" || rest[0] == '{'
}

// nextOnLine is where the next object starts after offset, if on the same line.
func nextOnLine(s string, offset int, broken bool) int {
	i := strings.IndexAny(s[offset:], "{\n")
	if i < 0 || s[offset+i] == '\n' || broken || holdsMark(s[offset:offset+i]) {
		return -1
	}
	return offset + i
}

func holdsMark(s string) bool {
	_, found := scan.FindReasoningMark(s)
	return found
}

func (r *Reader) isWholeInput(rest string, start, end int) bool {
	return r.Number == 1 && text.IsBlank(rest[:start]) && strings.TrimSpace(rest[end:]) == ""
}

// fail records err, if any, as a problem of the JSON text that starts at line.
func (r *Reader) fail(line int, json string, err error) {
	lineOf := func(offset int) int { return line + strings.Count(json[:min(offset, len(json))], "\n") }
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		r.Failf(lineOf(int(syntax.ByteOffset)), "", syntaxHint, "bad JSON: %v", syntax.Err)
	} else if wrong, ok := errors.AsType[*fault](err); ok {
		r.Failf(lineOf(wrong.offset), "", editHint, "%v", err)
	} else if err != nil {
		r.Failf(line, "", editHint, "%v", err)
	}
}
