//go:build !linux

package monitor

import (
	"context"

	"ah/lib/internal/tree/workspace"
	"ah/lib/problem"
)

// Session is never made: only Linux has a monitor.
type Session struct{}

// Ask gives no session.
func Ask(*workspace.Root, string) (*Session, Answer) { return nil, Answer{} }

// Tell does nothing.
func (*Session) Tell(string, *Stamps) {}

// Keep does nothing.
func (*Session) Keep(string, Stamp, string) {}

// Recall gives nothing.
func (*Session) Recall(string, Stamp) string { return "" }

// Close does nothing.
func (*Session) Close() {}

// Stop has nothing to stop.
func Stop(string) (found bool, err error) { return false, nil }

// Serve fails.
func Serve(context.Context, string) error {
	return problem.Newf(problem.Usage, "go on without it", "the monitor needs Linux")
}
