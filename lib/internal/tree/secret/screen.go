package secret

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"ah/lib/internal/diff"
	"ah/lib/internal/gitdiff"
	"ah/lib/internal/text"
	"ah/lib/internal/tree/fsys"
	"ah/lib/internal/tree/gitrepo"
)

// maxListed bounds the search of one folder for secret files.
const maxListed = 20_000

// Screen decides what may be quoted from the files below a root. It reads only the
// folders of the files that it is asked about, and is safe for concurrent use.
type Screen struct {
	Git *gitrepo.Tree
	// Listed, if set before the first question, spares reading those folders. A key is "" or "a/b/".
	Listed Listings

	root    string
	known   Fingerprints
	mutex   sync.Mutex
	folders map[string]func() Fingerprints // the known ones, and those of each folder and the ones above
}

// Listings yields, for each of some folders, the names in it that are not folders.
type Listings map[string]iter.Seq[string]

// NewScreen takes an absolute path, and the fingerprints of secrets that it might not find itself.
func NewScreen(root string, known Fingerprints) *Screen {
	return &Screen{Git: gitrepo.NewTree(root), root: root, known: known, folders: map[string]func() Fingerprints{}}
}

// Verdict says why nothing of a file may be quoted. The graver is the greater.
type Verdict uint8

// The verdicts.
const (
	Quotable Verdict = iota
	NoDiff           // git is told not to show its changes
	Secret           // by its name, or since git encrypts it
)

// Judge goes by a file's name and its git attributes.
func (s *Screen) Judge(file string) Verdict {
	if SensitiveIn(s.root, file) {
		return Secret
	}
	switch attributes := s.Git.Attributes(file); {
	case Encrypted(attributes):
		return Secret
	case attributes["diff"] == gitrepo.Unset:
		return NoDiff
	}
	return Quotable
}

// Encrypted reports a file that git encrypts. It knows the filter by its name.
func Encrypted(attributes gitrepo.Attributes) bool {
	filter := strings.ToLower(attributes["filter"])
	if filter == "" {
		return false
	}
	words := []string{"crypt", "cipher", "secret", "sops", "vault", "strongbox", "gpg", "pgp", "openssl"}
	return filter == "age" || strings.HasSuffix(filter, "-age") || strings.HasSuffix(filter, "enc") ||
		slices.ContainsFunc(words, func(word string) bool { return strings.Contains(filter, word) })
}

// Redact masks private keys, tokens and what comes from secret files, in a file's content
// before and after a change. Every byte keeps its offset, so a diff of the originals fits the
// results. Content that holds no secret comes back itself.
func (s *Screen) Redact(file string, before, after []byte) (redactedBefore, redactedAfter []byte) {
	redact := s.redactor(file, before)
	redactedBefore = redact(before, span{0, len(before)})
	unknown := span{0, len(after)}
	if bytes.Equal(redactedBefore, before) {
		head, tail := diff.CommonLines(before, after)
		unknown = span{head, len(after) - tail}
	}
	return redactedBefore, redact(after, unknown)
}

// RedactHunks is Redact for a caller that quotes only a diff's hunks, with some lines of context.
// A small change of a large file then costs only its own length.
func (s *Screen) RedactHunks(file string, d *diff.Diff, context int) (redactedBefore, redactedAfter []byte) {
	olds, news := hunkSpans(d, context)
	redact := s.redactor(file, d.Old)
	return redact(d.Old, olds...), redact(d.New, news...)
}

func hunkSpans(d *diff.Diff, context int) (olds, news []span) {
	for hunk := range d.Hunks(context) {
		olds, news = append(olds, span{hunk.Old.Start, hunk.Old.End}), append(news, span{hunk.New.Start, hunk.New.End})
	}
	return olds, news
}

// redactor gives the way to mask a version of a file. Only the given lines are sure to be masked in full.
func (s *Screen) redactor(file string, before []byte) func(content []byte, lines ...span) []byte {
	// What a tracked file already held went from it to the secret file, as from .env.example to .env.
	tracked, held := sync.OnceValue(func() bool { return len(before) > 0 && s.Git.Tracks(file) }), map[string]bool{}
	isOwn := func(setting []byte) bool {
		if _, searched := held[string(setting)]; !searched {
			held[string(setting)] = tracked() && bytes.Contains(before, setting)
		}
		return held[string(setting)]
	}
	folder, _ := path.Split(file)
	known := s.fingerprintsIn(folder).lookup()
	return func(content []byte, lines ...span) []byte {
		// Only keys go on over several lines.
		found := append(findPrivateKeys(content), findPuTTYKeys(content)...)
		for _, stretch := range lines {
			part := content[stretch.start:stretch.end]
			for _, secret := range slices.Concat(known.find(part, isOwn), findTokens(part), findURLPasswords(part)) {
				found = append(found, span{stretch.start + secret.start, stretch.start + secret.end})
			}
		}
		return mask(content, found)
	}
}

// ShowsSecret reports whether a git diff would hold anything that Redact masks.
func (s *Screen) ShowsSecret(file string, d *diff.Diff) bool {
	olds, news := hunkSpans(d, gitdiff.ContextLines)
	added := make([]span, len(d.Runs)) // the context need not be searched twice
	for i, run := range d.Runs {
		added[i] = span{run.New.Start, run.New.End}
	}
	redact := s.redactor(file, d.Old)
	differs := func(content, redacted []byte, hunks []span) bool {
		return slices.ContainsFunc(hunks, func(h span) bool { return !bytes.Equal(content[h.start:h.end], redacted[h.start:h.end]) })
	}
	return differs(d.Old, redact(d.Old, olds...), olds) || differs(d.New, redact(d.New, added...), news)
}

// QuoteTest gives a test of whether lines taken from a file, perhaps cut short, hold anything that Redact masks there.
func (s *Screen) QuoteTest(file string, content []byte) func(quoted string) bool {
	redacted, _ := s.Redact(file, content, nil)
	var starts []string // of each masked stretch
	for rest, masked := text.View(content), text.View(redacted); rest != masked; {
		start := len(text.CommonPrefix(rest, masked))
		end := start
		for end < len(rest) && rest[end] != masked[end] {
			end++
		}
		starts, rest, masked = append(starts, rest[start:min(end, start+shortestRandom)]), rest[end:], masked[end:]
	}
	return func(quoted string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(quoted, start) })
	}
}

func mask(content []byte, secrets []span) []byte {
	if len(secrets) > 0 {
		content = bytes.Clone(content)
	}
	for _, secret := range secrets {
		for i := secret.start; i < secret.end; i++ {
			if content[i] > ' ' && content[i] != '"' && content[i] != '\'' {
				content[i] = '*'
			}
		}
	}
	return content
}

// fingerprintsIn adds those of the secret files in a folder, "" or "a/b/", and in those above it.
// Each folder is read once, and callers wait only for the folders that they need.
func (s *Screen) fingerprintsIn(folder string) Fingerprints {
	s.mutex.Lock()
	read := s.folders[folder]
	if read == nil {
		read = sync.OnceValue(func() Fingerprints { return s.readFingerprints(folder) })
		s.folders[folder] = read
	}
	s.mutex.Unlock()
	return read()
}

func (s *Screen) readFingerprints(folder string) Fingerprints {
	known := s.known
	if folder != "" {
		above, _ := path.Split(folder[:len(folder)-1])
		known = s.fingerprintsIn(above)
	}
	names := s.Listed[folder]
	if names == nil {
		names = filesIn(fsys.From(s.root, folder))
	}
	isSensitive, attributesOf := sensitiveNames(s.root, folder), s.Git.AttributesIn(folder)
	for name := range names {
		if isSensitive(name) || Encrypted(attributesOf(name)) {
			known = known.With(FingerprintsOf(readStart(fsys.From(s.root, folder+name), MaxFingerprinted)))
		}
	}
	return known
}

// filesIn yields the first names in a folder that are not folders.
func filesIn(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		entries, _ := fsys.List(unix.AT_FDCWD, dir, maxListed)
		for _, entry := range entries {
			if !entry.IsDir() && !yield(entry.Name()) {
				return
			}
		}
	}
}

// FingerprintsAmong takes those of the secret files among some: below the root,
// and outside it by absolute paths, such as a monorepo's .env.
func FingerprintsAmong(git *gitrepo.Tree, root string, files []string) (found Fingerprints) {
	for _, file := range files {
		if SensitiveIn(root, file) || !path.IsAbs(file) && Encrypted(git.Attributes(file)) {
			found = found.With(FingerprintsOf(readStart(fsys.From(root, file), MaxFingerprinted)))
		}
	}
	return found
}

func readStart(file string, limit int64) []byte {
	var stat unix.Stat_t
	fd, err := fsys.OpenRegular(unix.AT_FDCWD, file, 0, &stat)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	content, _ := fsys.ReadAt(fd, make([]byte, min(stat.Size, limit)), 0)
	return content
}
