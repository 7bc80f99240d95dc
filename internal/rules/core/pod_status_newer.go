package core

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// The parts of a pod's status that are above the k8s.io/api floor.

// roundNewerStatus is [defaultPodStatus] for the amounts of the pod as a whole.
func roundNewerStatus(c *report.Collector, p *report.Path) {
	if list := report.Newer[corev1.ResourceList](c, p.Child("allocatedResources")); list != nil {
		rounded := list.DeepCopy()
		rules.Round(rounded)
		replaceNewer(c, p.Child("allocatedResources"), &rounded)
	}
	if own := report.Newer[corev1.ResourceRequirements](c, p.Child("resources")); own != nil {
		rounded := own.DeepCopy()
		rules.Round(rounded.Limits)
		rules.Round(rounded.Requests)
		replaceNewer(c, p.Child("resources"), rounded)
	}
}

func replaceNewer[T any](c *report.Collector, p *report.Path, value *T) {
	c.Newer.Add(p.String(), newer.Field{Value: value, Gate: c.Newer[p.String()].Gate})
}

func podVolumeHealth(c *report.Collector, p *report.Path, spec *corev1.PodSpec) {
	reports := report.Newer[[]newer.PodVolumeHealth](c, p)
	if reports == nil {
		return
	}
	seen, volumes := map[string]bool{}, lists.IndexBy(spec.Volumes, func(v *corev1.Volume) string { return v.Name })
	for i, health := range *reports {
		if c.Present(p.Index(i).Child("name"), health.Name, "the name of a volume") && volumes.Find(health.Name) == nil {
			c.NotFound(p.Index(i).Child("name"), health.Name, "the pod has no such volume: name one of spec.volumes")
		}
		unique(c, p.Index(i), seen, health.Name, "volume")
		claim.Health(c, p.Index(i), &health.VolumeHealth)
	}
}

// unique reports a name that seen has, and adds it.
func unique(c *report.Collector, p *report.Path, seen map[string]bool, name, what string) {
	if seen[name] {
		c.Duplicate(p, name, "report each %s once", what)
	}
	seen[name] = true
}

func imageDigests(c *report.Collector, p *report.Path, mounts []corev1.VolumeMountStatus) {
	const limit = 256
	for i := range mounts {
		at := p.Index(i).Child("volumeStatus")
		if status := report.Newer[newer.VolumeStatus](c, at); status != nil && status.Image != nil {
			at, ref := at.Odd(report.ImageStatus).Child("imageRef"), status.Image.ImageRef
			if c.Present(at, ref, "the digest of the image") && len(ref) > limit {
				c.TooLong(at, len(ref), limit)
			}
		}
	}
}

// claimedResources checks what the pod's claims take from the node, in either release's form.
func claimedResources(c *report.Collector, p *report.Path, obj *corev1.Pod) {
	if all := report.Newer[[]newer.ClaimedAmounts](c, p); all != nil {
		used := usedClaims(obj)
		for i, claimed := range *all {
			claimedAmounts(c, p.Index(i), claimed, used)
		}
	}
	if all := report.Newer[[]newer.ClaimedResources](c, p); all != nil {
		claims, used := map[string]bool{}, usedClaims(obj)
		for i, claimed := range *all {
			unique(c, p.Index(i), claims, claimed.ResourceClaimName, "claim")
			claimedEntries(c, p.Index(i), claimed)
			if at := p.Index(i).Child("resourceClaimName"); c.Present(at, claimed.ResourceClaimName, "the name of a ResourceClaim") {
				claimOfPod(c, at, claimed.ResourceClaimName, used)
				claimedValues(c, p.Index(i), claimed)
			}
		}
	}
}

func claimedAmounts(c *report.Collector, p *report.Path, claimed newer.ClaimedAmounts, used sets.Set[string]) {
	c.Present(p.Child("resourceClaimName"), claimed.ResourceClaimName, "the name of a ResourceClaim")
	claimOfPod(c, p.Child("resourceClaimName"), claimed.ResourceClaimName, used)
	if len(claimed.Containers) == 0 {
		c.Required(p.Child("containers"), "name the containers that use the claim")
	}
	if len(claimed.Resources) == 0 {
		c.Required(p.Child("resources"), "give what the claim takes from the node")
	}
	for name, amount := range rules.Sorted(claimed.Resources) {
		if !pod.IsNative(name) {
			c.Invalid(p.Child("resources").Key(string(name)), string(name), "name a resource of the node itself")
		}
		rules.NotNegativeAmount(c, p.Child("resources").Key(string(name)), &amount)
	}
}

// claimedEntries checks that each entry is named, and named once.
func claimedEntries(c *report.Collector, p *report.Path, claimed newer.ClaimedResources) {
	containers, mapped, added := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for i, name := range claimed.Containers {
		unique(c, p.Child("containers").Index(i), containers, name, "container")
	}
	for i, mapping := range claimed.Mapping {
		at := p.Child("mapping").Index(i)
		c.Present(at.Child("name"), string(mapping.Name), "the name of a resource")
		if unique(c, at, mapped, string(mapping.Name), "resource"); mapping.Quantity == nil {
			c.Required(at.Child("quantity"), "give the amount")
		}
	}
	for i, overhead := range claimed.Overhead {
		at := p.Child("overhead").Index(i)
		c.Present(at.Child("name"), string(overhead.Name), "the name of a resource")
		unique(c, at, added, string(overhead.Name), "resource")
	}
}

func claimedValues(c *report.Collector, p *report.Path, claimed newer.ClaimedResources) {
	for i, mapping := range claimed.Mapping {
		at := p.Child("mapping").Index(i)
		nodeResource(c, at.Child("name"), mapping.Name)
		rules.NotNegativeAmount(c, at.Child("quantity"), mapping.Quantity)
	}
	for i, overhead := range claimed.Overhead {
		at := p.Child("overhead").Index(i)
		if nodeResource(c, at.Child("name"), overhead.Name); overhead.PerPod == nil && overhead.PerContainer == nil {
			c.Invalid(at, string(overhead.Name), "give perPod or perContainer")
		}
		rules.NotNegativeAmount(c, at.Child("perPod"), overhead.PerPod)
		rules.NotNegativeAmount(c, at.Child("perContainer"), overhead.PerContainer)
	}
}

func nodeResource(c *report.Collector, p *report.Path, name corev1.ResourceName) {
	if !isCPUOrMemory(name) && !pod.IsHugePages(name) {
		c.Invalid(p, string(name), "use cpu, memory or a size of huge pages")
	}
}

// usedClaims returns the names of the ResourceClaims that a pod names, or that were made for it.
func usedClaims(obj *corev1.Pod) sets.Set[string] {
	used := sets.New[string]()
	for _, named := range obj.Spec.ResourceClaims {
		if named.ResourceClaimName != nil {
			used.Insert(*named.ResourceClaimName)
		}
	}
	for _, made := range obj.Status.ResourceClaimStatuses {
		if made.ResourceClaimName != nil {
			used.Insert(*made.ResourceClaimName)
		}
	}
	if extended := obj.Status.ExtendedResourceClaimStatus; extended != nil {
		used.Insert(extended.ResourceClaimName)
	}
	return used
}

func claimOfPod(c *report.Collector, p *report.Path, name string, used sets.Set[string]) {
	if !used.Has(name) {
		c.Invalid(p, name, "the pod does not use this ResourceClaim: name one that it does")
	}
}
