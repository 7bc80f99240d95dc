// Kuberules says what a Kubernetes cluster would make of an install, without a cluster.
//
//	kuberules [flags] FILE|DIR|-...
//	kuberules serve [flags] [-- COMMAND...]
//
// The first exits with 2 if something is unreadable or there is no object at all, else with 1
// if there is an error, else with 0. The second runs an API server in memory. With -h each
// lists its flags. Packages bundle and fakecluster do the work.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"syscall"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
)

// The exit codes.
const (
	passed = iota
	refused
	unreadable
)

func main() {
	deferCollection()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, takeStderr()))
}

// takeStderr keeps standard error for the command's own use. The library of kustomize
// writes warnings there, which quote the user's files as they are.
func takeStderr() io.Writer {
	own := os.Stderr
	if discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		os.Stderr = discard
	}
	log.SetOutput(io.Discard)
	return own
}

// usageError is a fault in the arguments.
type usageError struct{ error }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	command := check
	if len(args) > 0 && args[0] == "serve" {
		command, args = serve, args[1:]
	}
	code, err := command(args, stdin, stdout, stderr)
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		text := "kuberules: " + visible(err.Error())
		if errors.As(err, new(usageError)) {
			text += "\n" + synopsis
		}
		_, _ = fmt.Fprintln(stderr, text) // there is nowhere else to say it
		return unreadable
	}
	return code
}

func check(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int, err error) {
	s, err := parseFlags(args, stdin)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, err = io.WriteString(stdout, usage())
		return passed, err
	case err != nil:
		return unreadable, usageError{err}
	case s.version:
		_, err = fmt.Fprintln(stdout, version())
		return passed, err
	}

	out, aside := bufio.NewWriter(stdout), bufio.NewWriter(stderr)
	p := printer{format: s.format, findings: out, notes: out, colour: wantsColour(stdout), verbose: s.verbose}
	var printErr error
	if s.print {
		p.findings, p.notes, p.colour = aside, aside, wantsColour(stderr)
		s.Stored = func(obj *unstructured.Unstructured) {
			text, err := yaml.Marshal(obj.Object)
			_, _ = fmt.Fprintf(out, "---\n%s", text) // Flush returns the error
			printErr = errors.Join(printErr, err)
		}
	}
	if s.format == formatJSON {
		p.notes, p.colour = aside, wantsColour(stderr)
	}
	report, err := s.Check(s.inputs...)
	if err != nil {
		return unreadable, err
	}
	p.print(report, s.Cluster)
	_, _ = p.notes.WriteString(s.newerRelease())
	return exitCode(report), errors.Join(printErr, out.Flush(), aside.Flush())
}

func exitCode(report bundle.Report) int {
	switch {
	case report.Unreadable > 0, report.Judged == 0 && len(report.NotJudged) == 0:
		return unreadable
	case report.Failed():
		return refused
	}
	return passed
}

func version() string {
	version, releases := "(unknown version)", cluster.Releases()
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return fmt.Sprintf("kuberules %s, for Kubernetes %v to %v", version, releases[0], releases[len(releases)-1])
}
