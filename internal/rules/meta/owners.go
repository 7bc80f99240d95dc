package meta

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

func owners(c *report.Collector, list *report.Path, references []metav1.OwnerReference) {
	isRepeat := func(metav1.OwnerReference) bool { return false }
	if len(references) > 1 {
		isRepeat = ownerRepeats()
	}
	controller, kept := -1, 0
	for i, reference := range references {
		if isRepeat(reference) {
			continue // the server removes it before it counts
		}
		if c.On(feature.IndexedOwnerErrors) {
			owner(c, list.Index(i).ReportedAt(list.Index(kept)), &references[i])
		} else {
			owner(c, list.OddIndex(report.NoIndex, i), &references[i])
		}
		kept++
		switch {
		case !ptr.Deref(reference.Controller, false):
		case controller >= 0:
			c.Invalid(list.OddIndex(report.NoIndex, i), reference.Name, "owner %d is the controller already: an object has at most one", controller)
		default:
			controller = i
		}
	}
}

func owner(c *report.Collector, p *report.Path, reference *metav1.OwnerReference) {
	kind := schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind)
	if kind.Version == "" {
		missingInOwner(c, p.Child("apiVersion"), reference.APIVersion, `apiVersion, such as "apps/v1"`)
	}
	if reference.Kind == "" {
		missingInOwner(c, p.Child("kind"), "", "kind")
	}
	if reference.Name == "" {
		missingInOwner(c, p.Child("name"), "", "name")
	}
	if reference.UID == "" {
		missingInOwner(c, p.Child("uid"), "", "uid")
	}
	if kind == (schema.GroupVersionKind{Version: "v1", Kind: "Event"}) {
		c.Invalid(p, reference.Name, "an Event cannot own an object: remove the reference")
	}
}

func missingInOwner(c *report.Collector, p *report.Path, value, what string) {
	if value == "" && c.On(feature.IndexedOwnerErrors) {
		c.Required(p, "give the owner's %s", what)
	} else {
		c.Invalid(p, value, "give the owner's %s", what)
	}
}

// Warn gives the server's warning about metadata.
func Warn(c *report.Collector, m *metav1.ObjectMeta) {
	if repeats := len(m.OwnerReferences) - len(DistinctOwners(m.OwnerReferences)); repeats > 0 {
		p := report.Root("metadata").Child("ownerReferences")
		c.Warn(report.RepeatedOwner, p.ReportedAt(nil), "metadata.ownerReferences repeats %d of its entries, which the server removes: list each owner once", repeats)
	}
}
