package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
)

// replaceVerb makes this program an agent's home-made patcher, which git and GNU patch cannot stand for:
// they read no JSON edits.
const replaceVerb = "replace"

// replaceChild replaces each old text, which must be there once, and prints the result. All edits are of one file.
func replaceChild(patch string) {
	var edits []struct {
		Path string `json:"file_path"`
		Old  string `json:"old_string"`
		New  string `json:"new_string"`
	}
	check(json.Unmarshal(must(os.ReadFile(patch)), &edits))
	content := string(must(os.ReadFile(edits[0].Path)))
	for _, e := range edits {
		before, after, found := strings.Cut(content, e.Old)
		if !found || strings.Contains(after, e.Old) {
			log.Panicf("not there once: %s", e.Old)
		}
		content = before + e.New + after
	}
	must(os.Stdout.WriteString(content))
}

// replacing races JSON edits of one large file against that patcher.
func (l *lab) replacing(edits int) race {
	r := l.hugeRace(edits, 40, jsonEdits)
	ah := r.ah.steps[0]
	r.peer = only(in(ah.dir, must(os.Executable()), replaceVerb, l.path("ah.patch")))
	r.agree = func(_, peer string) string {
		l.run(ah.dir, "ah-apply", l.path("ah.patch"))
		defer l.undo(ah.dir)
		return same("results", l.read(ah.dir+"/"+hugeFile), peer)
	}
	return r
}
