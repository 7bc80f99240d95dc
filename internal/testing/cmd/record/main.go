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
	default:
		err = errors.New("usage: record admission URL < cases.jsonl > recorded.jsonl\nFor whole files, run tools/record")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
