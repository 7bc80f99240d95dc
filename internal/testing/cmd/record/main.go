// Command record fills in cases with the answers of a real control plane.
//
//	record admission URL < cases.jsonl > recorded.jsonl
//
// asks a running server. A case that gets no verdict is left out and named on
// standard error, and the exit status is then 1.
//
//	record files -root CHECKOUT -work DIR [-check] [-only REGEXP] [-port PORT] [FILE...]
//
// is what tools/record runs; docs/recordings.md describes it.
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "admission":
		err = recordStream(args[1], os.Stdin, os.Stdout)
	case len(args) > 0 && args[0] == "files":
		err = recordFiles(args[1:], os.Stdout)
	case len(args) > 0 && args[0] == "releases":
		err = recordReleases(args[1:], os.Stdout)
	case len(args) > 0 && args[0] == "gates":
		err = recordGates(args[1:])
	case len(args) == 3 && args[0] == "show":
		err = show(args[1], args[2], os.Stdout)
	case len(args) == 3 && args[0] == "diff":
		err = diff(args[1], args[2], os.Stdout)
	case len(args) == 4 && args[0] == "compare":
		err = compare(args[1], args[2], args[3], os.Stdout)
	default:
		err = errors.New("usage: record releases|show|diff|compare|files|admission ...; see docs/recordings.md")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
