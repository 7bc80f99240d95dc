// Package coordination holds the rules of the group coordination.k8s.io.
package coordination

import (
	"cmp"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Lease returns the rules of that kind.
func Lease() rules.Kind[*coordinationv1.Lease] {
	return rules.Kind[*coordinationv1.Lease]{
		Meta:  meta.Kind{Namespaced: true, FixedName: true, BareFinalizers: true, BareFinalizersOnUpdate: true}.Always,
		Write: rules.Write[*coordinationv1.Lease]{Prepare: prepareLease, Validate: validateLease},
	}
}

func prepareLease(c *report.Collector, lease, old *coordinationv1.Lease) {
	p, spec, was := report.Root("spec"), &lease.Spec, &cmp.Or(old, &coordinationv1.Lease{}).Spec
	rules.DropDisabled(c, p.Child("strategy"), feature.CoordinatedLeaderElection, &spec.Strategy, was.Strategy)
	rules.DropDisabled(c, p.Child("preferredHolder"), feature.CoordinatedLeaderElection, &spec.PreferredHolder, was.PreferredHolder)
}

func validateLease(c *report.Collector, lease, _ *coordinationv1.Lease) {
	p, spec := report.Root("spec"), &lease.Spec
	if seconds := spec.LeaseDurationSeconds; seconds != nil && *seconds < 1 {
		c.Invalid(p.Child("leaseDurationSeconds"), *seconds, "use 1 or more")
	}
	rules.NilOrNotNegative(c, p.Child("leaseTransitions"), spec.LeaseTransitions)

	switch strategy, at := spec.Strategy, p.Odd(report.LeaseStrategy); {
	case strategy == nil:
	case strings.Contains(string(*strategy), "/"):
		c.QualifiedName(at, string(*strategy))
	case *strategy != coordinationv1.OldestEmulationVersion:
		c.Unsupported(at, string(*strategy), "use %q, or a name under a domain", coordinationv1.OldestEmulationVersion)
	}
	if ptr.Deref(spec.PreferredHolder, "") != "" && ptr.Deref(spec.Strategy, "") == "" {
		c.Forbidden(p.Child("preferredHolder"), "only a coordinated election has a preferred holder: give a strategy, or remove this")
	}
}
