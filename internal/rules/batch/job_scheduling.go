package batch

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

const maxTopologies, maxSharedClaims = 1, 4

// schedulingAt returns the field at p of the object and of the old one. Either may be nil.
func schedulingAt(c *report.Collector, p *report.Path) (s, old *newer.JobScheduling) {
	return report.Newer[newer.JobScheduling](c, p), report.OldNewer[newer.JobScheduling](c, p)
}

func isGang(s *newer.JobScheduling) bool {
	return s.SchedulingPolicy != nil && s.SchedulingPolicy.Gang != nil
}

// scheduling checks how the pods of the spec at p are placed as a group.
func scheduling(c *report.Collector, p *report.Path, spec *batchv1.JobSpec, isUpdate bool) {
	at := p.Child("scheduling")
	s, old := schedulingAt(c, at)
	if isUpdate {
		updatedScheduling(c, at, s, old)
	} else if s != nil {
		newScheduling(c, at, s)
	}
	if s == nil {
		return
	}

	if mode := s.DisruptionMode; mode != nil && mode.All != nil && mode.Single == nil && (!isGang(s) || s.SchedulingPolicy.Basic != nil) {
		c.Invalid(at.Child("disruptionMode"), field.OmitValueType{}, "only a gang is disrupted all at once: use single, or give schedulingPolicy.gang")
	}
	if isGang(s) && s.SchedulingPolicy.Gang.MinCount != nil {
		if count, parallelism := *s.SchedulingPolicy.Gang.MinCount, ptr.Deref(spec.Parallelism, 1); count > parallelism {
			c.Invalid(at.Child("schedulingPolicy").Child("gang").Child("minCount"), count, "so many pods never run at once: use at most parallelism, %d", parallelism)
		}
	}
}

func newScheduling(c *report.Collector, p *report.Path, s *newer.JobScheduling) {
	groupPolicy(c, p.Child("schedulingPolicy"), s)
	if mode := s.DisruptionMode; mode != nil && (mode.Single != nil) == (mode.All != nil) {
		c.Invalid(p.Child("disruptionMode"), field.OmitValueType{}, "give exactly one of single and all")
	}
	if at := p.Child("schedulingConstraints").Child("topology"); s.SchedulingConstraints != nil && rules.AtMost(c, at, len(s.SchedulingConstraints.Topology), maxTopologies) {
		for i, topology := range s.SchedulingConstraints.Topology {
			if c.Present(at.Index(i).Child("key"), topology.Key, "the key of a node label") {
				c.QualifiedName(at.Index(i).Child("key"), topology.Key)
			}
		}
	}
	if rules.AtMost(c, p.Child("resourceClaims"), len(s.ResourceClaims), maxSharedClaims) {
		sharedClaims(c, p.Child("resourceClaims"), s.ResourceClaims)
	}
}

func groupPolicy(c *report.Collector, p *report.Path, s *newer.JobScheduling) {
	policy := s.SchedulingPolicy
	if policy == nil {
		return
	}
	if (policy.Basic != nil) == (policy.Gang != nil) {
		c.Invalid(p, field.OmitValueType{}, "give exactly one of basic and gang")
	}
	if gang := policy.Gang; gang != nil && gang.MinCount != nil && *gang.MinCount < 1 {
		c.Invalid(p.Child("gang").Child("minCount"), *gang.MinCount, "use 1 or more")
	}
}

func sharedClaims(c *report.Collector, p *report.Path, claims []corev1.PodResourceClaim) {
	var seen lists.Seen[string]
	for i, claim := range claims {
		p := p.Index(i)
		c.RequiredDNSLabel(p.Child("name"), claim.Name, "the name by which the pods know the claim")
		if seen.Again(claim.Name) {
			c.Duplicate(p, claim.Name, "an earlier claim has this name: rename or remove one")
		}
		if (claim.ResourceClaimName != nil) == (claim.ResourceClaimTemplateName != nil) {
			c.Invalid(p, field.OmitValueType{}, "give exactly one of resourceClaimName and resourceClaimTemplateName")
		}
		if name := claim.ResourceClaimName; name != nil {
			c.DNSSubdomain(p.Child("resourceClaimName"), *name)
		}
		if name := claim.ResourceClaimTemplateName; name != nil {
			c.DNSSubdomain(p.Child("resourceClaimTemplateName"), *name)
		}
	}
}

// updatedScheduling lets nothing change but what is inside the policy.
func updatedScheduling(c *report.Collector, p *report.Path, s, old *newer.JobScheduling) {
	if s == nil || old == nil {
		rules.Immutable(c, p, s, old)
		return
	}
	if !c.On(feature.WorkloadWithJob) {
		if changed := rules.Frozen(c, p, s, old); changed != "" {
			c.Forbidden(p, "without the feature gate WorkloadWithJob this cannot change: undo %s", changed)
		}
		return
	}
	rules.Immutable(c, p.Child("schedulingConstraints"), s.SchedulingConstraints, old.SchedulingConstraints)
	rules.Immutable(c, p.Child("disruptionMode"), s.DisruptionMode, old.DisruptionMode)
	rules.Immutable(c, p.Child("resourceClaims"), s.ResourceClaims, old.ResourceClaims)
	if s.SchedulingPolicy == nil || old.SchedulingPolicy == nil {
		rules.Immutable(c, p.Child("schedulingPolicy"), s.SchedulingPolicy, old.SchedulingPolicy)
	} else if !quantity.DeepEqual(s.SchedulingPolicy, old.SchedulingPolicy) {
		groupPolicy(c, p.Child("schedulingPolicy"), s)
	}
}

// keepsGroupPolicy refuses a change between basic and gang in a Job. A CronJob's template may change.
func keepsGroupPolicy(c *report.Collector, p *report.Path) {
	s, old := schedulingAt(c, p)
	if s != nil && old != nil && s.SchedulingPolicy != nil && old.SchedulingPolicy != nil && isGang(s) != isGang(old) {
		rules.Immutable(c, p.Child("schedulingPolicy"), s.SchedulingPolicy, old.SchedulingPolicy)
	}
}
