// Package controllers runs Kubernetes' controllers on a server, and stand-ins for its nodes.
//
// Each controller is a row in a table: the kind that it keeps, the changes that wake it, and a
// function that gathers objects, asks a pure function in a package below what to do, and
// sends the writes. A [Manager] runs the rows in its caller's goroutine, and a [Runner] in
// one of its own.
package controllers

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/provisioner"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/scheduler"
)

// The names that other packages need.
const (
	Collector   = "garbagecollector"
	Endpoints   = "endpoint"
	Slices      = "endpointslice"
	Mirroring   = "endpointslicemirroring"
	Accounts    = "serviceaccount"
	RootCA      = "root-ca-cert-publisher"
	Scheduler   = "scheduler"
	Kubelet     = "kubelet"
	Provisioner = "provisioner"
)

// row is what one controller does for one kind.
type row struct {
	name string
	task
	// wakers say which other changes concern an object, beside its own.
	wakers []waker
	// initial creates the objects that a cluster starts with.
	initial func() plan.Step
	// essential means that an object of the kind is stuck without the controller.
	essential bool
}

// task is the kind that a row keeps, or the zero value for all, and how.
type task struct {
	kind schema.GroupKind
	sync func(*pass)
}

// table has the order of a step. The kubelet comes before the workloads, so that each new pod
// is seen pending, and those that only report come last.
func table() []row {
	return []row{
		{name: Collector, task: task{sync: collect}, wakers: []waker{{find: waitingOwners}, {find: dependentsOf, when: isEnding}}},
		{name: "namespace", task: namespaces.each(emptyNamespace), wakers: []waker{{find: itsNamespace, when: isEnding}}},
		{name: Accounts, task: namespaces.each(keepAccount), wakers: []waker{accounts.wakes(itsNamespace)}},
		{name: RootCA, task: namespaces.each(keepRootCA), wakers: []waker{configMaps.wakes(itsNamespace)}},

		{name: Provisioner, task: claims.each(provideVolume), wakers: []waker{{pods.GroupKind(), claimsOf, isEnding}}, initial: provisioner.DefaultClass},
		{name: Provisioner, task: services.each(provideLoadBalancer)},
		{name: Scheduler, task: nodes.each(joinNode), initial: scheduler.InitialNodes},
		{name: Scheduler, task: pods.each(schedule), wakers: []waker{nodes.wakes(allWaiting), claims.wakes(dependentPods), {pods.GroupKind(), allWaiting, isEnding}}},
		{name: Kubelet, task: pods.each(runPod), essential: true, wakers: []waker{
			claims.wakes(dependentPods), configMaps.wakes(dependentPods), secrets.wakes(dependentPods), {nodes.GroupKind(), podsOnNode, relabelled},
		}},

		{name: "cronjob", task: cronJobs.each(syncCronJob), essential: true, wakers: []waker{jobs.wakes(itsController)}},
		{name: "job", task: jobs.each(syncJob), essential: true, wakers: []waker{pods.wakes(controllerOrAdopters)}},
		{name: "job", task: pods.each(releaseJobPod), wakers: []waker{{jobs.GroupKind(), dependentsOf, isJobEnding}}},
		{name: "ttl-after-finished", task: jobs.each(expireJob)},
		// A real controller acts on a change to a ReplicaSet before its Deployment can undo that.
		{name: "replicaset", task: replicaSets.each(syncReplicaSet), essential: true, wakers: []waker{pods.wakes(controllerOrAdopters)}},
		{name: "deployment", task: deployments.each(syncDeployment), essential: true, wakers: []waker{replicaSets.wakes(controllerOrAdopters), {pods.GroupKind(), itsDeployment, isEnding}}},
		{name: "statefulset", task: statefulSets.each(syncStatefulSet), essential: true, wakers: []waker{
			pods.wakes(itsController), pods.wakes(setsByNameSuffix), claims.wakes(setsByNameSuffix), revisions.wakes(controllerOrAdopters),
		}},
		{name: "daemonset", task: daemonSets.each(syncDaemonSet), essential: true, wakers: []waker{
			pods.wakes(controllerOrAdopters), revisions.wakes(controllerOrAdopters), {nodes.GroupKind(), setsForNode, stillExists},
		}},

		{name: "disruption", task: budgets.each(syncBudget), wakers: []waker{pods.wakes(selectingIt)}},
		{name: Endpoints, task: task{services.GroupKind(), syncEndpoints}, wakers: []waker{pods.wakes(selectingIt), endpointsKind.wakes(sameName)}},
		{name: Slices, task: services.each(syncSlices), wakers: []waker{pods.wakes(selectingIt), endpointSlices.wakes(itsService), {nodes.GroupKind(), allOfKind, relabelled}}},
		{name: Mirroring, task: task{endpointsKind.GroupKind(), mirrorEndpoints}, wakers: []waker{services.wakes(sameName), endpointSlices.wakes(itsService)}},
	}
}

// Names returns those of all controllers and stand-ins, in the order in which they run.
func Names() []string {
	var names []string
	for _, r := range table() {
		names = append(names, r.name)
	}
	return slices.Compact(names)
}

// Select returns the names that choices switch on. A choice is "all", a name, or "-name", which
// wins wherever it stands.
func Select(choices []string) ([]string, error) {
	known := Names()
	for _, choice := range choices {
		if choice != "all" && !slices.Contains(known, strings.TrimPrefix(choice, "-")) {
			return nil, fmt.Errorf(`there is no controller %q: give "all", or one of %s, with a leading "-" to leave it out`, choice, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(known, func(name string) bool {
		return slices.Contains(choices, "-"+name) || !slices.Contains(choices, name) && !slices.Contains(choices, "all")
	}), nil
}
