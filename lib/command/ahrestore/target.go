package ahrestore

import (
	"os"
	"strings"

	"ah/lib/command/recording"
	"ah/lib/command/watching"
	"ah/lib/internal/cli"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/wire"
	"ah/lib/patch"
	"ah/lib/problem"
	"ah/lib/watch/result"
)

// readTarget sets what is to be undone. It reports false for a document whose command changed nothing.
func (o *options) readTarget(call *cli.Call) (changedAny bool, err error) {
	if call.Given("to") {
		return true, o.readSnapshot(call)
	}
	if len(call.Args) > 0 && o.parseSteps(call.Args[0]) {
		return true, nil
	}
	data, err := readDocument(call)
	if err != nil {
		return false, err
	}
	return o.readStepOf(call, data)
}

func (o *options) readSnapshot(call *cli.Call) error {
	if len(call.Args) > 0 {
		return call.Usagef("--to takes no step; to name files, use --path")
	}
	const maxStepDigits = 9 // a snapshot's id is longer, and may be all digits
	if _, isStep := recording.ParseStep(o.To); isStep && len(o.To) <= maxStepDigits {
		return problem.Newf(problem.Usage, "ah-restore "+o.To+".. goes back to before that step", "--to takes a snapshot, not a step")
	}
	ids, err := new(watching.Operands).SnapshotIDs(call, o.To)
	if err == nil {
		o.To = ids[0]
	}
	return err
}

// parseSteps reads 7, last, 3.. or 3..5.
func (o *options) parseSteps(arg string) (ok bool) {
	first, end, onward := strings.Cut(arg, "..")
	o.Onward = onward
	if o.Step, ok = recording.ParseStep(first); ok && end != "" {
		o.Through, ok = recording.ParseStep(end)
	}
	return ok
}

func readDocument(call *cli.Call) ([]byte, error) {
	if len(call.Args) == 0 || call.Args[0] == "-" {
		return call.Input(watching.MaxDocument)
	}
	arg := call.Args[0]
	if strings.HasPrefix(strings.TrimSpace(arg), "{") {
		return []byte(arg), nil
	}
	if _, err := os.Stat(arg); err != nil {
		return nil, problem.Newf(problem.Usage, "give a number from ah-log, last, 3.. for step 3 and all after it, or --to for a snapshot",
			"%.80q is neither a step nor a file", arg)
	}
	return call.Input(watching.MaxDocument)
}

// stepDocument is what ah-exec, ah-apply and ah-restore say of their step.
type stepDocument struct {
	patch.Recorded
	DryRun    bool             `json:"dry_run"`
	FileCount int              `json:"file_count"`
	Rollback  *result.Rollback `json:"rollback"`
	Changes   *result.Changes  `json:"_changes"`
	problem.Failure
}

func (o *options) readStepOf(call *cli.Call, data []byte) (changedAny bool, err error) {
	schema := wire.SchemaOf(data)
	switch schema {
	case result.ExecSchema, patch.ResultSchema, result.RestoreSchema:
	case result.SnapshotSchema:
		return false, call.Usagef("the input is a snapshot: give it to --to, which also overwrites all edits made since")
	default:
		err := wire.ReadDocument(data, &result.Exec{})
		if fault, ok := err.(*problem.Problem); ok && fault.Code == problem.Parse { //nolint:errorlint // A relayed failure is passed on as it is.
			fault.Hint = "give a step, or the JSON that ah-exec, ah-apply or ah-restore printed; to name files, use --path"
		}
		return false, err
	}
	var doc stepDocument
	if err := wire.ReadKnown(data, &doc); err != nil {
		return false, err
	}
	switch {
	case doc.Step > 0 && doc.Root != "":
		return true, o.adopt(call, doc.Recorded)
	case doc.Rollback != nil && doc.Rollback.Restored:
		return false, nil
	case len(doc.Problems) > 0:
		return false, &doc.Failure
	case doc.changedNothing(schema):
		return false, nil
	}
	return false, problem.Newf(problem.NotFound, "ah-log lists the steps; a run can still be taken back with --to, which overwrites later edits",
		"the document names no step: its change was not recorded")
}

func (d *stepDocument) changedNothing(schema string) bool {
	if schema == result.ExecSchema {
		return d.Changes != nil && d.Changes.Complete && d.Changes.TotalFiles == 0
	}
	return d.DryRun || d.FileCount == 0
}

// adopt takes the step and the root from a document.
func (o *options) adopt(call *cli.Call, step patch.Recorded) error {
	if o.Root != "" && !fsys.Same(o.Root, step.Root) {
		return call.Usagef("the document is of %s, not of %s: leave --root out", step.Root, o.Root)
	}
	o.Root, o.Step, o.StepID, o.Onward, o.Through = step.Root, step.Step, step.StepID, false, 0
	return nil
}
