package watch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/text"
	"ah/lib/internal/watch/changes"
	"ah/lib/internal/watch/history"
	"ah/lib/problem"
)

func (r *restorer) note(lead string, names []string) {
	r.doc.Note = text.JoinNotes(r.doc.Note, text.NoteOn(lead, names))
}

// undone maps each step that stands undone, wholly or in part, to the restore that did it.
type undone map[int]int

// add takes in a step, after all the later ones. A restore that is itself undone undoes nothing.
func (u undone) add(step *history.Step) {
	if u[step.Number] != 0 {
		return
	}
	for _, number := range step.Undid {
		u[number] = step.Number
	}
}

// undoneBy takes steps that come oldest first.
func undoneBy(steps []*history.Step) undone {
	by := undone{}
	for _, step := range slices.Backward(steps) {
		by.add(step)
	}
	return by
}

// noteRedone names the steps before the chosen ones that come back, because their undo is undone.
func (r *restorer) noteRedone(chosen []*history.Step) {
	var redone []string
	for _, number := range slices.Sorted(maps.Keys(undoneBy(chosen))) {
		if number < chosen[0].Number {
			redone = append(redone, "step "+strconv.Itoa(number))
		}
	}
	r.note("this brings back what was undone of ", redone)
}

// noteConcurrent names the steps whose work goes too: a run holds all that changed while it ran, whoever changed it.
func (r *restorer) noteConcurrent(run *history.Step) {
	changed := map[string]bool{}
	for _, c := range run.Set.Changes {
		changed[c.Path] = true
	}
	var numbers []string
	for _, other := range r.history.During(run) {
		if slices.ContainsFunc(other.Set.Changes, func(c changes.Change) bool { return changed[c.Path] }) {
			numbers = append(numbers, strconv.Itoa(other.Number))
		}
	}
	r.note("this also undoes what was changed at the same time by step ", numbers)
}

// noteSplitRenames warns of a file that goes from its new name, and is not wanted back under its old one.
func (r *restorer) noteSplitRenames(ctx context.Context, step *history.Step, wanted *guard.Policy) {
	var origins []string
	for _, c := range step.Set.Paired(ctx) {
		if c.OldPath != "" && wanted.Judge(c.Path) == nil && wanted.Judge(c.OldPath) != nil {
			origins = append(origins, c.OldPath)
		}
	}
	r.note("to get a renamed file back, choose its old name too: ", origins)
}

// explainClash adds to a conflict that the step was undone before, which is then the likely cause.
func (r *restorer) explainClash(err error) error {
	faults := problem.Of(err)
	if faults[0].Code != problem.Conflict || r.Onward {
		return err
	}
	if by := undoneBy(r.laterSteps())[r.Through]; by != 0 {
		for _, fault := range faults {
			fault.Message = fmt.Sprintf("step %d was already undone by step %d, and %s", r.Through, by, fault.Message)
		}
	}
	return faults
}
