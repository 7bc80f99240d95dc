package pod

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
)

func (k *Checker) podResources(spec *report.Path) {
	if overhead := sorted(nil, k.spec.Overhead); len(overhead) > 0 {
		k.resourceList(spec.Odd(report.OverheadList), overhead, ofContainer)
		k.hugePagesAccompanied(spec.Child("overhead"), overhead)
	}

	r, p := k.spec.Resources, spec.Child("resources")
	if r == nil {
		return
	}
	if k.runsOn(corev1.Windows) {
		k.Forbidden(p, "a Windows pod cannot have this: remove it")
		return
	}
	if r.Claims != nil {
		k.Forbidden(p.Child("claims"), "only containers use claims: move it there")
	}
	k.requirements(p, r, ofPod)

	k.covers(p.Child("requests"), r.Requests, peak(k.spec, requestsOf))
	hugePages := maps.Clone(r.Limits)
	maps.DeleteFunc(hugePages, func(name corev1.ResourceName, _ resource.Quantity) bool { return !isHugePages(name) })
	k.covers(p.Child("limits"), hugePages, peak(k.spec, limitsOf))

	for i := range k.spec.Containers {
		limits := k.spec.Containers[i].Resources.Limits
		for _, name := range slices.Sorted(maps.Keys(limits)) {
			if podLimit, ok := r.Limits[name]; ok && exceeds(limits[name], podLimit) {
				own, _ := quantity.Stored(limits[name])
				k.Invalid(spec.OddIndex(report.ContainerUnderPod, i).OddKey(report.LimitUnderPod, string(name)), quantity.Text(own),
					"use no more than the limit of the whole pod")
			}
		}
	}
}

// covers requires each amount of the pod's to be at least what its containers need.
func (k *Checker) covers(p *report.Path, own, needed corev1.ResourceList) {
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if need, ok := needed[name]; ok && exceeds(need, own[name]) {
			have, _ := quantity.Stored(own[name])
			k.Invalid(p.Key(string(name)), quantity.Text(have), "use at least %s, which the containers have together", quantity.Text(need))
		}
	}
}

func exceeds(a, b resource.Quantity) bool {
	a, aOK := quantity.Stored(a)
	b, bOK := quantity.Stored(b)
	return aOK && bOK && a.Cmp(b) > 0
}

func requestsOf(c *corev1.Container) corev1.ResourceList { return c.Resources.Requests }

func limitsOf(c *corev1.Container) corev1.ResourceList { return c.Resources.Limits }

// peak returns the most that a pod's containers hold at one time. Sidecars stay
// from their start on; other init containers run alone beside them.
func peak(spec *corev1.PodSpec, listOf func(*corev1.Container) corev1.ResourceList) corev1.ResourceList {
	running, most := corev1.ResourceList{}, corev1.ResourceList{}
	reach := func(name corev1.ResourceName, total resource.Quantity) {
		if highest, ok := most[name]; !ok || total.Cmp(highest) > 0 {
			most[name] = total
		}
	}
	for at, c := range containers(spec) {
		if at.role == ephemeralRole {
			break
		}
		for name, q := range listOf(c) {
			q, _ = quantity.Stored(q)
			total := running[name].DeepCopy()
			total.Add(q)
			if at.role == initRole {
				reach(name, total)
			}
			if at.role == regularRole || isSidecar(c) {
				running[name] = total
			}
		}
	}
	for name, total := range running {
		reach(name, total)
	}
	return most
}
