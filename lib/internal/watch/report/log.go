package report

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"

	"ah/lib/internal/gitdiff"
	"ah/lib/internal/term"
	"ah/lib/internal/watch/changes"
	"ah/lib/watch/result"
)

// Diff writes a git diff for a person or a log: coloured, with control
// characters escaped and secrets masked, and with one line in place of content
// that is binary, withheld or unreadable. It stops at the first failed write.
func Diff(ctx context.Context, w io.Writer, set *changes.Set, style term.Style) error {
	p := printer{Writer: bufio.NewWriter(w), style: style}
	screen := set.Screen()
	var reader changes.Reader
	var section []byte
	for _, c := range set.Paired(ctx) {
		file, omitted := shown(&reader, screen, set.Content, &c)
		section = gitdiff.Append(section[:0], file)
		lines := string(section)
		if omitted != "" {
			// The writer ends with "Binary files differ", whatever the reason.
			lines = lines[:strings.LastIndexByte(lines[:len(lines)-1], '\n')+1]
		}
		if p.section(lines); omitted != "" {
			p.line(style.Paint(term.Dim, "("+omission(omitted)+")"))
		}
		if err := p.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// shown loads a change if its content is fit to be read, or says why not.
func shown(reader *changes.Reader, screen *changes.Screen, content changes.Content, c *changes.Change) (gitdiff.File, result.Omission) {
	if c.SameContent() {
		return header(c), ""
	}
	omitted := screen.Withheld(c)
	if omitted == "" {
		switch file, err := load(reader, content, c); {
		case err != nil:
			omitted = result.OmitUnread
		case isBinary(file.Old, file.New):
			omitted = result.OmitBinary
		default:
			before, after := screen.Redact(c, file.Old, file.New)
			if !bytes.Equal(before, after) || bytes.Equal(file.Old, file.New) {
				file.Old, file.New = before, after
				return file, ""
			}
			omitted = result.OmitSecret // all that changed is masked
		}
	}
	// The writer needs only that the two sides differ.
	file := header(c)
	file.Withheld, file.Old, file.New = true, []byte("old"), []byte("new")
	return file, omitted
}

// section colours one file's part of a git diff.
func (p *printer) section(lines string) {
	inHeader := true
	for line := range strings.Lines(lines) {
		line = strings.TrimSuffix(line, "\n")
		if inHeader = strings.HasPrefix(line, "diff ") || inHeader && !strings.HasPrefix(line, "@@"); inHeader {
			p.line(p.style.Paint(term.Bold, line))
		} else if body, crlf := strings.CutSuffix(line, "\r"); crlf && !p.style.Coloured {
			p.line(p.style.DiffLine(body) + "\r") // harmless before a newline, and the log still applies
		} else {
			p.line(p.style.DiffLine(line))
		}
	}
}
