// Package report turns a set of changes into what a model or a person reads.
//
// Invariant: the totals cover every change, however little is listed, and no
// withheld content is shown. Limit: a report's fixed fields take about 300
// bytes, which no byte budget can cut.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ah/lib/internal/parallel"
	"ah/lib/internal/text"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/report/fold"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// Budget bounds a report.
type Budget struct {
	SmallChange   int       // changed lines up to which a file's diff is shown whole
	MaxDiffLines  int       // lines shown for one file
	MaxTotalLines int       // lines shown for all
	MaxBytes      text.Size // the compact JSON and its newline
	MaxListed     int       // files listed one by one; 0 is any number
	All           bool      // no bounds: every file, with its whole diff
}

// DefaultBudget suits a report that a model reads after every command.
func DefaultBudget() Budget {
	return Budget{SmallChange: 10, MaxDiffLines: 60, MaxTotalLines: 200, MaxBytes: 8192}
}

// eagerFiles is how many changes are described as they are counted. Of more,
// few will be listed, and it is cheaper to read those again.
const eagerFiles = 128

type builder struct {
	budget  Budget
	set     *changes.Set
	screen  *changes.Screen
	workers []worker
	files   int
	terse   bool // diffs are listed without their context
	// splitUntil leaves the last of the time for counting lines, which matters more.
	splitUntil time.Time
}

// worker is the memory that one goroutine reuses from file to file.
type worker struct {
	changes.Reader
	fold.Splitter
}

// Build makes the report, with renames paired; set is left as it is. If ctx
// ends first, the remaining files' lines go uncounted and the report says so.
func Build(ctx context.Context, set *changes.Set, budget Budget) (*result.Changes, error) {
	list := set.Paired(ctx)
	b := builder{budget: budget, set: set, screen: set.Screen(), workers: make([]worker, parallel.Workers(len(list))), files: len(list)}
	if deadline, limited := ctx.Deadline(); limited {
		b.splitUntil = deadline.Add(-time.Until(deadline) / 3)
	}
	entries, storage := make([]*entry, len(list)), make([]entry, len(list))
	parallel.Each(len(list), func(worker, i int) {
		entries[i] = &storage[i]
		b.fill(entries[i], &list[i])
		if entries[i].err = ctx.Err(); entries[i].err == nil {
			b.count(&b.workers[worker], entries[i])
		}
	})
	doc := &result.Changes{
		Scope: set.Scope, Note: set.Note, Before: set.Before, After: set.After, Step: set.Step, Head: set.Head,
		TotalFiles: len(entries), Skipped: slices.Clone(set.Skipped),
	}
	if set.Scope == result.FocusScope {
		doc.Watched = new(set.Watched)
	}
	if err := sumUp(doc, entries); err != nil {
		return nil, err
	}
	if budget.All {
		doc.Changes = smallestFirst(entries)
	} else {
		b.fit(doc, entries)
	}
	return doc, nil
}

// sumUp adds the totals, and what could not be counted.
func sumUp(doc *result.Changes, entries []*entry) error {
	late := 0
	for _, e := range entries {
		doc.Additions += e.Additions
		doc.Deletions += e.Deletions
		switch {
		case e.err == nil:
			continue
		case errors.Is(e.err, context.DeadlineExceeded) || errors.Is(e.err, context.Canceled):
			late++
		case problem.Of(e.err)[0].Code == problem.SnapshotMissing:
			return e.err
		default:
			doc.Skipped = append(doc.Skipped, result.Skipped{
				Path: e.Path, Reason: result.SkipUnreadable, Detail: "it changed, but " + problem.Of(e.err)[0].Message,
			})
		}
		e.Omitted = result.OmitUnread
	}
	if late > 0 {
		detail := fmt.Sprintf("the lines of %s were not counted", text.Count(late, "changed file"))
		doc.Skipped = slices.Insert(doc.Skipped, 0, result.Skipped{Path: ".", Reason: result.SkipDeadline, Detail: detail})
	}
	doc.Complete = len(doc.Skipped) == 0
	return nil
}

func smallestFirst(entries []*entry) []result.Change {
	slices.SortFunc(entries, func(x, y *entry) int {
		return cmp.Or(x.Additions+x.Deletions-y.Additions-y.Deletions, cmp.Compare(x.Path, y.Path))
	})
	listing := make([]result.Change, len(entries))
	for i, e := range entries {
		listing[i] = e.Change
	}
	return listing
}
