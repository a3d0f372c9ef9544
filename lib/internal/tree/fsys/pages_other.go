//go:build !linux

package fsys

// Prepare gives back a buffer that is about to be filled.
func Prepare(buffer []byte) []byte { return buffer }
