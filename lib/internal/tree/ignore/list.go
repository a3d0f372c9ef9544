// Package ignore matches paths against gitignore patterns, as git does.
//
// Invariant: go-gitignore never sees a raw pattern, which it would misread; it
// is given an expression in which it finds nothing to rewrite. Limit: that
// depends on the library's internals, so its version is pinned and a test
// compares the result with git check-ignore.
package ignore

import (
	"slices"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/text"
)

// Verdict is what a list says of a path.
type Verdict uint8

// The verdicts.
const (
	Unmatched Verdict = iota // no pattern matches
	Matched                  // the last pattern that matches is a plain one
	Negated                  // the last pattern that matches starts with !
)

// List is the patterns of one ignore file. It is safe for concurrent use, and
// a nil List matches nothing.
type List struct {
	patterns []pattern
	fold     bool
}

type pattern struct {
	glob
	negated    bool
	folderOnly bool
	anchored   bool // matched against the whole path, not the last name
}

// Compile reads one pattern from each line. Blank lines and comments are skipped.
func Compile(lines []string) *List { return compile(lines, false) }

// Parse reads an ignore file. With fold, ASCII letter case does not count, as
// under git's core.ignoreCase.
func Parse(content string, fold bool) *List {
	return compile(strings.Split(strings.TrimPrefix(content, text.BOM), "\n"), fold)
}

func compile(lines []string, fold bool) *List {
	list := &List{patterns: make([]pattern, 0, len(lines)), fold: fold}
	for _, line := range lines {
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
		if strings.HasPrefix(line, "#") {
			continue
		}
		var p pattern
		line, p.negated = strings.CutPrefix(trimSpaces(line), "!")
		line, p.folderOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		var valid bool
		if p.glob, valid = compileGlob(strings.TrimPrefix(line, "/"), fold); valid {
			list.patterns = append(list.patterns, p)
		}
	}
	return list
}

// Differing matches every path that two versions of an ignore file may judge differently.
// The lines that both have, in the same order, say the same of any other path.
func Differing(before, after string, fold bool) *List {
	var lines []string
	d := diff.Lines(text.Bytes(strings.TrimPrefix(before, text.BOM)), text.Bytes(strings.TrimPrefix(after, text.BOM)))
	for _, run := range d.Runs {
		changed := string(d.Old[run.Old.Start:run.Old.End]) + "\n" + string(d.New[run.New.Start:run.New.End])
		lines = append(lines, strings.Split(changed, "\n")...)
	}
	list := compile(lines, fold)
	for i := range list.patterns {
		list.patterns[i].negated = false
	}
	return list
}

// trimSpaces drops the trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// Empty reports whether the list can match nothing.
func (l *List) Empty() bool { return l == nil || len(l.patterns) == 0 }

// Match judges one entry, whatever holds for the folders above it. The path is
// relative to the list's folder, with slashes and no trailing one.
func (l *List) Match(path string, isDir bool) Verdict {
	if l.Empty() {
		return Unmatched
	}
	if l.fold {
		path = FoldCase(path)
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(l.patterns) - 1; i >= 0; i-- {
		p, subject := &l.patterns[i], name
		if p.anchored {
			subject = path
		}
		if (isDir || !p.folderOnly) && p.matches(subject) {
			if p.negated {
				return Negated
			}
			return Matched
		}
	}
	return Unmatched
}

// Covers reports whether the list matches the path or a folder above it. As in
// git, a negation cannot take back what lies in a matched folder.
func (l *List) Covers(path string, isDir bool) bool {
	if l.Empty() {
		return false
	}
	for i := range len(path) {
		if path[i] == '/' && l.Match(path[:i], true) == Matched {
			return true
		}
	}
	return l.Match(path, isDir) == Matched
}

// MayMatchBelow reports whether a plain pattern could match something inside
// the folder. It errs towards yes. With anchoredOnly, patterns that match at
// any depth do not count.
func (l *List) MayMatchBelow(folder string, anchoredOnly bool) bool {
	if l.Empty() {
		return false
	}
	if folder += "/"; l.fold {
		folder = FoldCase(folder)
	}
	for i := range l.patterns {
		p := &l.patterns[i]
		switch {
		case p.negated, !p.anchored && anchoredOnly:
		case !p.anchored, strings.HasPrefix(p.prefix, folder):
			return true
		case p.deep && strings.HasPrefix(folder, p.prefix):
			return true
		}
	}
	return false
}

// Spelling keeps the negations, and those patterns that spell a name out, perhaps with
// wildcards, between their slashes.
func Spelling(patterns []string, name string) (kept []string) {
	spells := func(part string) bool {
		return strings.Trim(part, "*") != "" && Compile([]string{part}).Match(name, true) == Matched
	}
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "!") || slices.ContainsFunc(strings.Split(pattern, "/"), spells) {
			kept = append(kept, pattern)
		}
	}
	return kept
}

// FoldCase lowers the ASCII letters of s, and leaves every other byte alone.
func FoldCase(s string) string {
	var folded []byte
	for i := range len(s) {
		if c := lower(s[i]); c != s[i] {
			if folded == nil {
				folded = []byte(s)
			}
			folded[i] = c
		}
	}
	if folded == nil {
		return s
	}
	return string(folded)
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
