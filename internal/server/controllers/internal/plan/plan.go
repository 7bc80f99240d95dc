// Package plan holds what the controllers' decisions share. A decision is a pure function
// from objects and the time to a [Step]. It never changes its arguments, and takes each
// list of objects oldest first.
package plan

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/rules"
)

// Verb is what a [Write] does.
type Verb string

// The verbs. Bind and Finalize are the subresources of a pod and of a namespace.
const (
	Create       Verb = "create"
	Update       Verb = "update"
	UpdateStatus Verb = "update-status"
	Delete       Verb = "delete"
	Bind         Verb = "bind"
	Finalize     Verb = "finalize"
)

// Write is one request to the API server.
type Write struct {
	Verb   Verb
	Object rules.Object
	Reason string
	// Options are those of a deletion.
	Options metav1.DeleteOptions
}

// Step is what a controller does next.
type Step struct {
	// Writes are sent in order, until one fails.
	Writes []Write
	// Waiting says what keeps the object from the state that its spec asks for.
	Waiting string
	// Again is when to decide again even if no object changes. The zero time is never.
	Again time.Time
}

// Write adds a write, with the reason for it.
func (s *Step) Write(verb Verb, obj rules.Object, format string, args ...any) {
	s.Writes = append(s.Writes, Write{Verb: verb, Object: obj, Reason: fmt.Sprintf(format, args...)})
}

// Delete adds a deletion with a propagation policy.
func (s *Step) Delete(obj rules.Object, policy metav1.DeletionPropagation, reason string) {
	s.Writes = append(s.Writes, Write{Delete, obj, reason, metav1.DeleteOptions{PropagationPolicy: &policy}})
}

// Wait sets Waiting.
func (s *Step) Wait(format string, args ...any) { s.Waiting = fmt.Sprintf(format, args...) }

// WakeAt moves Again to t, if that is earlier.
func (s *Step) WakeAt(t time.Time) {
	if !t.IsZero() && (s.Again.IsZero() || t.Before(s.Again)) {
		s.Again = t
	}
}

// Stamp returns a time as a server stores it, in whole seconds.
func Stamp(t time.Time) metav1.Time { return metav1.Unix(t.Unix(), 0) }

// Seconds returns a duration of n seconds, or a century if that is shorter.
func Seconds[N int32 | int64](n N) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(int64(n), century)) * time.Second
}

// Backoff returns first, doubled for each failure after the first, and at most limit.
func Backoff(first, limit time.Duration, failures int) time.Duration {
	for ; failures > 1 && first < limit; failures-- {
		first *= 2
	}
	return min(first, limit)
}

// Copy returns a deep copy of obj.
func Copy[T rules.Object](obj T) T { return obj.DeepCopyObject().(T) }

// Filter returns the elements that keep accepts, in a new slice.
func Filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// AllButLast returns list without its last n elements. A negative n, which only a fake can hold, counts as 0.
func AllButLast[T any](list []T, n int) []T { return list[:max(len(list)-max(n, 0), 0)] }

// Count returns how many elements counts accepts.
func Count[T any](list []T, counts func(T) bool) (n int32) {
	for _, element := range list {
		if counts(element) {
			n++
		}
	}
	return n
}
