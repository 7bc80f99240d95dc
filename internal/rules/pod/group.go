package pod

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/newer"
	"github.com/kuberules/kuberules/internal/report"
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

	if responders := report.Newer[[]newer.EvictionResponder](k.Collector, spec.Child("evictionResponders")); responders != nil {
		k.evictionResponders(spec.Child("evictionResponders"), *responders)
		if group != nil {
			k.Forbidden(p, "a pod with evictionResponders cannot be in a group: remove one of the two")
		}
	}
}

func (k *checker) evictionResponders(p *report.Path, responders []newer.EvictionResponder) {
	const maxResponders, minPriority, maxPriority = 10, 1000, 100_000
	if len(responders) > maxResponders {
		k.Error(field.ErrorTypeTooMany, p, len(responders), "keep at most %d entries", maxResponders)
		return
	}
	seen := map[string]bool{}
	for i, responder := range responders {
		p := p.Index(i)
		if seen[responder.Name] {
			k.Duplicate(p, responder.Name, "this responder is listed already: remove one")
		}
		seen[responder.Name] = true

		k.prefixedName(p.Child("name"), responder.Name)
		k.ownDomain(p.Child("name"), responder.Name)
		if responder.Priority == nil {
			k.Required(p.Child("priority"), "give a priority from %d to %d", minPriority, maxPriority)
		} else {
			k.InRange(p.Child("priority"), int64(*responder.Priority), minPriority, maxPriority)
		}
	}
}
