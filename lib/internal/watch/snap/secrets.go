package snap

import "ah/lib/internal/tree/secret"

// learn takes the fingerprints of a file that is never quoted, so that its lines are known elsewhere, and when it is gone.
func (r *reader) learn(e *entry, path string, content []byte) {
	var found secret.Fingerprints
	switch {
	case e.isLink(), len(content) > secret.MaxFingerprinted:
		return
	case e.is(secretName) || secret.SensitiveIn(r.root, path) || secret.Encrypted(r.git.Attributes(path)):
		found = secret.FingerprintsOf(content)
	case e.hiddenFromGit() && r.named.has(path):
		found = secret.CredentialsOf(content)
	default:
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.learnt = append(r.learnt, found...)
}

// isSecret judges a version by what either snapshot knows. A tracked file does
// not become a secret by being copied to one.
func (d *differ) isSecret(path string, e *entry) bool {
	if e.is(secretName) {
		return true
	}
	isCopy := e.is(secretCopy) || d.before.holdsSecret(e.object.Digest) || d.after.holdsSecret(e.object.Digest)
	return isCopy && (!e.is(kept) || !d.git.Tracks(path))
}
