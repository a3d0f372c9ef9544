// Package near suggests the file that a missing path may have meant.
//
// Invariant: it names only files that the patch would be allowed to edit.
// Limit: in a large tree it sees the shallowest entries, and the path's own folder.
package near

import (
	"path"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"ah/lib/internal/edit/guard"
	"ah/lib/internal/tree/workspace"
	"ah/lib/problem"
)

// Bounds on the search for near paths.
const (
	maxSearches      = 8
	maxEntriesListed = 20_000
	maxComparedBytes = 200
	minNameRatio     = 0.75
)

// Finder serves the problems of one patch.
type Finder struct {
	Cursor *workspace.Cursor
	Guard  *guard.Guard

	files    []string // from the root down, as far as the bound allows
	listed   bool
	searches int
}

// Suggest adds a suggestion to a not_found problem, if a file is near enough.
func (n *Finder) Suggest(fault *problem.Problem) {
	n.searches++
	if n.searches > maxSearches || len(fault.Path) > maxComparedBytes {
		return
	}
	// The path's own folder may lie beyond the bound.
	var beside []string
	if folder, _ := workspace.Split(fault.Path); folder != "" {
		beside = n.list(folder, false)
	}
	if near := nearest(strings.ReplaceAll(fault.Path, `\`, "/"), slices.Concat(beside, n.all())); near != "" && near != fault.Path {
		fault.Suggestion, fault.Hint = near, "did you mean "+near+"? If so, send the patch with that path"
	}
}

// Namesakes gives the first few files whose paths end in a path.
func (n *Finder) Namesakes(end string) (files []string) {
	n.searches++
	if n.searches > maxSearches {
		return nil
	}
	for _, file := range n.all() {
		if len(files) < maxSearches && strings.HasSuffix(file, "/"+end) {
			files = append(files, file)
		}
	}
	return files
}

func (n *Finder) all() []string {
	if !n.listed {
		n.files, n.listed = n.list("", true), true
	}
	return n.files
}

// list gives the files that the patch would be allowed to name, shallowest first.
func (n *Finder) list(start string, descend bool) (files []string) {
	nameable := func(entry string, isFolder bool) bool {
		return len(entry) <= maxComparedBytes && n.Guard.Visible(entry, isFolder)
	}
	enter := func(folder string) bool {
		return descend && path.Base(folder) != "node_modules" && nameable(folder, true)
	}
	for entry, child := range n.Cursor.Walk(start, maxEntriesListed, enter) {
		if child.Type().IsRegular() && nameable(entry, false) {
			files = append(files, entry)
		}
	}
	return files
}

// nearest wants a similar name, and weighs that together with the whole path.
func nearest(wanted string, candidates []string) (best string) {
	letters := func(s string) []string { return strings.Split(strings.ToLower(s), "") }
	names := difflib.NewMatcherWithJunk(nil, letters(path.Base(wanted)), false, nil)
	paths := difflib.NewMatcherWithJunk(nil, letters(wanted), false, nil)
	bestScore := 0.0
	for _, candidate := range candidates {
		names.SetSeq1(letters(path.Base(candidate)))
		if names.RealQuickRatio() < minNameRatio || names.QuickRatio() < max(minNameRatio, bestScore-1) {
			continue
		}
		nameRatio := names.Ratio()
		paths.SetSeq1(letters(candidate))
		if nameRatio < minNameRatio || nameRatio+paths.QuickRatio() < bestScore {
			continue
		}
		if score := nameRatio + paths.Ratio(); score > bestScore || score == bestScore && candidate < best {
			best, bestScore = candidate, score
		}
	}
	return best
}
