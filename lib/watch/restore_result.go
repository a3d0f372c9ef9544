package watch

import (
	"cmp"
	"context"
	"strings"

	"ah/lib/internal/diff"
	"ah/lib/internal/parallel"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/report"
	"ah/lib/patch"
	"ah/lib/watch/result"
)

// describe fills in what the restore is about to do.
func (r *restorer) describe(ctx context.Context, outcome *changes.Set) error {
	r.doc.Files = changedFiles(outcome)
	r.doc.FileCount = len(r.doc.Files)
	for _, f := range outcome.Folders {
		changed := result.ChangedPath{Path: cmp.Or(f.Path, "."), Operation: patch.Modify}
		if f.Old == 0 {
			changed.Operation = patch.Create
		} else if f.New == 0 {
			changed.Operation = patch.Delete
		}
		r.doc.Folders = append(r.doc.Folders, changed)
	}
	if !r.Diff {
		return nil
	}
	withholdIgnored(outcome)
	shown := *outcome
	shown.Changes = nil
	for i, hidden := range hiddenChanges(outcome) {
		if c := outcome.Changes[i]; hidden {
			r.doc.Withheld = append(r.doc.Withheld, c.Path)
		} else {
			shown.Changes = append(shown.Changes, c)
		}
	}
	var out strings.Builder
	err := report.Patch(ctx, &out, &shown)
	r.doc.Patch = out.String()
	return err
}

// hiddenChanges says of each change whether its diff cannot be shown.
func hiddenChanges(set *changes.Set) []bool {
	screen, hidden := set.Screen(), make([]bool, len(set.Changes))
	readers := make([]changes.Reader, parallel.Workers(len(hidden)))
	parallel.Each(len(hidden), func(worker, i int) {
		c := &set.Changes[i]
		before, after, err := readers[worker].Read(set.Content, c.Old, c.New)
		hidden[i] = err != nil || screen.Hides(c, new(diff.Lines(before, after)))
	})
	return hidden
}
