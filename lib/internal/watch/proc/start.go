package proc

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"ah/lib/internal/tree/fsys"
)

// The statuses that a shell gives a command that it cannot start.
const (
	CannotExecute = 126
	NotFound      = 127
)

const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// StartError is a command that could not be started.
type StartError struct {
	Program string
	Status  int // CannotExecute or NotFound
	Cause   error
}

func (e *StartError) Error() string {
	if e.Status == NotFound {
		return e.Program + ": command not found"
	}
	return e.Program + ": cannot execute: " + e.Cause.Error()
}

// start finds and starts the program as execvp does.
func start(spec Spec, streams [3]*os.File, system *syscall.SysProcAttr) (int, error) {
	attributes := &syscall.ProcAttr{
		Dir:   spec.Dir,
		Env:   environment(spec.Dir, spec.Env),
		Files: []uintptr{streams[0].Fd(), streams[1].Fd(), streams[2].Fd()},
		Sys:   system,
	}
	pid := 0
	program, err := find(spec.Argv[0], spec.Dir)
	if err == nil {
		pid, err = syscall.ForkExec(program, spec.Argv, attributes)
	}
	if errors.Is(err, syscall.ENOEXEC) && isScript(fsys.From(spec.Dir, program)) {
		pid, err = syscall.ForkExec("/bin/sh", slices.Concat([]string{"sh", program}, spec.Argv[1:]), attributes)
	}
	switch {
	case err == nil:
		return pid, nil
	case errors.Is(err, syscall.ENOENT), errors.Is(err, syscall.ENOTDIR):
		return 0, &StartError{spec.Argv[0], NotFound, err}
	}
	return 0, &StartError{spec.Argv[0], CannotExecute, err}
}

// find searches PATH. Unlike exec.LookPath, it reads relative entries from the
// command's folder, and tells a missing program from one that may not be run.
func find(name, dir string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	search, set := os.LookupEnv("PATH")
	if !set {
		search = defaultPath
	}
	const mayExecute = 1
	failure := syscall.ENOENT
	for folder := range strings.SplitSeq(search, ":") {
		candidate := fsys.From(dir, filepath.Join(folder, name))
		if info, err := os.Stat(candidate); err != nil || info.IsDir() {
			continue
		}
		if syscall.Access(candidate, mayExecute) == nil {
			return candidate, nil
		}
		failure = syscall.EACCES
	}
	return "", failure
}

// isScript tells a script without a #! line from a binary for another machine.
func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [80]byte
	n, _ := file.Read(start[:])
	return !slices.Contains(start[:n], 0)
}

// environment is the caller's, with a PWD that is true for the command.
func environment(dir, added string) []string {
	variables := os.Environ()
	if name, _, given := strings.Cut(added, "="); given {
		variables = append(slices.DeleteFunc(variables, func(v string) bool { return strings.HasPrefix(v, name+"=") }), added)
	}
	i := slices.IndexFunc(variables, func(v string) bool { return strings.HasPrefix(v, "PWD=") })
	if i < 0 {
		return variables
	}
	if !fsys.Same(strings.TrimPrefix(variables[i], "PWD="), dir) {
		variables[i] = "PWD=" + dir
	}
	return variables
}
