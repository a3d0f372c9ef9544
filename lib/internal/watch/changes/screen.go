package changes

import (
	"cmp"
	"path"

	"ah/lib/internal/diff"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/tree/secret"
	"ah/lib/watch/result"
)

// Screen decides what a reader may see of a set's content. It is safe for concurrent use.
type Screen struct {
	now *secret.Screen
	// others have the attributes of each side of the set, if those changed. The disk may have either, or neither.
	others []*secret.Screen
}

// Screen makes the set's screen. Keep it: it remembers what it has read.
func (s *Set) Screen() *Screen {
	screen := &Screen{now: secret.NewScreen(s.Root, s.Secrets)}
	screen.now.Git, screen.now.Listed = cmp.Or(s.Git, screen.now.Git), s.Listed
	var sides [2]map[string]string
	for _, c := range s.Changes {
		if path.Base(c.Path) != gitrepo.AttributesFile {
			continue
		}
		for i, v := range []*Version{c.Old, c.New} {
			if sides[i] == nil {
				sides[i] = map[string]string{}
				screen.others = append(screen.others, secret.NewScreen(s.Root, nil))
				screen.others[i].Git.AttributeFiles = sides[i]
			}
			if v != nil {
				content, _ := s.Content.Read(v, nil)
				sides[i][c.Path] = string(content)
			}
		}
	}
	return screen
}

// ForgetDisk makes later screens read the tree afresh, for when it has changed since the comparison.
func (s *Set) ForgetDisk() { s.Git, s.Listed = nil, nil }

// Withheld says why neither side of a change may be quoted, if that is so.
func (s *Screen) Withheld(c *Change) (why result.Omission) {
	verdict := s.judge(c.Path)
	if c.OldPath != "" {
		verdict = max(verdict, s.judge(c.OldPath))
	}
	// Without its content, a file cannot even be counted.
	switch {
	case verdict == secret.Secret || c.Withholds(result.OmitSecret):
		return result.OmitSecret
	case c.Withholds(result.OmitTooLarge):
		return result.OmitTooLarge
	case c.Withholds(result.OmitIgnored):
		return result.OmitIgnored
	case verdict == secret.NoDiff:
		return result.OmitNoDiff
	}
	return ""
}

func (s *Screen) judge(file string) secret.Verdict {
	verdict := s.now.Judge(file)
	for _, other := range s.others {
		verdict = max(verdict, other.Judge(file))
	}
	return verdict
}

// Withholds reports whether the snapshots give that reason for either side.
func (c *Change) Withholds(why result.Omission) bool {
	is := func(v *Version) bool { return v != nil && v.Withheld == why }
	return is(c.Old) || is(c.New)
}

// Generated gives a file's linguist-generated attribute, and whether it has one.
func (s *Screen) Generated(c *Change) (generated, stated bool) {
	value, stated := s.now.Git.Attributes(c.Path)["linguist-generated"]
	return stated && value != gitrepo.Unset, stated
}

// Redact masks the secrets in a change's content. Every byte keeps its offset, so a
// diff of the originals fits the results.
func (s *Screen) Redact(c *Change, before, after []byte) (redactedBefore, redactedAfter []byte) {
	return s.now.Redact(c.Path, before, after)
}

// RedactHunks is Redact for a caller that quotes only a diff's hunks, with some lines of context.
func (s *Screen) RedactHunks(c *Change, d *diff.Diff, context int) (redactedBefore, redactedAfter []byte) {
	return s.now.RedactHunks(c.Path, d, context)
}

// Hides reports whether a patch of the change would show what may not be quoted.
func (s *Screen) Hides(c *Change, d *diff.Diff) bool {
	return s.Withheld(c) != "" || s.now.ShowsSecret(c.Path, d)
}

// SHA256 reports whether the root's repository names blobs by that hash.
func (s *Screen) SHA256() bool { return s.now.Git.SHA256() }
