package secret

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"ah/lib/internal/text"
)

// Fingerprints stand for what secret files hold, so that it can be known elsewhere without
// being kept. They are sorted hashes of runs of words, which ignores quotes and spacing: each
// setting with its key, and each credential by itself. Snapshots store them, so the hash cannot change.
type Fingerprints []uint64

const (
	// MaxFingerprinted is the size of the largest secret file that has fingerprints.
	MaxFingerprinted = 64 << 10
	maxFingerprints  = 4096
	// minValue is the length of the shortest value that is worth hiding.
	minValue = 4
	// maxRun is the most words that are known in the middle of a line. At its end, any number are.
	maxRun = 24
)

// FingerprintsOf takes those of a secret file.
func FingerprintsOf(content []byte) Fingerprints { return fingerprintsOf(content, true) }

// CredentialsOf takes those of the settings whose names say that they are credentials,
// in a file that may as well hold anything else.
func CredentialsOf(content []byte) Fingerprints { return fingerprintsOf(content, false) }

func fingerprintsOf(content []byte, everySetting bool) (found Fingerprints) {
	isPublic := bytes.HasPrefix(content, []byte("-----BEGIN ")) && !bytes.Contains(content, []byte("PRIVATE KEY"))
	if len(content) > MaxFingerprinted || text.IsBinary(content) || isPublic {
		return nil
	}
	settings := settingsIn(content)
	names := namesIn(settings)
	for _, s := range settings {
		words, isCredential := wordsOf(s.value), namesCredential(s.key)
		wanted := everySetting || isCredential && !bytes.ContainsAny(s.value, " (")
		if !wanted || len(words) == 0 || isOrdinary(s.value) || s.isVocabulary() {
			continue
		}
		found = append(found, hashRun(append(wordsOf(s.key), words...)))
		// A line without a key may be any item of a list, unless it is all that the file holds.
		if s.key != nil || len(settings) == 1 {
			found = append(found, endMark(hashWord(0, words[len(words)-1])))
		}
		if s.isPassword() && !names[strings.ToLower(string(s.value))] {
			found = append(found, hashRun(words))
		}
		for _, word := range words {
			if isCredential && isDistinctive(word) || len(word) >= minToken && looksRandom(word) {
				found = append(found, hashWord(0, word))
			}
		}
	}
	return Fingerprints(nil).With(found)
}

func hashRun(words [][]byte) (hash uint64) {
	for _, word := range slices.Backward(words) {
		hash = hashWord(hash, word)
	}
	return hash
}

// endMark says that a run may end with the word of this hash. It is too short to tell which word.
func endMark(hash uint64) uint64 { return hash >> 48 }

// With adds newer fingerprints. If there are then too many, the older go.
func (f Fingerprints) With(newer Fingerprints) Fingerprints {
	if len(newer) == 0 {
		return f
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(f, newer))))
	if len(all) > maxFingerprints && len(f) > 0 {
		return Fingerprints(nil).With(newer)
	}
	return all[:min(len(all), maxFingerprints)]
}

var wordBytes = func() (table byteSet) {
	for c := range table {
		table[c] = tokenBytes[c] || c >= utf8.RuneSelf
	}
	return table
}()

func isWordByte(c byte) bool { return wordBytes[c] }

// appendWords leaves out the dots and dashes at a word's ends, which belong to the text round it.
func appendWords(words []span, content []byte, line span) []span {
	isJoiner := func(c byte) bool { return c == '.' || c == '-' }
	for at := line.start; at < line.end; at++ {
		if isWordByte(content[at]) && !isJoiner(content[at]) {
			word := span{at, runEnd(content[:line.end], at, isWordByte)}
			for at = word.end; isJoiner(content[word.end-1]); {
				word.end--
			}
			words = append(words, word)
		}
	}
	return words
}

func wordsOf(content []byte) (words [][]byte) {
	for _, word := range appendWords(nil, content, span{0, len(content)}) {
		words = append(words, content[word.start:word.end])
	}
	return words
}

// hashWord carries FNV-1a on over a word.
func hashWord(hash uint64, word []byte) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	hash ^= offset
	for _, c := range word {
		hash = (hash ^ uint64(c)) * prime
	}
	return hash
}

// lookup reports whether a hash is among some fingerprints. It is nil if there are none.
type lookup func(hash uint64) bool

// lookup uses a bitmap of the low bits, which spares nearly all words the search.
func (f Fingerprints) lookup() lookup {
	if len(f) == 0 {
		return nil
	}
	var bitmap [512]uint64
	word := func(hash uint64) *uint64 { return &bitmap[hash/64%uint64(len(bitmap))] }
	for _, hash := range f {
		*word(hash) |= 1 << (hash % 64)
	}
	return func(hash uint64) bool { return *word(hash)&(1<<(hash%64)) != 0 && f.has(hash) }
}

func (f Fingerprints) has(hash uint64) bool {
	_, found := slices.BinarySearch(f, hash)
	return found
}

// find gives what content has from secret files: their credentials, and the values of
// their settings but for those that are exempt.
func (has lookup) find(content []byte, exempt func(setting []byte) bool) (found []span) {
	if has == nil {
		return nil
	}
	var words []span
	for line := (span{}); line.end < len(content); {
		line = span{line.end, runEnd(content, line.end, func(c byte) bool { return c != '\n' })}
		words = appendWords(words[:0], content, line)
		for last, word := range words {
			if bytes.HasSuffix(content[:word.start], []byte(" -")) && has(hashWord(0, content[word.start+1:word.end])) {
				found = append(found, span{word.start + 1, word.end}) // as in mysql -pSECRET
			}
			spelled, reach := content[word.start:word.end], 0
			switch hash := hashWord(0, spelled); {
			case has(hash) && isDistinctive(spelled):
				found = append(found, word)
				fallthrough
			case has(endMark(hash)):
				reach = maxRun
			}
			if last == len(words)-1 {
				reach = len(words)
			}
			var run uint64
			for first := last; first > max(-1, last-reach); first-- {
				run = hashWord(run, content[words[first].start:words[first].end])
				if has(run) && !exempt(content[words[first].start:word.end]) {
					found = append(found, valueOf(content, words[first:last+1]))
				}
			}
		}
		line.end++
	}
	return found
}

// valueOf is some words and the marks that cling to their end, less the first if that is a key.
func valueOf(content []byte, words []span) span {
	clings := func(c byte) bool { return c > ' ' && !isWordByte(c) && !strings.ContainsRune("\"'`,;:/)]}<@", rune(c)) }
	value := span{words[0].start, runEnd(content, words[len(words)-1].end, clings)}
	if len(words) > 1 {
		if i := bytes.IndexAny(content[words[0].end:words[1].start], "=:"); i >= 0 {
			value.start = words[0].end + i + 1
		}
	}
	return value
}
