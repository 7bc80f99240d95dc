package pod

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

func (k *checker) podResources(spec *report.Path) {
	k.overhead(spec.Child("overhead"), spec.Odd(report.OverheadList), k.spec.Overhead)

	r, p := k.spec.Resources, spec.Child("resources")
	if r == nil || !k.On(feature.PodLevelResources) { // what an update keeps of a disabled gate goes unchecked
		return
	}
	if k.runsOn(corev1.Windows) && k.On(feature.WindowsPodResourcesRefused) {
		k.Forbidden(p, "a Windows pod cannot have this: remove it")
		return
	}
	if r.Claims != nil {
		k.Forbidden(p.Child("claims"), "only containers use claims: move it there")
	}
	k.requirements(p, r, ofPod)

	k.coversContainers(p, r)

	for i := range k.spec.Containers {
		limits := k.spec.Containers[i].Resources.Limits
		for _, name := range slices.Sorted(maps.Keys(limits)) {
			if podLimit, ok := r.Limits[name]; ok && Exceeds(limits[name], podLimit) {
				own, _ := quantity.Stored(limits[name])
				k.Invalid(spec.OddIndex(report.ContainerUnderPod, i).OddKey(report.LimitUnderPod, string(name)), quantity.Text(own),
					"use no more than the limit of the whole pod")
			}
		}
	}
}

func (k *checker) coversContainers(p *report.Path, r *corev1.ResourceRequirements) {
	requested := peak(k.spec, requestsOf)
	if !k.On(feature.PodResourcesInPart) {
		for _, name := range slices.Sorted(maps.Keys(requested)) {
			k.cover(p.Child("requests").Key(string(name)), r.Requests[name], requested[name])
		}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.Requests)) {
		if need, ok := requested[name]; ok {
			k.cover(p.Child("requests").Key(string(name)), r.Requests[name], need)
		}
	}
	limited := peak(k.spec, limitsOf)
	for _, name := range slices.Sorted(maps.Keys(r.Limits)) {
		if need, ok := limited[name]; ok && IsHugePages(name) {
			k.cover(p.Child("limits").Key(string(name)), r.Limits[name], need)
		}
	}
}

// cover requires an amount of the pod's to be at least what its containers need.
func (k *checker) cover(p *report.Path, own, need resource.Quantity) {
	if Exceeds(need, own) {
		own, _ = quantity.Stored(own)
		k.Invalid(p, quantity.Text(own), "use at least %s, which the containers have together", quantity.Text(need))
	}
}

// Exceeds reports whether a is more than b, as the server stores the two.
func Exceeds(a, b resource.Quantity) bool {
	a, aOK := quantity.Stored(a)
	b, bOK := quantity.Stored(b)
	return aOK && bOK && a.Cmp(b) > 0
}

func (k *checker) overhead(holder, p *report.Path, overhead corev1.ResourceList) {
	list := sorted(nil, overhead)
	k.resourceList(p, list, ofContainer)
	k.hugePagesNeedCPUOrMemory(holder, list)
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
			if at.role == regularRole || podstate.IsSidecar(c) {
				running[name] = total
			}
		}
	}
	for name, total := range running {
		reach(name, total)
	}
	return most
}

// PeakRequests returns the most that a pod's containers request at one time.
func PeakRequests(spec *corev1.PodSpec) corev1.ResourceList { return peak(spec, requestsOf) }

// PeakLimits is [PeakRequests] for their limits.
func PeakLimits(spec *corev1.PodSpec) corev1.ResourceList { return peak(spec, limitsOf) }
