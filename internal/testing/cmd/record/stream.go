package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/controlplane/recorder"
)

// recordStream copies admission cases from in to out, with the answers of the
// server at url.
func recordStream(url string, in io.Reader, out io.Writer) error {
	client, err := controlplane.New(url)
	if err != nil {
		return err
	}
	lines, err := readCases(in)
	if err != nil {
		return err
	}
	admission, err := recorder.NewAdmission(client)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	var errs []error
	for _, line := range lines {
		var c recorder.AdmissionCase
		if err := recorder.DecodeCase(line, &c); err != nil {
			errs = append(errs, err)
		} else if c, err = admission.Record(c); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.ID, err))
		} else {
			errs = append(errs, encoder.Encode(c))
		}
	}
	return errors.Join(append(errs, admission.Close())...)
}

func readCases(in io.Reader) ([]json.RawMessage, error) {
	var cases []json.RawMessage
	for decoder := json.NewDecoder(in); ; {
		var line json.RawMessage
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			return cases, nil
		} else if err != nil {
			return nil, fmt.Errorf("case %d: %w", len(cases)+1, err)
		}
		cases = append(cases, line)
	}
}
