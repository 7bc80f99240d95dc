// Command record fills in cases with the answers of a real control plane.
//
//	record admission URL < cases.jsonl > recorded.jsonl
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/kuberules/kuberules/internal/cluster"
	"github.com/kuberules/kuberules/internal/cluster/recorder"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	if len(args) != 2 || args[0] != "admission" {
		return errors.New("usage: record admission URL < cases.jsonl > recorded.jsonl")
	}
	client, err := cluster.New(args[1])
	if err != nil {
		return err
	}
	admission, err := recorder.NewAdmission(client)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, admission.Close()) }()
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	in.UseNumber()
	out.SetEscapeHTML(false)
	var failures []error
	for in.More() {
		var c recorder.AdmissionCase
		if err := in.Decode(&c); err != nil {
			return err
		}
		if c, err = admission.Record(c); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.ID, err))
		} else if err := out.Encode(c); err != nil {
			return err
		}
	}
	return errors.Join(failures...)
}
