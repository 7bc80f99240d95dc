// Package upgrade works out what happens when a tool sends one version of a manifest to
// a cluster that holds an earlier one, knowing only the two files.
package upgrade

import (
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/effect"
	"github.com/kuberules/kuberules/internal/request/patching"
)

// Result is the server's answer to a tool's update, and what that changes.
type Result struct {
	Errors field.ErrorList
	// Stored is the zero value beside errors.
	Stored kinds.Object
	// Losses are where Stored is not what the new file says.
	Losses []Fault
	effect.Result
}

// Update is the step from one version of an object to the next.
type Update struct {
	// TooWide is set if a map or list has more than [MaxWidth] entries. Each tool is then taken to replace the object.
	TooWide bool

	old, next     *unstructured.Unstructured
	before, after options.Set
	// sent is next, decoded.
	sent    kinds.Object
	results map[method]Result
}

// MaxWidth bounds the time of a merge, which grows with the square of the entries.
const MaxWidth = 1000

// method is all that tells the updates of two tools apart.
type method struct {
	serverSide bool
	nonForcing string
}

// New returns the update by next, with the settings after, of what a cluster with the settings
// before has stored of old. An old object that was read from a cluster is taken as it is.
// Both objects are the Update's to change. An error says why they cannot be compared.
func New(next, old *unstructured.Unstructured, before, after options.Set) (_ *Update, err error) {
	if next == nil || old == nil {
		return nil, errors.New("the old object has a value that JSON cannot hold")
	}
	for _, name := range []string{"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields"} {
		unstructured.RemoveNestedField(next.Object, "metadata", name)
	}
	u := &Update{before: before, after: after, results: map[method]Result{}}
	u.TooWide = max(patching.Width(next.Object), patching.Width(old.Object)) > MaxWidth
	if u.next, u.sent, err = withoutPlaceholders(next, &after); err != nil {
		return nil, err
	}
	if u.old, _, err = withoutPlaceholders(old, &before); err != nil {
		return nil, fmt.Errorf("the cluster would not have stored the old one: %w", err)
	}
	return u, nil
}

// By returns the outcome of the update by a tool, which [Manifest.Faults] has passed. The
// result must not be changed. An error says why the objects cannot be compared.
func (u *Update) By(tool Tool) (result Result, err error) {
	m := method{serverSide: tool.ServerSide && !u.TooWide}
	if m.serverSide && slices.Contains(appliersOf(u.old), tool.NonForcingManager) {
		m.nonForcing = tool.NonForcingManager
	}
	result, known := u.results[m]
	switch {
	case known:
	case m.serverSide:
		result, err = u.byApply(m.nonForcing)
	default:
		result, err = u.byPatch()
	}
	if err == nil {
		u.results[m] = result
	}
	return result, err
}

// send runs a patch or an apply. The error is for one that does not get as far as validation.
func (u *Update) send(write *patching.Write, live *unstructured.Unstructured) (Result, error) {
	stored, answer, err := write.Admit()
	switch {
	case err == nil:
		return Result{Stored: stored, Result: u.explain(stored, live, true)}, nil
	case apierrors.IsInvalid(err):
		return Result{Errors: withoutStandIns(answer.Errors), Result: u.explain(u.sent, live, false)}, nil
	}
	return Result{}, err
}

// byReplacing answers as for a plain update, which inherits what the cluster has filled in.
func (u *Update) byReplacing(live *unstructured.Unstructured) (Result, error) {
	update, err := request.New(request.Update, u.next, live, u.after)
	if err != nil {
		return Result{}, err
	}
	update.Object.Kind.Rules.Inherit(update.Object.Typed, update.Old.Typed)
	result := Result{Result: u.explain(u.sent, live, false)}
	if answer, err := update.Admit(); err == nil {
		result.Stored = update.Object
	} else {
		result.Errors = withoutStandIns(answer.Errors)
	}
	return result, nil
}

// explain returns what replacing live with next changes, or nothing if next is invalid in itself.
func (u *Update) explain(next kinds.Object, live *unstructured.Unstructured, merged bool) effect.Result {
	opts := u.after
	opts.Write.Merged = merged
	old, err := request.Copy(live, &opts)
	if err != nil {
		return effect.Result{}
	}
	update, err := request.Of(request.Update, next.DeepCopy(), old, opts)
	if err != nil {
		return effect.Result{}
	}
	result, _ := effect.Of(update)
	return result
}
