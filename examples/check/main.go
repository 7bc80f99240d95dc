// Check says what a Kubernetes 1.34 API server would make of the Endpoints,
// StatefulSets and FlowSchemas in manifests.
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
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.SetOutput(stderr)
	strict := flags.Bool("strict", false, "reject unknown fields, and what the API reference forbids")
	printStored := flags.Bool("print", false, "print the objects as they would be stored; findings then go to standard error")
	silence := flags.String("silence", "", "warning `rules` to turn off, separated by commas")
	flags.Usage = func() {
		_, _ = io.WriteString(stderr, "usage: check [flags] FILE|DIR|-...\n")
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

	c := newChecker(stdout, *strict, strings.Split(*silence, ","))
	if *printStored {
		c.findings, c.stored = log.New(stderr, "", 0), log.New(stdout, "", 0)
	}
	for _, arg := range flags.Args() {
		if arg == "-" {
			c.read("<stdin>", stdin, false)
		} else {
			c.walk(arg)
		}
	}
	c.analyze()
	c.findings.Printf("%d checked, %d rejected, %d skipped, %d unreadable; warnings: %d", c.checked, c.rejected, c.skipped, c.unreadable, c.warnings)

	switch {
	case c.unreadable > 0:
		return 2
	case c.rejected > 0:
		return 1
	}
	return 0
}

// walk reads a file of any name, or the YAML and JSON files under a directory.
func (c *checker) walk(root string) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		c.open(root, false)
		return
	}
	// The separator makes a link to a directory count as one. No error comes back,
	// as the function returns none.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			c.cannotRead(err)
		} else if ext := strings.ToLower(filepath.Ext(file)); !entry.IsDir() && (ext == ".yaml" || ext == ".yml" || ext == ".json") {
			c.open(file, true)
		}
		return nil
	})
}

func (c *checker) open(file string, found bool) {
	input, err := os.Open(file)
	if err != nil {
		c.cannotRead(err)
		return
	}
	defer func() { _ = input.Close() }()
	c.read(file, input, found)
}
