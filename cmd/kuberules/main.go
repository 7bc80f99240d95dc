// Kuberules says what a Kubernetes cluster would make of an install, without a cluster.
//
//	kuberules [-release 1.37] [-gates A=true] [-from OLD] [-from-release 1.33] [-format text|json|github]
//	          [-namespace NS] [-exclude GLOB]... [-silence RULE,...] [-strict] [-print] FILE|DIR|-...
//
// It exits with 2 if something is unreadable, else with 1 if there is an error, else
// with 0. Package bundle does the work.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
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
	tuneCollector()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// tuneCollector spends memory on speed while there is little of it in use, unless the user has settings of their own.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
	}
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	code, err := execute(args, stdin, stdout, stderr)
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		_, _ = fmt.Fprintln(stderr, "kuberules:", err) // there is nowhere else to say it
		return unreadable
	}
	return code
}

func execute(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int, err error) {
	s, err := parseFlags(args, stdin)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, err = io.WriteString(stdout, usage())
		return passed, err
	case err != nil:
		return unreadable, fmt.Errorf("%w\n%s", err, synopsis)
	case s.version:
		_, err = fmt.Fprintln(stdout, version())
		return passed, err
	}

	out, aside := bufio.NewWriter(stdout), bufio.NewWriter(stderr)
	p := printer{format: s.format, findings: out, remarks: out, colour: wantsColour(stdout)}
	var printErr error
	if s.print {
		p.findings, p.remarks, p.colour = aside, aside, wantsColour(stderr)
		s.Stored = func(obj *unstructured.Unstructured) {
			text, err := yaml.Marshal(obj.Object)
			_, _ = fmt.Fprintf(out, "---\n%s", text) // Flush returns the error
			printErr = errors.Join(printErr, err)
		}
	}
	if s.format == formatJSON {
		p.remarks, p.colour = aside, wantsColour(stderr)
	}
	report, err := s.Check(s.inputs...)
	if err != nil {
		return unreadable, err
	}
	p.print(report, s.Cluster)
	return exitCode(report), errors.Join(printErr, out.Flush(), aside.Flush())
}

func exitCode(report bundle.Report) int {
	switch {
	case report.Unreadable > 0:
		return unreadable
	case report.Refused > 0:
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
