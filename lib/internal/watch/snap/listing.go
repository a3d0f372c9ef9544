package snap

import (
	"cmp"
	"strings"
	"sync"

	"ah/lib/internal/text"
	"ah/lib/internal/tree/gitrepo"
	"ah/lib/internal/watch/store"
	"ah/lib/internal/watch/store/codec"
)

// A listing is a tree of nodes in the store, one for each folder. A node holds
// the folder's facts and entries, and a link to each subfolder's node. So only
// the folders that matter are read, and snapshots share all the others.
// A record's own listing is this mark and the link to the root's node.
const listingMark = "ah listing 2\n"

// loader reads the nodes of one listing.
type loader struct {
	store *store.Store

	mutex sync.Mutex
	err   error
}

func (l *loader) open(listing string) (*folder, error) {
	link, current := strings.CutPrefix(listing, listingMark)
	r, top := codec.NewReader(link), &folder{}
	if current {
		l.readLink(&r, top)
	} else {
		top = readFirstFormat(&r)
	}
	if !r.Finished() {
		return nil, store.ErrDamaged
	}
	return top, nil
}

// failure is why a node could not be read, if one could not. A nil loader has none.
func (l *loader) failure() error {
	if l == nil {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.err
}

// load reads the folder's node, if that is still to do. A folder that cannot be
// read is empty and has trouble, and its loader keeps the cause. f may be nil.
func (f *folder) load() *folder {
	if f == nil || f.loader == nil {
		return f
	}
	l := f.loader
	f.loader = nil
	if err := l.readNode(f); err != nil {
		*f = folder{name: f.name, trouble: unreadable(err)}
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.err = cmp.Or(l.err, err)
	}
	return f
}

// read gives the content of the objects, end to end.
func (l *loader) read(objects ...store.Object) (string, error) {
	size := int64(0)
	for _, o := range objects {
		if size += min(o.Size, store.MaxObjectSize); size > store.MaxObjectSize {
			return "", store.ErrDamaged
		}
	}
	content := make([]byte, 0, size)
	for _, o := range objects {
		part, err := l.store.Read(o, content[len(content):])
		if err != nil {
			return "", err
		}
		content = content[:len(content)+len(part)]
	}
	return text.View(content), nil
}

func (f *folder) appendNode(out []byte) []byte {
	out = codec.AppendUint(f.appendFacts(out), f.facts.indexSum)
	out = codec.AppendList(out, f.children, appendLink)
	if out = codec.AppendList(out, f.chunks, store.AppendObject); len(f.chunks) == 0 {
		out = append(out, f.entries...)
	}
	return out
}

func (l *loader) readNode(f *folder) error {
	node, err := l.read(f.node)
	if err != nil {
		return err
	}
	r := codec.NewReader(node)
	f.readFacts(&r)
	f.facts.indexSum = r.Uint()
	children := make([]folder, r.Count())
	f.children = make([]*folder, len(children))
	for i := range children {
		f.children[i] = &children[i]
		l.readLink(&r, &children[i])
	}
	f.chunks = codec.ReadList(&r, store.ReadObject)
	if f.entries = r.Take(uint64(r.Left())); r.Failed() {
		return store.ErrDamaged
	}
	if len(f.chunks) > 0 {
		f.entries, err = l.read(f.chunks...)
	}
	return err
}

func appendLink(out []byte, f *folder) []byte {
	out = store.AppendObject(codec.AppendString(out, f.name), f.node)
	for _, n := range [...]int64{f.tally.files, f.tally.bytes, f.tally.troubles, f.tally.indexed} {
		out = codec.AppendUint(out, uint64(n))
	}
	return codec.AppendList(out, f.tally.secrets, store.AppendDigest)
}

func (l *loader) readLink(r *codec.Reader, f *folder) {
	f.name, f.node, f.loader = r.Text(), store.ReadObject(r), l
	f.tally = tally{r.Size(), r.Size(), r.Size(), r.Size(), codec.ReadList(r, store.ReadDigest)}
}

func (f *folder) appendFacts(out []byte) []byte {
	out = f.facts.stamp.append(codec.AppendUint(f.trouble.append(out), uint64(f.facts.mode)))
	out = codec.AppendBool(codec.AppendBool(out, f.facts.ignored), f.facts.awaits)
	hasRules := f.facts.rules != "" || f.facts.rulesStamp != stamp{}
	if out = codec.AppendBool(out, hasRules); hasRules {
		out = f.facts.rulesStamp.append(codec.AppendString(out, f.facts.rules))
	}
	if out = codec.AppendBool(out, f.base != nil); f.base != nil {
		out = codec.AppendBool(codec.AppendBool(f.facts.indexStamp.append(out), f.base.InRepo), f.base.Fold)
		out = codec.AppendList(out, f.base.Layers, func(out []byte, layer gitrepo.Layer) []byte {
			return codec.AppendString(codec.AppendString(out, layer.Above), layer.Text)
		})
	}
	return out
}

func (f *folder) readFacts(r *codec.Reader) {
	f.trouble = readTrouble(r)
	f.facts = facts{mode: uint32(r.Uint()), stamp: readStamp(r), ignored: r.Bool(), awaits: r.Bool()}
	if r.Bool() {
		f.facts.rules, f.facts.rulesStamp = r.Text(), readStamp(r)
	}
	if r.Bool() {
		f.facts.indexStamp = readStamp(r)
		f.base = &gitrepo.Base{InRepo: r.Bool(), Fold: r.Bool()}
		for range r.Count() {
			f.base.Layers = append(f.base.Layers, gitrepo.Layer{Above: r.Text(), Text: r.Text()})
		}
	}
}

// readFirstFormat reads a listing of version 1: all folders in one piece, parents first.
func readFirstFormat(r *codec.Reader) *folder {
	f := &folder{name: r.Text()}
	f.readFacts(r)
	_, _, _ = r.Uint(), r.Uint(), r.Uint() // its form of the tally
	children := r.Count()
	for f.entries = r.Text(); children > 0 && !r.Failed(); children-- {
		f.children = append(f.children, readFirstFormat(r))
	}
	f.count()
	return f
}
