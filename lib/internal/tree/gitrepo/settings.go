package gitrepo

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ah/lib/internal/tree/ignore"
)

// maxIncludeDepth is git's own bound, which ends include loops.
const maxIncludeDepth = 10

// settings are the few of git's that bear on which files count.
type settings struct {
	excludesFile, attributesFile string
	ignoreCase                   bool
	ignoreModes                  bool
	sha256                       bool
	worktreeConfig               bool
}

// readSettings reads git's files in git's order. repo is nil outside a repository.
func readSettings(repo *Repo) settings {
	r := settingsReader{repo: repo}
	// A condition on remotes also sees those that come after it.
	if r.readAll(); r.askedForRemotes {
		r.readAll()
	}
	return r.settings
}

type settingsReader struct {
	settings
	repo            *Repo
	remotes         []string // their URLs
	askedForRemotes bool
}

func (r *settingsReader) readAll() {
	r.settings = settings{excludesFile: inConfigHome("ignore"), attributesFile: inConfigHome("attributes")}
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		r.readChosen("GIT_CONFIG_SYSTEM", "/etc/gitconfig")
	}
	r.readChosen("GIT_CONFIG_GLOBAL", inConfigHome("config"), expandHome("~/.gitconfig"))
	if r.repo != nil {
		r.read(filepath.Join(r.repo.commonDir, "config"), 0)
		if r.worktreeConfig {
			r.read(filepath.Join(r.repo.gitDir, "config.worktree"), 0)
		}
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range min(count, len(os.Environ())) {
		n := strconv.Itoa(i)
		r.apply(normalKey(os.Getenv("GIT_CONFIG_KEY_"+n)), os.Getenv("GIT_CONFIG_VALUE_"+n), "", 0)
	}
	parseParameters(os.Getenv("GIT_CONFIG_PARAMETERS"), func(key, value string) { r.apply(key, value, "", 0) })
}

// readChosen reads the file that the variable names, or else the usual ones.
func (r *settingsReader) readChosen(variable string, files ...string) {
	if chosen, set := os.LookupEnv(variable); set {
		files = []string{chosen}
	}
	for _, file := range files {
		r.read(file, 0)
	}
}

func (r *settingsReader) read(file string, depth int) {
	if content, err := readFile(file); err == nil && depth <= maxIncludeDepth {
		parseConfig(content, func(key, value string) { r.apply(key, value, file, depth) })
	}
}

// apply takes in one setting of a file.
func (r *settingsReader) apply(key, value, file string, depth int) {
	switch key {
	case "core.excludesfile":
		r.setPath(&r.excludesFile, value)
	case "core.attributesfile":
		r.setPath(&r.attributesFile, value)
	case "core.ignorecase":
		r.ignoreCase = isTrue(value)
	case "core.filemode":
		r.ignoreModes = !isTrue(value)
	case "extensions.objectformat":
		r.sha256 = value == "sha256"
	case "extensions.worktreeconfig":
		r.worktreeConfig = isTrue(value)
	}
	if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") {
		r.remotes = append(r.remotes, value)
	}
	section, isPath := strings.CutSuffix(key, ".path")
	if !isPath {
		return
	}
	condition, conditional := strings.CutPrefix(section, "includeif.")
	if section == "include" || conditional && r.holds(condition, file) {
		r.read(resolve(filepath.Dir(file), expandHome(value)), depth+1)
	}
}

func (r *settingsReader) setPath(setting *string, value string) {
	value, optional := strings.CutPrefix(value, ":(optional)")
	if value = expandHome(value); optional {
		top := "."
		if r.repo != nil {
			top = r.repo.Top
		}
		if _, err := os.Stat(resolve(top, value)); err != nil {
			return
		}
	}
	*setting = value
}

// holds judges the condition of an includeIf section in a file.
func (r *settingsReader) holds(condition, file string) bool {
	if r.repo == nil {
		return false
	}
	if pattern, ok := strings.CutPrefix(condition, "hasconfig:remote.*.url:"); ok {
		r.askedForRemotes = true
		return matchesAny("/"+pattern, false, r.remotes...)
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind, fold := strings.CutSuffix(kind, "/i"); kind {
	case "onbranch":
		branch := r.repo.Head().Branch
		return branch != "" && matchesAny("/"+pattern, false, branch)
	case "gitdir":
		return matchesAny(pathPattern(pattern, file), fold, r.repo.gitDirSpellings()...)
	case "worktree":
		return matchesAny(pathPattern(pattern, file), fold, r.repo.Top)
	}
	return false
}

func matchesAny(pattern string, fold bool, subjects ...string) bool {
	list := ignore.Parse(pattern, fold)
	return slices.ContainsFunc(subjects, func(subject string) bool {
		return list.Match(strings.TrimPrefix(subject, "/"), true) == ignore.Matched
	})
}

// pathPattern completes the pattern of a condition in a file.
func pathPattern(pattern, file string) string {
	switch {
	case strings.HasPrefix(pattern, "~/"):
		return physical(os.Getenv("HOME")) + pattern[1:]
	case strings.HasPrefix(pattern, "./"):
		return filepath.Dir(physical(file)) + pattern[1:]
	}
	if pattern = expandHome(pattern); filepath.IsAbs(pattern) {
		return pattern
	}
	return "**/" + pattern
}

// gitDirSpellings gives the git folder without symlinks and, if the shell
// stands at the top, as the shell reached it.
func (r *Repo) gitDirSpellings() []string {
	found := []string{physical(r.gitDir)}
	if rest, inside := strings.CutPrefix(r.gitDir, r.Top); inside && physical(os.Getenv("PWD")) == r.Top {
		found = append(found, os.Getenv("PWD")+rest)
	}
	return found
}

func physical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}

func inConfigHome(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return expandHome("~/.config/git/" + name)
}

// expandHome reads ~/ and ~user/. It gives "" for a home folder that is not known.
func expandHome(path string) string {
	rest, inHome := strings.CutPrefix(path, "~")
	if !inHome {
		return path
	}
	user, rest, _ := strings.Cut(rest, "/")
	if home := homeOf(user); home != "" {
		return strings.TrimSuffix(home, "/") + "/" + rest
	}
	return ""
}

// homeOf does without os/user, which would bring in cgo.
func homeOf(user string) string {
	if user == "" {
		return os.Getenv("HOME")
	}
	const homeField = 5
	users, _ := readFile("/etc/passwd")
	for line := range strings.Lines(users) {
		if fields := strings.Split(line, ":"); fields[0] == user && len(fields) > homeField {
			return fields[homeField]
		}
	}
	return ""
}
