package secret

import (
	"bytes"
	"strings"
	"testing"

	"ah/lib/internal/diff"
)

// Only the lines that differ are searched, so a token must be found wherever the edit that makes it falls.
func TestANewTokenIsFoundAtAnyOffset(t *testing.T) {
	screen := NewScreen(t.TempDir(), nil)
	const random = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	for offset := 0; offset < 600; offset += 7 {
		text := func(prefix string) []byte {
			return []byte(strings.Repeat("\n", offset) + "x " + prefix + random + strings.Repeat("\n", 1000-offset/2))
		}
		before, after := text("abc_"), text("ghp_")
		if _, redacted := screen.Redact("f", before, after); bytes.Contains(redacted, []byte(random)) {
			t.Fatalf("at %d, the token is quoted", offset)
		}
		d := diff.Lines(before, after)
		if _, redacted := screen.RedactHunks("f", &d, 2); bytes.Contains(redacted, []byte(random)) {
			t.Fatalf("at %d, a hunk quotes the token", offset)
		}
		if !screen.ShowsSecret("f", new(diff.Lines(before, after))) || !screen.ShowsSecret("f", new(diff.Lines(after, before))) {
			t.Fatalf("at %d, a patch would show the token", offset)
		}
	}
}
