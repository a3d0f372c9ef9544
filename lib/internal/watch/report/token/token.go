// Package token cuts source text into words and marks, and can leave out its
// layout: what a formatter is free to change.
//
// Invariant: what the file's language gives a meaning to is kept, such as the
// inside of a string, or indentation in Python. Limit: nothing is parsed, so
// some layout is kept too, and of an unknown language nearly all.
package token

import (
	"bytes"
	"iter"
	"sort"
	"strings"

	"ah/lib/internal/text"
)

// Kind is the part that a token plays. Equal text of two kinds is not equal.
type Kind byte

// The kinds.
const (
	Word    Kind = 'w'
	Mark    Kind = 'm' // an operator, a bracket or other punctuation
	Comment Kind = 'c' // a word or a mark in a comment
	Literal Kind = 'l' // a word, a mark or white space that counts exactly as it stands
	Quote   Kind = 'q' // either of two quotes that mean the same; it has no text
	Space   Kind = 's' // white space of any width; it has no text
	Break   Kind = 'b' // the start of a line or a statement
	dropped Kind = 0
)

// Token is bytes Start to End of a text, on a line counted from 0.
type Token struct {
	Start, End, Line int32
	Depth            uint8 // of a Break's indentation
	Kind             Kind
	Needed           bool // it is a parenthesis of a call, or one that overrides precedence
}

// List is the tokens of a text. Its memory is reused for the next.
type List struct {
	Tokens    []Token
	source    []byte
	canonical []byte
}

// Exact cuts source, which starts on the given line, and leaves nothing out.
func (l *List) Exact(source []byte, line int) {
	l.source, l.Tokens = source, l.Tokens[:0]
	s := scanner{List: l, line: line}
	s.pieces(len(source), Literal)
}

// Meaning cuts the content of a file, and leaves out the layout.
func (l *List) Meaning(file string, source []byte) {
	const denseCode = 3 // bytes to a token
	l.source, l.Tokens = source, l.Tokens[:0]
	if room := len(source) / denseCode; room > cap(l.Tokens) {
		l.Tokens = make([]Token, 0, 2*room) // unlike growing, this need not touch new pages
	}
	s := scanner{List: l, syntax: syntaxOf(file), newline: true}
	s.scan()
	if s.has(expressions) {
		s.dropOptionalMarks()
	}
}

// Canonical spells tokens from to to, one to a line, so that a line diff can compare two lists.
func (l *List) Canonical(from, to int) []byte {
	out := l.canonical[:0]
	for _, t := range l.Tokens[from:to] {
		if out = append(out, byte(t.Kind)); t.Depth > 0 {
			out = append(out, '0'+t.Depth/16, '0'+t.Depth%16)
		}
		out = append(append(out, l.source[t.Start:t.End]...), '\n')
	}
	l.canonical = out
	return out
}

// Text is the source of tokens from to to, without white space at its ends.
func (l *List) Text(from, to int) []byte {
	if from == to {
		return nil
	}
	return bytes.TrimSpace(l.source[l.Tokens[from].Start:l.Tokens[to-1].End])
}

// WholeLines is the source of the lines that tokens from to to are on.
func (l *List) WholeLines(from, to int) []byte {
	if from == to {
		return nil
	}
	const reach = 512 // bytes either way, so that many calls on one endless line stay cheap
	start, end := int(l.Tokens[from].Start), int(l.Tokens[to-1].End)
	for first := max(0, start-reach); start > first && l.source[start-1] != '\n'; {
		start--
	}
	for last := min(len(l.source), end+reach); end < last && l.source[end] != '\n'; {
		end++
	}
	return l.source[start:end]
}

// FirstOn gives the first token on a line, or after it.
func (l *List) FirstOn(line int) int {
	return sort.Search(len(l.Tokens), func(i int) bool { return int(l.Tokens[i].Line) >= line })
}

// Same reports whether token i equals token j of a list, which may be this one.
func (l *List) Same(i int, other *List, j int) bool {
	a, b := l.Tokens[i], other.Tokens[j]
	return a.Kind == b.Kind && a.Depth == b.Depth && bytes.Equal(l.source[a.Start:a.End], other.source[b.Start:b.End])
}

// StartsLine reports whether token i is the first on its line, or is the list's end.
func (l *List) StartsLine(i int) bool {
	return i == 0 || i == len(l.Tokens) || l.Tokens[i-1].Line != l.Tokens[i].Line
}

// IsWordByte reports whether c can be part of a name or a number.
func IsWordByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '_'
}

// isLetter takes all that is not ASCII for letters.
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80 }

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isOpener(c byte) bool { return c == '(' || c == '[' || c == '{' }

func isCloser(c byte) bool { return c == ')' || c == ']' || c == '}' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func startsWithOneOf(s []byte, set string) bool { return len(s) > 0 && oneOf(s[0], set) }

// Pieces gives the words and marks of a text.
func Pieces(source []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at, end := 0, 0; at < len(source); at = end {
			if end = pieceEnd(source, at); !text.IsSpace(source[at]) && !yield(source[at:end]) {
				return
			}
		}
	}
}

// pieceEnd is the end of the word, number, run of blanks or operator that starts at source[at].
func pieceEnd(source []byte, at int) int {
	end := at + 1
	switch c := source[at]; {
	case IsWordByte(c):
		for end < len(source) && (IsWordByte(source[end]) || isDigit(c) && isDecimalPoint(source[end:])) {
			end++
		}
	case text.IsSpace(c):
		for end < len(source) && text.IsSpace(source[end]) {
			end++
		}
	default:
		for end < len(source) && isOperator(source[at:end+1]) {
			end++
		}
	}
	return end
}

func isDecimalPoint(rest []byte) bool { return len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) }

func isOperator(marks []byte) bool {
	switch string(marks) {
	case "==", "===", "!=", "!==", "<=", ">=", "&&", "||", "??", "++", "--", "**", "<<", "->", "<-", "=>", "::", "..", "...",
		":=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return true
	}
	return false
}
