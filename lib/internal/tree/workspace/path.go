package workspace

import "strings"

// OwnPrefix starts the name of every file that a transaction keeps in the tree.
const OwnPrefix = ".ah-txn-"

// Split cuts a path into its folder and its last name.
func Split(path string) (folder, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// Join undoes Split.
func Join(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

// Within reports whether path is folder or lies below it.
func Within(path, folder string) bool {
	if folder == "" {
		return true
	}
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/')
}

// IsName reports whether name can be that of a folder's entry.
func IsName(name string) bool { return name != "" && name != "." && name != ".." }

// Ancestors gives the root and every folder above the paths.
func Ancestors(paths []string) map[string]bool {
	above := map[string]bool{"": true}
	for _, path := range paths {
		for path, _ = Split(path); !above[path]; path, _ = Split(path) {
			above[path] = true
		}
	}
	return above
}
