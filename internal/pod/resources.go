package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
)

// scope says whose resources are checked.
type scope bool

const (
	ofContainer scope = false
	ofPod       scope = true
)

// amount returns a quantity as the server would store it, unless it is too large
// to compute with.
func amount(c *report.Collector, p *report.Path, q resource.Quantity) (resource.Quantity, bool) {
	stored, ok := quantity.Stored(q)
	if !ok {
		c.Invalid(p, spelling(q), "use an exponent of at most three digits")
	}
	return stored, ok
}

// spelling takes a copy, because String writes to its receiver.
func spelling(q resource.Quantity) string { return q.String() }

// sortedNames appends the names in list to buffer, in order.
func sortedNames(buffer []corev1.ResourceName, list corev1.ResourceList) []corev1.ResourceName {
	for name := range list {
		buffer = append(buffer, name)
	}
	slices.Sort(buffer)
	return buffer
}

func (k *Checker) requirements(p *report.Path, r *corev1.ResourceRequirements, of scope) {
	k.resourceList(p.Child("limits"), r.Limits, of)
	k.resourceList(p.Child("requests"), r.Requests, of)
	k.requestsWithinLimits(p, r)
	k.hugePagesAccompanied(p, r.Limits, r.Requests)
	k.claimUses(p.Child("claims"), r.Claims)
}

func (k *Checker) resourceList(p *report.Path, list corev1.ResourceList, of scope) {
	var buffer [4]corev1.ResourceName
	for _, name := range sortedNames(buffer[:0], list) {
		p := p.Key(string(name))
		k.resourceName(p, name, of)
		q, ok := amount(k.Collector, p, list[name])
		if !ok {
			continue
		}
		if q.Sign() < 0 {
			k.Invalid(p, spelling(q), "use 0 or more")
		}
		if isCounted(name) && !quantity.Whole(q) {
			k.Invalid(p, spelling(q), "this resource cannot be split: use a whole number")
		}
		if isHugePages(name) && !inWholePages(name, q) && k.refusesPages(of) {
			k.Invalid(p, spelling(q), `use a multiple of the page size, under a name such as "hugepages-2Mi"`)
		}
	}
}

// refusesPages does not count a fault of the pod's own resources as inherited.
func (k *Checker) refusesPages(of scope) bool {
	if of == ofPod {
		return k.Forgiven&indivisibleHugePages == 0
	}
	return k.refuses(indivisibleHugePages)
}

func (k *Checker) requestsWithinLimits(p *report.Path, r *corev1.ResourceRequirements) {
	var buffer [4]corev1.ResourceName
	for _, name := range sortedNames(buffer[:0], r.Requests) {
		limit, limited := r.Limits[name]
		if !limited {
			if !canOvercommit(name) {
				k.Required(p.Child("limits"), "%q cannot be overcommitted: give a limit equal to its request", name)
			}
			continue
		}
		request, requestOK := quantity.Stored(r.Requests[name])
		limit, limitOK := quantity.Stored(limit)
		switch order := request.Cmp(limit); {
		case !requestOK || !limitOK:
		case order != 0 && !canOvercommit(name):
			k.Invalid(p.Child("requests").OddKey(report.NoKey, string(name)), spelling(request),
				"%q cannot be overcommitted: request exactly its limit, %s", name, spelling(limit))
		case order > 0:
			k.Invalid(p.Child("requests").OddKey(report.NoKey, string(name)), spelling(request),
				"request no more %q than its limit, %s", name, spelling(limit))
		}
	}
}

func (k *Checker) hugePagesAccompanied(p *report.Path, lists ...corev1.ResourceList) {
	hugePages := false
	for _, list := range lists {
		for name := range list {
			if name == corev1.ResourceCPU || name == corev1.ResourceMemory {
				return
			}
			hugePages = hugePages || isHugePages(name)
		}
	}
	if hugePages {
		k.Forbidden(p, "huge pages cannot stand alone: add cpu or memory")
	}
}

func (k *Checker) resizePolicy(p *report.Path, policies []corev1.ContainerResizePolicy) {
	seen := map[corev1.ResourceName]bool{}
	for i, policy := range policies {
		if seen[policy.ResourceName] {
			k.Duplicate(p.Index(i), string(policy.ResourceName), "this resource has a policy already: remove one")
		}
		seen[policy.ResourceName] = true

		p := p.OddIndex(report.NoIndex, i)
		restart := p.OddKey(report.NoField, "restartPolicy")
		report.RequiredOneOf(k.Collector, p.OddKey(report.NoField, "resourceName"), policy.ResourceName, corev1.ResourceCPU, corev1.ResourceMemory)
		report.RequiredOneOf(k.Collector, restart, policy.RestartPolicy, corev1.NotRequired, corev1.RestartContainer)
		if k.spec.RestartPolicy == corev1.RestartPolicyNever && policy.RestartPolicy != corev1.NotRequired {
			k.Invalid(restart, string(policy.RestartPolicy), `the pod never restarts: use "NotRequired"`)
		}
	}
}
