package fakeclient

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/fakeclient/internal/simulator"
)

// A Simulator runs a cluster's controllers on a fake client:
//
//   - the StatefulSet controller, with revisions, claims, adoption and status;
//   - the garbage collector, for every kind that the fake can list;
//   - stand-ins for the kubelet and for a volume provisioner;
//   - the Endpoints controller.
//
// They run only within [Simulator.Step] and [Simulator.Settle], in the caller's
// goroutine, and write through the client, so that its interceptors, reactors and
// watches see each write. The same calls give the same writes in the same order.
//
// Get one from [Simulate], or from package ctrlfake. It is not safe for concurrent use.
type Simulator simulator.Engine

// MaxSimulatedReplicas is the size of the largest set that a [Simulator] runs.
const MaxSimulatedReplicas = simulator.MaxReplicas

func (s *Simulator) engine() *simulator.Engine { return (*simulator.Engine)(s) }

// Settle runs the controllers until none has anything left to do. That includes a
// rollout that cannot go on, which [Simulator.Stuck] explains. It does not move the clock.
//
// It returns the client's error for a write, unless that is a conflict, which it tries
// again, or the refusal of a set's pod or claim as invalid or forbidden, which leaves
// the set stuck. If ctx ends, or something keeps undoing the controllers' work, the
// error lists the last writes.
func (s *Simulator) Settle(ctx context.Context) error { return s.engine().Settle(ctx) }

// Step runs each controller once, and reports whether any of them wrote. A pod that is
// replaced is deleted in one step, pending after the next and started in the third.
// Errors are those of [Simulator.Settle].
func (s *Simulator) Step(ctx context.Context) (busy bool, err error) { return s.engine().Step(ctx) }

// SetReady says which started pods are ready, from the next step on: all, by default
// and for nil. The function gets a copy of the pod, and is asked again about running
// ones. A pod that is terminating, or has a readiness gate that is not true, is never ready.
func (s *Simulator) SetReady(ready func(*corev1.Pod) bool) { s.engine().SetReady(ready) }

// Now returns the time of the simulated clock, which starts at 2025-01-01T00:00:00Z.
func (s *Simulator) Now() time.Time { return s.engine().Now() }

// Advance moves the clock, as minReadySeconds needs. It runs no controller.
func (s *Simulator) Advance(d time.Duration) { s.engine().Advance(d) }

// Log returns the controllers' writes so far, in order.
func (s *Simulator) Log() Log {
	var log Log
	for _, event := range s.engine().Log() {
		log = append(log, Event(event))
	}
	return log
}

// Stuck returns the sets that waited for something in the last step, by namespace and
// name. After [Simulator.Settle], they wait until the test changes something.
func (s *Simulator) Stuck() []Stuck {
	var all []Stuck
	for _, stuck := range s.engine().Stuck() {
		all = append(all, Stuck(stuck))
	}
	return all
}

// Log is a list of writes.
type Log []Event

// String returns a line for each event.
func (l Log) String() string {
	var text strings.Builder
	for _, event := range l {
		text.WriteString(event.String() + "\n")
	}
	return text.String()
}

// Event is one write of a controller.
type Event struct {
	// Step counts the steps that wrote, from 1. Time is that of the simulated clock.
	Step int
	Time time.Time
	// Controller is "statefulset", "garbage-collector", "kubelet", "binder", "endpoints",
	// or "server" for what a fake has left undone. Verb is "create", "update",
	// "update-status" or "delete".
	Controller, Verb      string
	Kind, Namespace, Name string
	// Reason is for people, and may change.
	Reason string
}

// String returns text such as "2 kubelet: update-status Pod shop/db-0: started, and ready".
func (e Event) String() string { return simulator.Event(e).String() }

// Stuck is a StatefulSet that waits. Pod is the one that it waits for, and is empty if
// the set is being deleted. Reason is for people, and may change.
type Stuck struct{ Namespace, Name, Pod, Reason string }

// String returns text such as "shop/db waits for db-2: the pod is not running and ready".
func (s Stuck) String() string {
	if s.Pod == "" {
		return fmt.Sprintf("%s/%s waits: %s", s.Namespace, s.Name, s.Reason)
	}
	return fmt.Sprintf("%s/%s waits for %s: %s", s.Namespace, s.Name, s.Pod, s.Reason)
}
