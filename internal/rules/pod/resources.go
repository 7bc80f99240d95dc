package pod

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// scope says whose resources are checked.
type scope bool

const (
	ofContainer scope = false
	ofPod       scope = true
)

// entry is one of a resource list. Walking a map is most of what the rules cost,
// so each list is read once.
type entry struct {
	name   corev1.ResourceName
	amount resource.Quantity
}

func compareName(e entry, name corev1.ResourceName) int { return cmp.Compare(e.name, name) }

// sorted appends the entries of list to buffer, in the order of their names.
func sorted(buffer []entry, list corev1.ResourceList) []entry {
	for name, amount := range list {
		buffer = append(buffer, entry{name, amount})
	}
	slices.SortFunc(buffer, func(a, b entry) int { return compareName(a, b.name) })
	return buffer
}

func (k *checker) requirements(p *report.Path, r *corev1.ResourceRequirements, of scope) {
	var buffers [2][4]entry
	limits, requests := sorted(buffers[0][:0], r.Limits), sorted(buffers[1][:0], r.Requests)
	k.resourceList(p.Child("limits"), limits, of)
	k.resourceList(p.Child("requests"), requests, of)
	k.requestsWithinLimits(p, requests, limits)
	k.hugePagesNeedCPUOrMemory(p, limits, requests)
	k.claimUses(p.Child("claims"), r.Claims)
}

func (k *checker) resourceList(p *report.Path, list []entry, of scope) {
	for _, e := range list {
		p := p.Key(string(e.name))
		k.resourceName(p, e.name, of)
		q, ok := ResourceAmount(k.Collector, p, e.name, e.amount)
		if ok && IsHugePages(e.name) && !inWholePages(e.name, q) && k.refusesPages(of) {
			k.Invalid(p, quantity.Text(q), `use a multiple of the page size, under a name such as "hugepages-2Mi"`)
		}
	}
}

// ResourceAmount checks an amount of the resource name, and returns what [rules.Amount] does.
func ResourceAmount(c *report.Collector, p *report.Path, name corev1.ResourceName, amount resource.Quantity) (resource.Quantity, bool) {
	q, ok := rules.Amount(c, p, amount)
	if q.Sign() < 0 {
		c.Invalid(p, quantity.Text(q), "use 0 or more")
	}
	if isCounted(name) && !quantity.Whole(q) {
		c.Invalid(p, quantity.Text(q), "this resource cannot be split: use a whole number")
	}
	return q, ok
}

// refusesPages does not count a fault of the pod's own resources as inherited.
func (k *checker) refusesPages(of scope) bool {
	if of == ofPod {
		return !k.keeps(indivisibleHugePages)
	}
	return k.refuses(indivisibleHugePages)
}

func (k *checker) requestsWithinLimits(p *report.Path, requests, limits []entry) {
	for _, e := range requests {
		i, limited := slices.BinarySearchFunc(limits, e.name, compareName)
		if !limited {
			if !CanOvercommit(e.name) {
				k.Required(p.Child("limits"), "%q cannot be overcommitted: give a limit equal to its request", e.name)
			}
			continue
		}
		p := p.Child("requests").OddKey(report.NoKey, string(e.name))
		request, requestOK := quantity.Stored(e.amount)
		limit, limitOK := quantity.Stored(limits[i].amount)
		switch order := request.Cmp(limit); {
		case !requestOK || !limitOK:
		case order != 0 && !CanOvercommit(e.name):
			k.Invalid(p, quantity.Text(request), "%q cannot be overcommitted: request exactly its limit, %s", e.name, quantity.Text(limit))
		case order > 0:
			k.Invalid(p, quantity.Text(request), "request no more %q than its limit, %s", e.name, quantity.Text(limit))
		}
	}
}

func (k *checker) hugePagesNeedCPUOrMemory(p *report.Path, lists ...[]entry) {
	hugePages := false
	for _, list := range lists {
		for _, e := range list {
			if e.name == corev1.ResourceCPU || e.name == corev1.ResourceMemory {
				return
			}
			hugePages = hugePages || IsHugePages(e.name)
		}
	}
	if hugePages {
		k.Forbidden(p, "huge pages cannot stand alone: add cpu or memory")
	}
}
