// Package recorder asks a real control plane for the answers that package
// recorded serves. The README beside each file gives its format.
//
// Recorders create and delete objects: give them a control plane of their own.
package recorder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

// Record starts the control plane that a file of testdata needs, records the
// given cases of it, and stops the control plane. The file is not opened: its
// folder and name choose the recorder, the release and the feature gates.
func Record(host Host, file string, cases []json.RawMessage) (recorded []json.RawMessage, err error) {
	folder, name := filepath.Base(filepath.Dir(file)), strings.TrimSuffix(filepath.Base(file), ".jsonl.gz")
	p := &plane{Host: host, version: "1.34.3", gates: "MaxUnavailableStatefulSet=true"}
	if strings.HasPrefix(name, "flowschema-v1beta2") {
		p.version = "1.25.3"
	}
	if strings.HasSuffix(name, "gate-off") {
		p.gates = ""
	}
	defer func() { err = errors.Join(err, p.stop()) }()
	switch {
	case folder == "admission":
		return fill(p, cases, recordAdmissions)
	case folder == "classify" && name == "builtin":
		return fill(p, cases, recordBuiltin)
	case folder == "mirror" && name == "releases":
		return fill(p, cases, recordMirrorsByRelease)
	case folder == "classify":
		return fill(p, cases, recordClassifications)
	case folder == "mirror":
		return fill(p, cases, recordMirrors)
	case folder == "controller" && strings.HasPrefix(name, "plan"):
		return fill(p, cases, recordPlans)
	case folder == "controller" && strings.HasPrefix(name, "identity"):
		return fill(p, cases, recordIdentities)
	case folder == "controller" && strings.HasPrefix(name, "rollouts"):
		return fill(p, cases, recordRollouts)
	case folder == "controller" && strings.HasPrefix(name, "situations"):
		return fill(p, cases, recordSituations)
	case folder == "controller" && strings.HasPrefix(name, "stories"):
		return fill(p, cases, recordStories)
	}
	return nil, errors.New("no recorder: not in admission, classify or mirror, nor named as a file of controller")
}

// fill decodes the cases, lets record fill them in, and encodes them again.
func fill[Case any](p *plane, lines []json.RawMessage, record func(*plane, []Case) error) ([]json.RawMessage, error) {
	cases := make([]Case, len(lines))
	for i, line := range lines {
		if err := DecodeCase(line, &cases[i]); err != nil {
			return nil, err
		}
	}
	if err := record(p, cases); err != nil {
		return nil, err
	}
	recorded := make([]json.RawMessage, len(cases))
	for i, c := range cases {
		var err error
		if recorded[i], err = json.Marshal(c); err != nil {
			return nil, err
		}
	}
	return recorded, nil
}

// DecodeCase decodes one line into c. It refuses a key that c lacks, which
// recording would drop.
func DecodeCase(line []byte, c any) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(c); err != nil {
		return fmt.Errorf("case %#.60q...: %w", line, err)
	}
	return nil
}

// labelled is the start of every case.
type labelled struct {
	ID string `json:"id"`
}

func (l labelled) id() string { return l.ID }

// each runs step on all cases, a few at a time. Every case has a namespace to
// itself, so that one run of a controller serves them all.
func each[Case interface{ id() string }](cases []Case, step func(c *Case, namespace string) error) error {
	errs, slots := make([]error, len(cases)), make(chan struct{}, 8)
	var running sync.WaitGroup
	for i := range cases {
		slots <- struct{}{}
		running.Add(1)
		go func() {
			defer running.Done()
			if err := step(&cases[i], fmt.Sprint("case-", i)); err != nil {
				errs[i] = fmt.Errorf("%s: %w", cases[i].id(), err)
			}
			<-slots
		}()
	}
	running.Wait()
	return errors.Join(errs...)
}

// inRounds runs each step on all cases, and then settle, before the next step.
func inRounds[Case interface{ id() string }](cases []Case, settle func() error, steps ...func(*Case, string) error) error {
	for _, step := range steps {
		if err := each(cases, step); err != nil {
			return err
		}
		if err := settle(); err != nil {
			return err
		}
	}
	return nil
}

// object is untyped JSON, which keeps what a Go type would drop or add.
type object = map[string]any

// lookup returns the value at a path, or the zero value if there is none of that type.
func lookup[T any](o object, path ...string) T {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	typed, _ := value.(T)
	return typed
}

func nameOf(o object) string { return lookup[string](o, "metadata", "name") }

// await polls until done reports true or fails.
func await(what string, done func() (bool, error)) error {
	err := wait.PollUntilContextTimeout(context.Background(), 50*time.Millisecond, 3*time.Minute, true,
		func(context.Context) (bool, error) { return done() })
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

// release takes the finalizers off an object, if it exists.
func release(client *controlplane.Client, path string) error {
	patch := object{"metadata": object{"finalizers": nil}}
	return controlplane.Ignore(http.StatusNotFound, client.Call(http.MethodPatch, path, patch, nil))
}
