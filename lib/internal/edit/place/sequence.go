package place

import (
	"slices"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/text"
	"ah/lib/patch"
	"ah/lib/problem"
)

// searchEffort is how many lines the searches in a file may read, beyond an allowance for its size.
const searchEffort = 64 << 20

// sequence takes a file through its stages, a batch at a time.
type sequence struct {
	Options
	sections  []*patch.File
	stages    []stage
	results   []Result
	original  *source
	bom       string   // kept apart from the text while edits are made
	source    *source  // the text before the last batch
	changes   []change // what that batch does to it
	numbering numbering
	blob      blobKind // of the text that the current section of edits got
	refused   int
	untouched struct{ head, tail int } // bytes at the two ends that no stage has changed
	edited    bool                     // some stage was made
}

// stage is all the hunks of a section, or one edit. It is placed in the text that the stage before it leaves.
type stage struct {
	section, edit int
	placer        *placer
	tasks         []task
	writer        *writer
	adjusted      []patch.Adjustment
}

func newSequence(old string, sections []*patch.File, o Options) *sequence {
	q := &sequence{Options: o, sections: sections, results: make([]Result, len(sections))}
	size := len(old)
	for i, f := range sections {
		for j := range max(1, len(f.Edits)) {
			q.stages = append(q.stages, stage{section: i, edit: j})
		}
		for _, e := range f.Edits {
			size += len(e.Old) + len(e.New)
		}
		for _, h := range f.Hunks {
			size += len(h.Lines)
		}
	}
	q.numbering.original = len(sections[0].Edits) > 0
	if q.numbering.original && strings.HasPrefix(old, text.BOM) {
		q.bom, old = text.BOM, old[len(text.BOM):]
	}
	q.source = &source{text: old, effort: &effort{searchEffort + size}, hints: &effort{hintEffort + size/16}}
	q.original, q.untouched.head, q.untouched.tail = q.source, len(old), len(old)
	return q
}

func (q *sequence) run() {
	for stages, size := q.stages, maxBatch; len(stages) > 0; {
		b := q.placeBatch(stages[:min(size, len(stages))])
		for i := range b.stages {
			q.record(&b.stages[i])
		}
		q.changes = b.changes
		if len(b.changes) > 0 {
			q.untouched.head = min(q.untouched.head, b.changes[0].start)
			q.untouched.tail = min(q.untouched.tail, len(q.source.text)-b.changes[len(b.changes)-1].end)
		}
		// Work past a dependent stage is wasted, so where those are many the batches stay small.
		stages, size = stages[len(b.stages):], min(2*len(b.stages), maxBatch)
		if len(stages) == 0 || b.gaveUp {
			break
		}
		if len(b.changes) > 0 {
			q.source, q.changes = q.source.withText(join(q.source.text, q.source.whole(), b.changes)), nil
		}
		if len(b.moves) > 0 {
			q.numbering.made = append(q.numbering.made, b.moves)
		}
	}
	if q.numbering.original && q.edited {
		q.countLines()
	}
}

// place locates a stage in the current text and works out its changes.
func (q *sequence) place(st *stage, pending moves) {
	f := q.sections[st.section]
	st.placer = &placer{source: q.source, policy: policyOf(f), file: f, fuzz: q.Fuzz, numbering: q.numbering}
	st.placer.numbering.pending = pending
	if len(f.Edits) > 0 {
		if st.edit == 0 {
			q.blob = blobKindOf(f, q.bom, q.source.text)
		}
		st.tasks, st.placer.blob = []task{editTask(q.withoutBOM(f.Edits[st.edit]))}, q.blob
	} else {
		st.tasks = make([]task, len(f.Hunks))
		for i := range f.Hunks {
			st.tasks[i] = hunkTask(&f.Hunks[i])
		}
	}
	st.placer.locateAll(st.tasks)
	st.writer = st.placer.rewrite(st.tasks)
	if st.failed() && !q.Partial {
		st.writer = &writer{}
	}
	st.adjusted = nil
	for i := range st.tasks {
		if t := &st.tasks[i]; t.verdict == placed && t.isAdjusted() {
			adjustment := patch.Adjustment{Hunk: st.edit + i + 1, Line: st.placer.lineOf(t.at().start), Match: t.matchName()}
			st.adjusted = append(slices.Grow(st.adjusted, len(st.tasks)-i), adjustment)
		}
	}
}

func (st *stage) failed() bool {
	return slices.ContainsFunc(st.tasks, func(t task) bool { return t.failed() })
}

// withoutBOM drops a BOM that an edit copied from the top of the file, which keeps its own.
func (q *sequence) withoutBOM(e patch.Edit) patch.Edit {
	if q.bom != "" || strings.HasPrefix(e.Old, text.BOM) && q.source.text != "" {
		e.Old, e.New = strings.TrimPrefix(e.Old, text.BOM), strings.TrimPrefix(e.New, text.BOM)
	}
	return e
}

// record adds a stage to its section's result.
func (q *sequence) record(st *stage) {
	result := &q.results[st.section]
	if !q.numbering.original {
		result.Additions, result.Deletions = st.writer.additions, st.writer.deletions
	}
	if result.Adjusted == nil {
		result.Adjusted = st.adjusted
	} else {
		result.Adjusted = append(result.Adjusted, st.adjusted...)
	}
	for i := range st.tasks {
		if st.tasks[i].verdict == placed {
			result.Hunks, q.edited = result.Hunks+1, true
		}
	}
	if st.failed() {
		result.Problems = append(result.Problems, q.problemsOf(st)...)
	}
	*st = stage{}
}

func (q *sequence) problemsOf(st *stage) (problems problem.List) {
	r := refuser{placer: st.placer, stage: st.placer, secret: q.Secret}
	r.onDisk = &placer{source: q.original, policy: st.placer.policy, file: st.placer.file}
	if q.numbering.original {
		r.placer = r.onDisk
	}
	for i := range st.tasks {
		t := &st.tasks[i]
		if t.failed() {
			q.refused++
			r.brief, r.later = q.refused > maxExplained, st.tasks[i+1:]
			problems = append(problems, r.refuse(t, st.edit+i+1))
		}
		r.shifted = r.shifted || t.verdict != skipped && t.stated > 0 && !t.onLine
	}
	return problems
}

// countLines gives the first section the net counts of all the edits, which may undo one another.
func (q *sequence) countLines() {
	old := q.original.text
	head := strings.LastIndexByte(old[:q.untouched.head], '\n') + 1
	_, rest, _ := strings.Cut(old[max(head, len(old)-q.untouched.tail):], "\n")
	after := join(q.source.text, span{head, len(q.source.text) - len(rest)}, q.changes)
	d := diff.Lines(text.Bytes(old[head:len(old)-len(rest)]), text.Bytes(after))
	q.results[0].Additions, q.results[0].Deletions = d.Additions, d.Deletions
}
