package statefulset

import "time"

// MaxCreations caps the creations of one [Step]. Beside them, a step holds at
// most one deletion for each pod that exists or that it creates.
const MaxCreations = 10_000

// Op is what an [Action] does to a pod.
type Op string

// The controller replaces a pod by deleting it, and creating it once it is gone.
// A creation includes the work of [OpCreateClaims] before it, and of [OpOwnClaims] after.
const (
	OpCreate Op = "create"
	OpDelete Op = "delete"
)

// Only [Objects] give these.
const (
	// OpAdopt makes the set the pod's controller.
	OpAdopt Op = "adopt"
	// OpRelease takes the set out of the pod's owners.
	OpRelease Op = "release"
	// OpRelabel gives the pod the labels with its name and its ordinal.
	OpRelabel Op = "relabel"
	// OpCreateClaims creates those of [StatefulSet.ClaimsFor] that do not exist.
	OpCreateClaims Op = "create-claims"
	// OpOwnClaims gives the pod's claims their [StatefulSet.ClaimOwners].
	OpOwnClaims Op = "own-claims"
)

// Action is one request of the controller to the API server.
type Action struct {
	Op Op
	// Pod is the pod's name. Revision is the one to create it at, and is empty
	// for any other Op.
	Pod, Revision, Reason string
}

// Step is one pass of the controller over a set. Either it has Actions, or it is
// Settled, or Wait has a Reason.
type Step struct {
	// Actions are to be carried out in order. Adoptions and releases come first, by
	// name; then the pods in range, by ascending ordinal;
	// then surplus pods, then outdated ones, each
	// descending.
	Actions []Action
	// Status describes the pods as given, before Actions. Its conditions and
	// collision count are copies of the set's, but for [Progressing].
	Status Status
	// Settled says that each ordinal has an available pod, that none is surplus,
	// and that the controller has none left to update. A partition or [OnDelete]
	// may still keep some at an old revision.
	Settled bool
	// Wait says what holds up a set that has no Actions and is not Settled.
	Wait Wait
	// Truncated says that more than [MaxCreations] pods were to be created. The
	// next step goes on with the rest.
	Truncated bool
}

// Wait is the pod that the controller waits for, and why. Pod is empty if the
// set itself is being deleted.
type Wait struct{ Pod, Reason string }

// Plan returns what the controller would do next for set, given the pods that
// exist at the time now. They may come in any order. Those whose names are not
// the set's are ignored, and two with the same name are an error. Time and
// memory follow len(pods) and the actions returned, whatever replicas is.
//
// Revisions are read from the set's status, so a template that the controller
// has not seen yet has no effect. An empty revision stands for the other one,
// and without an updateRevision no pod is taken for outdated. To go on from a
// step, store its Status in the set, as the controller does.
//
// Plan takes each pod for the set's own and its claims for sound. Where that is in
// doubt, use [Objects.Plan].
//
// Plan follows the controller where it departs from the API reference:
//
//   - A percentage in maxUnavailable is rounded down, and a partition is counted
//     from ordinals.start.
//   - [OrderedReady] waits until a pod is available, not merely ready, and
//     updates only while every pod is available and none is surplus.
//   - With "type: RollingUpdate" and no rollingUpdate, missing pods among the
//     lowest status.currentReplicas are made at the current revision.
//   - A pod such as web-01 counts as pod 1, and from 1.34 holds the set up once it is reached.
func Plan(set *StatefulSet, pods []Pod, now time.Time, opts ...Option) (Step, error) {
	state, err := observe(set, pods, now, opts)
	if err != nil {
		return Step{}, err
	}
	return state.next(), nil
}
