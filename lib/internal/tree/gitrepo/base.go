package gitrepo

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Base is the rules that reach a root, or the top of a nested repository, from
// elsewhere than the ignore files in and below it. It is plain data, so that a
// snapshot can keep it.
type Base struct {
	InRepo bool
	Fold   bool    // core.ignoreCase
	Layers []Layer // weakest first
}

// Layer is one ignore file.
type Layer struct {
	Above string // the way down from the folder that it rules: "" or "a/b/"
	Text  string
}

// Equal reports whether the two would judge every path alike.
func (b *Base) Equal(other *Base) bool {
	return b.SameKind(other) && (b == nil || slices.Equal(b.Layers, other.Layers))
}

// SameKind reports whether the two differ in nothing but their layers.
func (b *Base) SameKind(other *Base) bool {
	if b == nil || other == nil {
		return b == other
	}
	return b.InRepo == other.InRepo && b.Fold == other.Fold
}

// BaseOf reads the rules that reach dir, which lies in repo, or in none if that
// is nil. A dir that the repository ignores counts as outside it: otherwise
// nothing in it could ever be seen to change.
func BaseOf(repo *Repo, dir string) *Base {
	if repo == nil {
		return plainBase(readSettings(nil), dir)
	}
	base, way := &Base{InRepo: true, Fold: repo.settings.ignoreCase}, repo.Prefix(dir)
	base.add(way, repo.settings.globalRules(repo.Top))
	exclude, _ := readFile(filepath.Join(repo.commonDir, "info", "exclude"))
	base.add(way, exclude)
	rules := Start(&Base{Fold: base.Fold}, "")
	for _, layer := range base.Layers {
		rules = rules.With("", layer.Text)
	}
	for start := 0; start < len(way); {
		own := ReadIgnoreFile(unix.AT_FDCWD, filepath.Join(repo.Top, way[:start], IgnoreFile))
		base.add(way[start:], own)
		end := start + strings.IndexByte(way[start:], '/')
		if rules = rules.With(way[:start], own); rules.Ignores(way[:end], true) {
			return plainBase(repo.settings, dir)
		}
		start = end + 1
	}
	return base
}

func plainBase(s settings, dir string) *Base {
	base := &Base{Layers: []Layer{{Text: dependencies}}}
	base.add("", s.globalRules(dir))
	return base
}

func (b *Base) add(above, text string) {
	if text != "" {
		b.Layers = append(b.Layers, Layer{Above: above, Text: text})
	}
}

func (s *settings) globalRules(top string) string {
	if s.excludesFile == "" {
		return ""
	}
	content, _ := readFile(resolve(top, s.excludesFile))
	return content
}
