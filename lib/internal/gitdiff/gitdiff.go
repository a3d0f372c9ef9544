// Package gitdiff writes git diffs.
//
// Invariant: git apply and ah-apply take the output in both directions, unless
// content was withheld. Limit: binary content is written whole, never as a delta.
package gitdiff

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"fmt"
	"strconv"
	"strings"

	"ah/lib/internal/blob"
	"ah/lib/internal/diff"
	"ah/lib/internal/gitfmt"
	"ah/lib/internal/text"
	"ah/lib/patch"
)

// ContextLines is how many unchanged lines stand on either side of a change.
const ContextLines = 3

const noFile = "/dev/null"

// File is one file before and after. A symlink's content is its target.
type File struct {
	OldPath, Path    string     // OldPath is empty, or equal to Path, unless the file was renamed or copied
	Copy             bool       // OldPath stays
	OldMode, NewMode patch.Mode // empty where the file is absent
	Old, New         []byte
	Withheld         bool // say only that the content differs, as for a secret
	SHA256           bool // the repository names blobs by that hash
	// Hides, if set, can have even text written as a binary patch, which applies but cannot be read.
	Hides func(*diff.Diff) bool
}

// Append appends f's section of a git diff, or nothing if f is unchanged. It is
// safe for concurrent use.
func Append(out []byte, f File) []byte {
	f.OldPath, f.Path = cmp.Or(f.OldPath, f.Path), cmp.Or(f.Path, f.OldPath)
	if f.OldMode != "" && f.NewMode != "" && (f.OldMode == patch.Symlink) != (f.NewMode == patch.Symlink) {
		// Git has no section for a change of type.
		deleted, created := f, f
		deleted.NewMode, created.OldMode = "", ""
		if !f.Copy {
			out = Append(out, deleted)
		}
		return Append(out, created)
	}
	if f.OldMode == "" {
		f.OldPath, f.Old = f.Path, nil
	} else if f.NewMode == "" {
		f.Path, f.New = f.OldPath, nil
	}
	edited := !bytes.Equal(f.Old, f.New)
	if !edited && f.OldMode == f.NewMode && f.OldPath == f.Path {
		return out
	}
	out = f.appendHeader(out, edited)
	switch {
	case !edited:
		return out
	case f.Withheld:
		out = appendSide(append(out, "Binary files "...), "a/", f.OldPath, f.OldMode)
		return append(appendSide(append(out, " and "...), "b/", f.Path, f.NewMode), " differ\n"...)
	case text.IsBinary(f.Old) || text.IsBinary(f.New):
		return f.appendBinary(out)
	}
	d := diff.Lines(f.Old, f.New)
	if f.Hides != nil && f.Hides(&d) {
		return f.appendBinary(out)
	}
	out = appendLabel(append(out, "--- "...), "a/", f.OldPath, f.OldMode)
	out = appendLabel(append(out, "+++ "...), "b/", f.Path, f.NewMode)
	return appendHunks(out, &d)
}

func (f *File) appendBinary(out []byte) []byte {
	return appendLiteral(appendLiteral(append(out, "GIT binary patch\n"...), f.New), f.Old)
}

func (f *File) appendHeader(out []byte, edited bool) []byte {
	out = gitfmt.AppendName(append(out, "diff --git "...), "a/", f.OldPath)
	out = append(gitfmt.AppendName(append(out, ' '), "b/", f.Path), '\n')
	switch {
	case f.OldMode == "":
		out = fmt.Appendf(out, "new file mode %s\n", f.NewMode)
	case f.NewMode == "":
		out = fmt.Appendf(out, "deleted file mode %s\n", f.OldMode)
	case f.OldMode != f.NewMode:
		out = fmt.Appendf(out, "old mode %s\nnew mode %s\n", f.OldMode, f.NewMode)
	}
	if f.OldPath != f.Path {
		verb := patch.Rename
		if f.Copy {
			verb = patch.Copy
		}
		if !edited {
			out = append(out, "similarity index 100%\n"...)
		}
		out = gitfmt.AppendName(fmt.Appendf(out, "%s from ", verb), "", f.OldPath)
		out = append(gitfmt.AppendName(fmt.Appendf(out, "\n%s to ", verb), "", f.Path), '\n')
	}
	sameBlob := !edited && f.OldMode != "" && f.NewMode != ""
	// A short secret could be guessed from its id.
	if f.Withheld || sameBlob {
		return out
	}
	out = fmt.Appendf(out, "index %s..%s", f.id(f.Old, f.OldMode), f.id(f.New, f.NewMode))
	if f.OldMode == f.NewMode {
		out = append(append(out, ' '), f.NewMode...)
	}
	return append(out, '\n')
}

func (f *File) id(content []byte, mode patch.Mode) string {
	id := blob.ID
	if f.SHA256 {
		id = blob.ID256
	}
	if mode == "" {
		return strings.Repeat("0", len(id(nil)))
	}
	return id(content)
}

func appendSide(out []byte, prefix, name string, mode patch.Mode) []byte {
	if mode == "" {
		return append(out, noFile...)
	}
	return gitfmt.AppendName(out, prefix, name)
}

// appendLabel ends a name that has a space with a tab, so that its end can be found.
func appendLabel(out []byte, prefix, name string, mode patch.Mode) []byte {
	if out = appendSide(out, prefix, name, mode); mode != "" && strings.Contains(name, " ") {
		out = append(out, '\t')
	}
	return append(out, '\n')
}

func appendHunks(out []byte, d *diff.Diff) []byte {
	for hunk := range d.Hunks(ContextLines) {
		out = appendRange(append(out, "@@ -"...), hunk.Old)
		out = append(appendRange(append(out, " +"...), hunk.New), " @@\n"...)
		for mark, line := range d.Body(hunk) {
			if out = append(append(out, mark), line...); line[len(line)-1] != '\n' {
				out = append(out, "\n\\ No newline at end of file\n"...)
			}
		}
	}
	return out
}

func appendRange(out []byte, span diff.Span) []byte {
	out = strconv.AppendInt(out, int64(span.Line+min(span.Count, 1)), 10)
	if span.Count == 1 {
		return out
	}
	return strconv.AppendInt(append(out, ','), int64(span.Count), 10)
}

func appendLiteral(out, content []byte) []byte {
	// The level is valid, and writing to memory cannot fail.
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(content)
	_ = w.Close()
	out = fmt.Appendf(out, "literal %d\n", len(content))
	return append(gitfmt.AppendBase85(out, packed.Bytes()), '\n')
}
