// Package place turns a file's hunks or edits into its new content. It does no I/O.
//
// Every change, in every dialect, goes through one pipeline (locate.go): find
// its candidates, decide among them (decide.go), check for a retry (retry.go),
// and rewrite. A dialect is a policy (policy.go).
//
// Invariant: a change is made only where its removed lines stand and nothing
// else has as good a claim; otherwise it is refused, with what the next try
// needs. Limit: a file is read only so many times over, and a patch that needs
// more is refused as past a limit.
package place

import (
	"ah/lib/internal/text"
	"ah/lib/patch"
	"ah/lib/problem"
)

// SecretHint is the hint of a conflict in a file that may not be quoted.
const SecretHint = "the file may hold secrets and is not quoted; reread it from that line"

// Options are the caller's choices.
type Options struct {
	Fuzz    patch.Fuzz
	Secret  bool // quote nothing from the file
	Partial bool // make the hunks that fit, though others of their section do not
}

// Result is what became of one section.
type Result struct {
	Additions, Deletions int // of sections of edits, the first has the net counts of all
	Hunks                int // those that were made
	Adjusted             []patch.Adjustment
	// Problems has one for each hunk or edit that fails, without its Path. After
	// one whose code is limit, the rest may not have been tried.
	Problems problem.List
}

// Apply places some sections in old, which is nil for a new file, each in the
// result of the last. All hold hunks, or all hold edits. A hunk's line numbers
// are those of the text that its section gets, and an edit's are those of old.
//
// The new content, which lacks the changes that failed, comes in read-only
// pieces. They share memory with old; the results do not.
func Apply(old []byte, sections []*patch.File, o Options) (content [][]byte, results []Result) {
	q := newSequence(text.View(old), sections, o)
	q.run()
	content = make([][]byte, 0, 2*len(q.changes)+1)
	add := func(piece string) bool {
		if piece != "" {
			content = append(content, text.Bytes(piece))
		}
		return true
	}
	add(q.bom)
	pieces(q.source.text, q.source.whole(), q.changes)(add)
	return content, q.results
}
