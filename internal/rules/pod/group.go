package pod

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// group checks the fields above the floor that tie a pod to others: the group that it is
// scheduled with, and who answers for its eviction.
func (k *checker) group(spec *report.Path) {
	p := spec.Child("workloadRef")
	if ref := report.Newer[newer.WorkloadRef](k.Collector, p); ref != nil {
		k.DNSSubdomain(p.Child("name"), ref.Name)
		k.DNSLabel(p.Child("podGroup"), ref.PodGroup)
		if ref.PodGroupReplicaKey != "" {
			k.DNSLabel(p.Child("podGroupReplicaKey"), ref.PodGroupReplicaKey)
		}
	}

	p = spec.Child("schedulingGroup")
	group := report.Newer[newer.SchedulingGroup](k.Collector, p)
	switch {
	case group == nil:
	case group.PodGroupName == nil:
		k.Invalid(p.Child("podGroupName"), "", "name the PodGroup that the pod belongs to")
	default:
		k.DNSSubdomain(p.Child("podGroupName"), *group.PodGroupName)
	}

	if group != nil && report.Newer[responders](k.Collector, spec.Child("evictionResponders")) != nil {
		k.Forbidden(p, "a pod with evictionResponders cannot be in a group: remove one of the two")
	}
}

type responders = []newer.EvictionResponder

// ValidateResponders checks the evictionResponders of a template. It is a part of
// [Validate], but the server does it even where it looks at nothing else in a template.
// Entries that the old template has too pass unchecked.
func ValidateResponders(c *report.Collector, template *report.Path) {
	const maxResponders = 10
	p := template.Child("spec").Child("evictionResponders")
	list := ptr.Deref(report.Newer[responders](c, p), nil)
	if len(list) == 0 {
		return
	}
	old := ptr.Deref(report.OldNewer[responders](c, p), nil)
	if slices.EqualFunc(list, old, sameResponder) {
		return
	}
	if !rules.AtMost(c, p, len(list), maxResponders) {
		return
	}
	k := checker{Collector: c}
	var seen lists.Seen[string]
	for i, responder := range list {
		if seen.Again(responder.Name) {
			c.Duplicate(p.Index(i), responder.Name, "this responder is listed already: remove one")
		}
		if !slices.ContainsFunc(old, func(was newer.EvictionResponder) bool { return sameResponder(was, responder) }) {
			k.responder(p.Index(i), responder)
		}
	}
}

func sameResponder(a, b newer.EvictionResponder) bool {
	return a.Name == b.Name && ptr.Equal(a.Priority, b.Priority)
}

func (k *checker) responder(p *report.Path, responder newer.EvictionResponder) {
	const minPriority, maxPriority = 1000, 100_000
	k.prefixedName(p.Child("name"), responder.Name)
	k.notKubernetesDomain(p.Child("name"), responder.Name)
	if responder.Priority == nil {
		k.Required(p.Child("priority"), "give a priority from %d to %d", minPriority, maxPriority)
	} else {
		k.InRange(p.Child("priority"), int64(*responder.Priority), minPriority, maxPriority)
	}
}
