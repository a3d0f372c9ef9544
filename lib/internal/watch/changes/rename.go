package changes

import (
	"context"
	"path"
	"slices"
)

// Paired gives the changes with each deleted file joined to the created one that it became: one
// with the same content, else one that moved with others, else one that shares at least half of it.
// Once ctx ends, or where content cannot be read, edited files stay unpaired.
func (s *Set) Paired(ctx context.Context) []Change {
	p := pairing{content: s.Content}
	for i := range s.Changes {
		if s.Changes[i].New == nil {
			p.deleted = append(p.deleted, i)
		} else if s.Changes[i].Old == nil {
			p.created = append(p.created, i)
		}
	}
	if len(p.deleted) == 0 || len(p.created) == 0 {
		return s.Changes
	}
	p.changes = slices.Clone(s.Changes)
	p.pairEqual(path.Base)
	p.pairEqual(func(string) string { return "" })
	p.pairMoved()
	p.pairEdited(ctx)
	p.pairEmpty()
	return slices.DeleteFunc(p.changes, func(c Change) bool { return c.Old == nil && c.New == nil })
}

type pairing struct {
	content          Content
	changes          []Change
	deleted, created []int // indexes into changes
}

// join moves a deleted file's version to a created one, unless either is taken.
func (p *pairing) join(deleted, created int) {
	from, to := &p.changes[deleted], &p.changes[created]
	if from.Old != nil && to.Old == nil {
		to.OldPath, to.Old, from.Old = from.Path, from.Old, nil
	}
}

// pairEqual pairs files that have the same content, and the same label.
func (p *pairing) pairEqual(label func(path string) string) {
	type key struct {
		digest Digest
		link   bool
		label  string
	}
	waiting := map[key][]int{}
	for _, i := range p.deleted {
		if c := &p.changes[i]; c.Old != nil && c.Old.Size > 0 {
			k := key{c.Old.Digest, c.Old.isLink(), label(c.Path)}
			waiting[k] = append(waiting[k], i)
		}
	}
	for _, i := range p.created {
		c := &p.changes[i]
		k := key{c.New.Digest, c.New.isLink(), label(c.Path)}
		if sources := waiting[k]; c.Old == nil && len(sources) > 0 {
			p.join(sources[0], i)
			waiting[k] = sources[1:]
		}
	}
}

// pairEmpty pairs an empty file only where it kept its name and went with
// another file of its folder: all empty files are equal, which shows nothing.
func (p *pairing) pairEmpty() {
	empty, cameFrom := map[string]int{}, map[string]string{}
	for _, i := range p.deleted {
		if c := &p.changes[i]; c.Old != nil && c.Old.Size == 0 {
			empty[c.Path] = i
		}
	}
	for _, i := range p.created {
		if c := &p.changes[i]; c.OldPath != "" {
			cameFrom[path.Dir(c.Path)] = path.Dir(c.OldPath)
		}
	}
	for _, i := range p.created {
		c := &p.changes[i]
		if folder, moved := cameFrom[path.Dir(c.Path)]; moved && c.New.Size == 0 {
			if source, found := empty[path.Join(folder, path.Base(c.Path))]; found {
				p.join(source, i)
			}
		}
	}
}
