package report

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"ah/lib/internal/diff"
	"ah/lib/internal/watch/report/fold"
	"ah/lib/internal/watch/report/symbol"
	"ah/lib/patch"
	"ah/lib/watch/result"
)

// view is a change as it is shown. That can be less than its diff, whose counts stand.
type view struct {
	diff.Diff
	whole diff.Diff
	cells bool // it is of a notebook's sources
}

// count reads a change for its totals, and for all that decides whether it is listed.
func (b *builder) count(w *worker, e *entry) {
	c := e.source
	e.described = true
	unreadable := e.Omitted == result.OmitTooLarge || e.Omitted == result.OmitSecret && !kept(c)
	if unreadable || c.SameContent() {
		return
	}
	before, after, err := b.read(w, e)
	if e.err = err; err != nil {
		return
	}
	if isBinary(before, after) {
		if e.Omitted == "" {
			e.Omitted, e.Note = result.OmitBinary, sizes(c)
		}
		return
	}
	d := diff.Lines(before, after)
	e.Additions, e.Deletions, e.size = d.Additions, d.Deletions, d.Additions+d.Deletions
	if e.Omitted != "" {
		if e.Omitted == result.OmitNoDiff && b.countsOnly(e, before, after) {
			e.kind = result.Generated
		}
		return
	}
	for range d.Hunks(contextLines) {
		e.Hunks++
	}
	e.Line, e.Conflict = conflictLine(&d)
	if b.countsOnly(e, before, after) {
		e.Omitted, e.kind = result.OmitGenerated, result.Generated
		return
	}
	v := b.view(e, d)
	if e.size = v.Additions + v.Deletions; b.mayFold(e) {
		e.parts = w.Split(e.Path, &v.Diff)
	}
	if e.described = b.budget.All || b.files <= eagerFiles; e.described {
		v.Old, v.New = b.screen.RedactHunks(e.source, &v.Diff, contextLines)
		b.describe(e, v)
		b.redactNames(e)
	}
}

// redactNames drops the names of an entry's definitions if one is a secret. They may come from lines outside its hunks.
func (b *builder) redactNames(e *entry) {
	if len(e.touched) == 0 {
		return
	}
	names := []byte(strings.Join(append(slices.Clone(e.touched), e.Within), "\n"))
	if _, masked := b.screen.Redact(e.source, nil, names); !bytes.Equal(masked, names) {
		e.touched, e.Symbols, e.Within = nil, nil, ""
	}
}

// countsOnly reports whether a file is generated, and nobody asked for its lines.
func (b *builder) countsOnly(e *entry, before, after []byte) bool {
	if b.budget.All || e.forbidden || e.isLink() {
		return false
	}
	if generated, stated := b.screen.Generated(e.source); stated {
		return generated
	}
	return isGenerated(e.Path, before, after)
}

func (b *builder) read(w *worker, e *entry) (before, after []byte, err error) {
	if !kept(e.source) {
		return nil, nil, errors.New("its content was not kept")
	}
	return w.Read(b.set.Content, e.source.Old, e.source.New)
}

func (e *entry) isLink() bool {
	return modeOf(e.source.Old) == patch.Symlink || modeOf(e.source.New) == patch.Symlink
}

func (b *builder) mayFold(e *entry) bool {
	if e.source.Old == nil || e.source.New == nil || e.isLink() {
		return false
	}
	if b.budget.All || e.Conflict || e.size == 0 {
		return false
	}
	couldBeCut := b.files >= fold.MinFiles || e.size > b.budget.SmallChange
	return couldBeCut && (b.splitUntil.IsZero() || time.Now().Before(b.splitUntil))
}

// view leaves out a notebook's outputs, or a change of all line endings, and notes that in e.
func (b *builder) view(e *entry, d diff.Diff) *view {
	v := &view{Diff: d, whole: d}
	if b.budget.All || e.isLink() {
		return v
	}
	if isNotebook(e.Path) {
		before, wasOne := cellSources(d.Old)
		if after, isOne := cellSources(d.New); wasOne && isOne {
			if v.Diff, v.cells = diff.Lines(before, after), true; len(v.Runs) == 0 {
				e.kind = result.CellOutputs
			}
			return v
		}
	}
	if before := withEndingsOf(d.Old, d.New); before != nil {
		v.Diff, e.kind = diff.Lines(before, d.New), result.LineEndings
	}
	return v
}

// reread gives an entry's view again, ready to be quoted.
func (b *builder) reread(e *entry) (*view, error) {
	before, after, err := b.read(&b.workers[0], e)
	if err != nil {
		return nil, err
	}
	v := b.view(e, diff.Lines(before, after))
	v.Old, v.New = b.screen.Redact(e.source, v.Old, v.New)
	return v, nil
}

// complete describes an entry that was only counted, or has been folded since.
// Should it be unreadable by now, its counts still stand.
func (b *builder) complete(e *entry) {
	if e.described || e.err != nil {
		return
	}
	e.described = true
	v, err := b.reread(e)
	if e.err = err; err != nil {
		e.Omitted = result.OmitUnread
		return
	}
	if e.Folded {
		v.Diff = fold.Only(v.Old, v.New, e.own)
	}
	b.describe(e, v)
}

// describe shows a change in the tier that its size calls for.
func (b *builder) describe(e *entry, v *view) {
	e.Diff, e.DiffPreview, e.Symbols, e.Within, e.touched, e.shown = "", nil, nil, "", nil, 0
	x := b.excerpt(&v.Diff)
	oldLink, newLink := modeOf(e.source.Old) == patch.Symlink, modeOf(e.source.New) == patch.Symlink
	if oldLink {
		e.OldTarget = x.shorten(x.Old)
	}
	if newLink {
		e.NewTarget = x.shorten(x.New)
	}
	if !e.isLink() {
		e.Note = v.note()
	}
	hadText, hasText := !oldLink && len(x.Old) > 0, !newLink && len(x.New) > 0
	if len(x.Runs) == 0 || !hadText && !hasText {
		return
	}
	small := x.Additions+x.Deletions <= b.budget.SmallChange
	if small || b.budget.All {
		if e.Diff, e.shown = x.diff(); !b.budget.All && e.shown > b.budget.MaxDiffLines {
			e.Diff, small = "", false
		}
	}
	if e.touched = symbol.Touched(e.Path, x.Diff); !small {
		e.Symbols = e.touched
	}
	isEdit := len(x.Old) > 0 && len(x.New) > 0
	if isEdit && !e.Conflict && !v.cells {
		e.Line = x.Runs[0].New.Line + 1
	}
	if isEdit && small && len(e.touched) > 0 {
		e.Within = symbol.Enclosing(e.Path, x.Diff)
	}
	switch {
	case e.Diff != "" && e.sampled:
		e.Diff, e.DiffPreview = "", strings.Split(e.Diff, "\n"+hunkGap+"\n")
	case e.Diff != "":
	case e.Conflict && !v.cells:
		e.Symbols = nil
		e.DiffPreview, e.shown = x.conflict(e.Line)
	case isEdit:
		e.DiffPreview, e.shown = x.preview(b.budget.MaxDiffLines)
	default:
		e.DiffPreview, e.shown = x.definitions(e.Path, b.budget.MaxDiffLines)
	}
}

func (b *builder) excerpt(d *diff.Diff) *excerpt {
	return &excerpt{Diff: d, whole: b.budget.All, hideCR: isCRLF(d.Old) && isCRLF(d.New)}
}

func (v *view) note() string {
	switch {
	case !v.cells:
		return invisible(v.whole.Old, v.whole.New)
	case len(v.Old) == 0 || len(v.New) == 0:
		return ""
	case len(v.Runs) == 0:
		return "only outputs or metadata changed"
	}
	return "cell " + strconv.Itoa(cellAt(v.New, v.Runs[0].New.Start)) + "; outputs are not shown"
}

// conflictLine finds the first added line that opens a merge conflict.
func conflictLine(d *diff.Diff) (line int, found bool) {
	opener, closer := []byte("<<<<<<<"), []byte("\n>>>>>>>")
	for _, run := range d.Runs {
		added := d.New[run.New.Start:run.New.End]
		at := 0
		if !bytes.HasPrefix(added, opener) {
			if at = bytes.Index(added, []byte("\n<<<<<<<")) + 1; at == 0 {
				continue
			}
		}
		// A file that is reformatted, or a test's sample, may have had its markers before.
		if !bytes.Contains(d.New[run.New.Start+at:], closer) || bytes.Count(d.New, closer) <= bytes.Count(d.Old, closer) {
			break
		}
		return run.New.Line + bytes.Count(added[:at], []byte("\n")) + 1, true
	}
	return 0, false
}
