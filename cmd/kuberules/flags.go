package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
)

const synopsis = `usage: kuberules [flags] FILE|DIR|-...    (-h lists the flags)`

// stdinName is the file of findings in standard input.
const stdinName = "<stdin>"

// settings is what the arguments ask for.
type settings struct {
	bundle.Checker
	inputs                  []bundle.Input
	format                  string
	print, verbose, version bool

	clusterFlags
	fromRelease, ipFamilies string
	from, existing          []string
}

// clusterFlags are those that serve has too.
type clusterFlags struct {
	release string
	gates   []string
}

func (c *clusterFlags) newFlagSet(name string) *flag.FlagSet {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.release, "release", cluster.Config{}.String(), "the cluster's `version`, from "+cluster.Releases()[0].String())
	flags.Func("gates", "its feature `gates`, as in A=true,B=false; may be repeated", appendTo(&c.gates))
	return flags
}

func (s *settings) flags() *flag.FlagSet {
	flags := s.newFlagSet("kuberules")
	flags.Func("existing", "a `file` or directory of what the cluster has already, such as its CRDs; may be repeated", appendTo(&s.existing))
	flags.StringVar(&s.ipFamilies, "ip-families", "", "its IP `families` for Services, the primary one first, as in IPv4,IPv6")
	flags.Func("from", "the `file` or directory of the install that this one replaces; may be repeated", appendTo(&s.from))
	flags.StringVar((*string)(&s.Via), "via", "", "the `tool` that sends the install: kubectl, server-side, helm3 or helm4")
	flags.StringVar(&s.fromRelease, "from-release", "", "the `version` that the cluster is upgraded from")
	flags.StringVar(&s.format, "format", formatText, "the `format` of findings: text, json or github")
	flags.StringVar(&s.Namespace, "namespace", "", "the `namespace` of objects that name none (default \"default\")")
	flags.Func("exclude", "pass over files and folders whose path ends in this `glob`; may be repeated", appendTo(&s.Exclude))
	flags.Func("silence", "`rules` to turn off, separated by commas", appendEach(&s.Silence))
	flags.Func("fail-on", "`rules` of warnings and notes that fail the run, separated by commas; or warning for all, and not-judged", appendEach(&s.FailOn))
	flags.Func("var", "a `NAME=VALUE` to fill in for ${NAME}, as Flux does; may be repeated", s.addVariable)
	flags.BoolVar(&s.Strict, "strict", false, "refuse what the API reference forbids, and warn of everything that the install names and lacks")
	flags.BoolVar(&s.print, "print", false, "print the objects as they would be stored, without a Secret's values; findings then go to standard error")
	flags.BoolVar(&s.verbose, "verbose", false, "name each file that is passed over")
	flags.BoolVar(&s.version, "version", false, "print the version")
	return flags
}

func (s *settings) addVariable(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write NAME=VALUE")
	}
	if s.Variables == nil {
		s.Variables = map[string]string{}
	}
	s.Variables[name] = value
	return nil
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}

// appendEach is for a flag whose value is a list with commas.
func appendEach(list *[]string) func(string) error {
	return func(names string) error {
		*list = append(*list, strings.Fields(strings.ReplaceAll(names, ",", " "))...)
		return nil
	}
}

func usage() string {
	return `Kuberules says what a Kubernetes cluster would make of an install, without a cluster.

usage: kuberules [flags] FILE|DIR|-...
       helm template . | kuberules -
       kuberules serve [flags] [-- COMMAND...]    runs an API server in memory; see serve -h

It exits with 2 if something is unreadable or there is no object at all, else with 1 if there
is an error, else with 0.

` + describe(new(settings).flags())
}

func describe(flags *flag.FlagSet) string {
	var text strings.Builder
	flags.SetOutput(&text)
	flags.PrintDefaults()
	return text.String()
}

func parseFlags(args []string, stdin io.Reader) (*settings, error) {
	s := new(settings)
	paths, err := parseAnywhere(s.flags(), args)
	switch all := slices.Concat(paths, s.from, s.existing); {
	case err != nil || s.version:
		return s, err
	case len(paths) == 0:
		return nil, errors.New("name a file or a directory, or - for standard input")
	case len(slices.DeleteFunc(all, func(path string) bool { return path != "-" })) > 1:
		return nil, errors.New("standard input can be read only once")
	case !slices.Contains([]string{formatText, formatJSON, formatGitHub}, s.format):
		return nil, fmt.Errorf("-format: %q is not text, json or github", s.format)
	case s.print && s.format == formatGitHub:
		return nil, errors.New("-print keeps values as they are, and GitHub's runner would obey commands in them: drop it, or -format github")
	}
	s.inputs, s.From, s.Existing = inputs(paths, stdin), inputs(s.from, stdin), inputs(s.existing, stdin)
	return s, s.parseClusters()
}

// parseAnywhere lets flags follow the paths, up to a "--".
func parseAnywhere(flags *flag.FlagSet, args []string) (paths []string, err error) {
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return append(paths, literal...), err
		}
		paths, args = append(paths, flags.Arg(0)), flags.Args()[1:]
	}
}

func inputs(paths []string, stdin io.Reader) (all []bundle.Input) {
	for _, path := range paths {
		if path == "-" {
			all = append(all, bundle.Stream(stdinName, stdin))
		} else {
			all = append(all, bundle.Files(path))
		}
	}
	return all
}
