package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"

	"ah/lib/internal/term"
	"ah/lib/internal/wire"
	"ah/lib/problem"
)

// Version is the release of all the commands.
const Version = "0.2.0"

// common holds the flags that cli adds to every command.
type common struct {
	config, schema string
	help, version  bool
}

// Table is all of a command's flags, those that every command has included.
func (c *Command) Table() []Flag { return c.table(&common{}) }

func (c *Command) table(o *common) []Flag {
	table := append(make([]Flag, 0, len(c.Flags)+4), c.Flags...)
	if slices.ContainsFunc(table, func(f Flag) bool { return f.Setting != "" }) {
		table = append(table, Flag{Name: "config", Arg: "FILE", Value: String(&o.config),
			Usage: "Read settings from this JSON file. Flags and AH_* variables come first."})
	}
	documents := make([]string, len(c.Documents))
	for i, document := range c.Documents {
		documents[i] = shortName(document)
	}
	if len(documents) > 0 {
		table = append(table, Flag{Name: "schema", Arg: "[NAME]", Value: Choice(&o.schema, documents...),
			Usage: "Print the JSON Schema of the output, or of the named document."})
	}
	return append(table,
		Flag{Name: "version", Value: Bool(&o.version), Usage: "Print the version."},
		Flag{Name: "help", Short: "h", Value: Bool(&o.help), Usage: "Print the usage."})
}

// shortName is "patch" for ah.patch/1.
func shortName(document wire.Document) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(document.Schema(), "ah."), "/")
	return name
}

// Main runs the command on the process's arguments and returns its exit status.
func (c *Command) Main() int {
	call := &Call{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, command: c}
	err := call.run(os.Args[1:])
	if status, ok := errors.AsType[Exit](err); ok || err == nil {
		return int(status)
	}
	if errors.Is(err, errNoInput) {
		call.PrintUsage()
		return StatusUsage
	}
	if c.Fail != nil {
		return c.Fail(call, err)
	}
	return call.Fail(err)
}

func (c *Call) run(args []string) (err error) {
	defer func() {
		// An unrecovered panic exits 2, which an agent's hook takes as "block".
		if cause := recover(); cause != nil {
			err = problem.Newf(problem.IO, "this is a bug in ah: report it with the input", "internal error: %v", cause)
		}
	}()
	var o common
	table := c.command.table(&o)
	sorted := sortArguments(table, args, c.command.Wraps)
	c.Args = sorted.positional
	if slices.Contains(sorted.flags, "--help=true") {
		printHelp(c.Stdout, c.command)
		return nil
	}
	problems := c.parse(table, sorted)
	problems = append(problems, c.applySettings(table, o.config)...)
	switch {
	case len(problems) > 0:
		return problems
	case o.version:
		_, err = fmt.Fprintln(c.Stdout, c.command.Name, Version)
		return err
	case o.schema != "":
		i := slices.IndexFunc(c.command.Documents, func(d wire.Document) bool { return shortName(d) == o.schema })
		return wire.Write(c.Stdout, wire.Describe(c.command.Documents[i]), term.IsTerminal(c.Stdout))
	}
	return c.command.Run(c)
}

// parse sets every flag that it can, so that a failure is reported in the
// format that was asked for.
func (c *Call) parse(table []Flag, sorted *arguments) (problems problem.List) {
	for _, message := range sorted.problems {
		problems = append(problems, c.Usagef("%s", message))
	}
	app := newApp(c.command, table, func(f *Flag, value string) {
		c.given = append(c.given, f.Name)
		if err := f.Value.Set(value); err != nil {
			problems = append(problems, c.Usagef("--%s %.80q: %v", f.Name, value, err))
		}
	})
	if err := app.Run(append([]string{c.command.Name}, sorted.flags...)); err != nil {
		problems = append(problems, c.Usagef("%v", err))
	}
	if len(problems) == 0 && !c.command.Wraps && len(c.Args) > c.command.MaxArgs {
		problems = append(problems, c.Usagef("unexpected argument %.80q", c.Args[c.command.MaxArgs]))
	}
	return problems
}

func newApp(command *Command, table []Flag, set func(*Flag, string)) *urfave.App {
	flags := make([]urfave.Flag, len(table))
	for i := range table {
		flags[i] = appFlag{&table[i], set}
	}
	urfave.HelpFlag = nil // the table has its own, and looking for this one takes a regular expression
	return &urfave.App{
		Name: command.Name, Usage: command.Summary, Flags: flags,
		Compiled: time.Unix(0, 0), // or urfave/cli looks the program's own file up
		HideHelp: true, HideHelpCommand: true, HideVersion: true,
		Writer: io.Discard, ErrWriter: io.Discard,
		Action:         func(*urfave.Context) error { return nil },
		OnUsageError:   func(_ *urfave.Context, err error, _ bool) error { return err },
		ExitErrHandler: func(*urfave.Context, error) {},
	}
}

// appFlag is a row of the flag table as urfave/cli sees it.
type appFlag struct {
	*Flag
	set func(*Flag, string)
}

func (f appFlag) Names() []string { return []string{f.Name} }
func (f appFlag) IsSet() bool     { return false }
func (f appFlag) String() string  { return f.Spelling() }

func (f appFlag) Apply(flags *flag.FlagSet) error {
	flags.Func(f.Name, f.Usage, func(value string) error {
		f.set(f.Flag, value)
		return nil
	})
	return nil
}
