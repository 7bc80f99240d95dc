// Check says what a Kubernetes 1.34 API server would make of the Endpoints,
// StatefulSets and FlowSchemas in manifests. It shows how little a tool of your own
// needs around package bundle; the command kuberules is the full one.
//
//	check [-strict] [-print] [-silence RULE,...] FILE|DIR|-...
//
// It prints "file:line:col: Kind/name: field: message" for each error and warning.
// It exits with 1 if an object is rejected, and with 2 if something is unreadable.
package main

import (
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/bundle"
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	out, problems := log.New(stdout, "", 0), log.New(stderr, "", 0)
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.SetOutput(stderr)
	strict := flags.Bool("strict", false, "reject unknown fields, and what the API reference forbids")
	printStored := flags.Bool("print", false, "print the objects as they would be stored; findings then go to standard error")
	silence := flags.String("silence", "", "warning `rules` to turn off, separated by commas")
	flags.Usage = func() {
		problems.Print("usage: check [flags] FILE|DIR|-...")
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() == 0 {
		flags.Usage()
		return 2
	}

	checker, findings := bundle.Checker{CoreOnly: true, Strict: *strict, Silence: knownRules(*silence, problems)}, out
	if *printStored {
		checker.Stored, findings = func(obj *unstructured.Unstructured) { printYAML(obj, out, problems) }, problems
	}
	report, err := checker.Check(inputs(flags.Args(), stdin)...)
	if err != nil {
		problems.Print(err)
		return 2
	}
	printReport(report, findings)

	switch {
	case report.Unreadable > 0:
		return 2
	case report.Refused > 0:
		return 1
	}
	return 0
}

// knownRules returns the rules of a list, and complains of the other names in it.
func knownRules(list string, problems *log.Logger) (rules []string) {
	for _, rule := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		if slices.Contains(bundle.Rules(), rule) {
			rules = append(rules, rule)
		} else {
			problems.Printf("-silence: there is no rule %q: use the name in a warning's parentheses", rule)
		}
	}
	return rules
}

func inputs(args []string, stdin io.Reader) (all []bundle.Input) {
	for _, arg := range args {
		if arg == "-" {
			all = append(all, bundle.Stream("<stdin>", stdin))
		} else {
			all = append(all, bundle.Files(arg))
		}
	}
	return all
}

func printYAML(obj *unstructured.Unstructured, out, problems *log.Logger) {
	if text, err := yaml.Marshal(obj.Object); err != nil {
		problems.Print(err)
	} else {
		out.Printf("---\n%s", text)
	}
}

func printReport(report bundle.Report, out *log.Logger) {
	for _, f := range report.Findings {
		out.Print(line(f))
	}
	skipped := 0
	for _, counts := range []map[string]int{report.NotJudged, report.PassedOver} {
		for _, n := range counts {
			skipped += n
		}
	}
	out.Printf("%d checked, %d rejected, %d skipped, %d unreadable; warnings: %d",
		report.Judged, report.Refused, skipped, report.Unreadable, report.Count(bundle.Warning))
}

func line(f bundle.Finding) string {
	var parts []string
	if f.Line > 0 {
		parts = append(parts, f.Position())
	}
	if f.Kind != "" {
		parts = append(parts, printable(f.Kind+"/"+f.Name))
	}
	if f.Field != "" {
		parts = append(parts, printable(f.Field))
	}
	message := f.Message
	if f.Severity == bundle.Warning {
		message = "warning: " + message
	}
	if slices.Contains(bundle.Rules(), f.Rule) {
		message += " (" + f.Rule + ")"
	}
	return strings.Join(append(parts, printable(message)), ": ")
}

// printable keeps a name from a file from breaking the line or steering a terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
