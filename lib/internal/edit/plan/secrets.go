package plan

import (
	"strings"

	"ah/lib/internal/edit/place"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/secret"
	"ah/lib/internal/tree/workspace"
	"ah/lib/problem"
)

// copyFinder recognises a copy of a secret under an ordinary name. It is asked only when text is about to be
// shown.
type copyFinder struct {
	cursor *workspace.Cursor
	copies *secret.Copies
	git    *gitrepo.Tree
	judged map[*pathState]bool
}

// newCopyFinder makes a finder, whose cursor the caller closes.
func newCopyFinder(root *workspace.Root) *copyFinder {
	return &copyFinder{root.Cursor(), secret.CopiesIn(root.Path()), gitrepo.NewTree(root.Path()), map[*pathState]bool{}}
}

// isSecret reports a version that is, or comes of, a secret file on disk.
func (c *copyFinder) isSecret(v *version) bool {
	if !v.comesFromDisk() {
		return false
	}
	if v.secret {
		return true
	}
	origin := v.lineage.origin
	if _, judged := c.judged[origin]; !judged {
		// A tracked file does not become a secret by being copied to one.
		c.judged[origin] = origin.disk.IsRegular() && c.isCopy(origin) && !c.git.Tracks(origin.path)
	}
	return c.judged[origin]
}

func (c *copyFinder) isCopy(s *pathState) bool {
	if len(c.copies.OfSize(s.path, s.disk.Size)) == 0 {
		return false
	}
	// A dry run has let go of the content.
	file, err := c.cursor.Read(s.path)
	return err != nil || c.copies.Holds(s.path, file.Content)
}

// SecretsInDisguise gives the paths of ordinary names whose content the patch reached by a secret's name, as through a symlink.
func (p *Plan) SecretsInDisguise() (paths []string) {
	for _, s := range p.paths {
		isSecret := s.original.hasSecretName() || s.current.hasSecretName()
		if isSecret && !secret.NamedIn(p.root.Path(), s.path) {
			paths = append(paths, s.path)
		}
	}
	return paths
}

// concealSecrets takes out of the problems what they quote from secrets and their copies,
// and whatever else a report would withhold.
func (pl *planner) concealSecrets() {
	finder := newCopyFinder(pl.root)
	defer finder.cursor.Close()
	quotes := quoteFinder{secret.NewScreen(pl.root.Path(), nil), finder.cursor, map[string]func(string) bool{}}
	for i := range pl.jobs {
		s := &pl.jobs[i]
		for _, fault := range s.problems {
			isOfSecret := fault.QuotedBytes() > 0 && finder.isSecret(s.from)
			if !isOfSecret && !quotes.showsSecret(s.from, fault) {
				continue
			}
			if fault.Code == problem.Conflict && len(fault.Found) > 0 {
				fault.Hint = place.SecretHint
			}
			fault.Unquote()
		}
	}
}

// quoteFinder screens each file once, however many problems quote it.
type quoteFinder struct {
	screen *secret.Screen
	cursor *workspace.Cursor
	tests  map[string]func(quoted string) bool // by path
}

// showsSecret reports whether a problem shows a key, a token, or any line of a
// file that git encrypts or that often holds secrets.
func (q quoteFinder) showsSecret(from *version, fault *problem.Problem) bool {
	if len(fault.Found)+len(fault.Choices) == 0 || !from.comesFromDisk() {
		return false
	}
	path := from.lineage.origin.path
	if q.screen.Judge(path) == secret.Secret {
		return true
	}
	if q.tests[path] == nil {
		// A line of a key is known only in its place, and a dry run has let go of the content.
		file, _ := q.cursor.Read(path)
		q.tests[path] = q.screen.QuoteTest(path, file.Content)
	}
	quoted := strings.Join(fault.Found, "\n")
	for _, choice := range fault.Choices {
		quoted += "\n" + choice.Text
	}
	return q.tests[path](quoted)
}

func (v *version) comesFromDisk() bool { return v != nil && v.lineage.origin != nil }

func (v *version) hasSecretName() bool { return v != nil && v.secret }
