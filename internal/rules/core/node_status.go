package core

import (
	"regexp"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
)

func prepareNodeStatus(_ *report.Collector, node, old *corev1.Node) {
	if old.Status.Config == nil {
		node.Status.Config = nil
	}
}

// storeNode applies what the store does to empty lists. An empty allocatable is read back as none, and gets its default.
func storeNode(_ *report.Collector, node, _ *corev1.Node) {
	for i := range node.Status.Images {
		rules.NilIfEmpty(node, &node.Status.Images[i].Names)
	}
	if len(node.Status.Allocatable) == 0 && !rules.EndsDeletion(node) {
		node.Status.Allocatable = node.Status.Capacity.DeepCopy()
	}
}

// dropDisabledNodeStatus takes a nil old.
func dropDisabledNodeStatus(c *report.Collector, node, old *corev1.Node) {
	p, status := report.Root("status"), &node.Status
	if len(status.RuntimeHandlers) > 0 && !c.On(feature.RecursiveReadOnlyMounts) && !c.On(feature.UserNamespacesSupport) {
		c.WarnDropped(p.Child("runtimeHandlers"), feature.RecursiveReadOnlyMounts)
		status.RuntimeHandlers = nil
	}
	var oldFeatures *corev1.NodeFeatures
	if old != nil {
		oldFeatures = old.Status.Features
	}
	rules.DropDisabled(c, p.Child("features"), feature.SupplementalGroupsPolicy, &status.Features, oldFeatures)
}

func nodeStatus(c *report.Collector, p *report.Path, status *corev1.NodeStatus) {
	for name, amount := range rules.Sorted(status.Capacity) {
		pod.ResourceAmount(c, p.Child("capacity").OddKey(report.DottedKey, string(name)), name, amount)
	}
	for name, amount := range rules.Sorted(status.Allocatable) {
		pod.ResourceAmount(c, p.Child("allocatable").OddKey(report.DottedKey, string(name)), name, amount)
	}
	if features := report.Newer[[]string](c, p.Child("declaredFeatures")); features != nil {
		declaredFeatures(c, p.Child("declaredFeatures"), *features)
	}
}

// nodeSwap is the one rule that the server does not apply to an update of the status.
func nodeSwap(c *report.Collector, p *report.Path, swap *corev1.NodeSwapStatus) {
	if swap != nil && swap.Capacity != nil && *swap.Capacity <= 0 {
		c.Invalid(p.ReportedAt(report.Root("metadata").Child("nodeSwapStatus")).Child("capacity"), *swap.Capacity, "use a number of bytes above 0, or remove it")
	}
}

// featureName is a name in upper camel case, with qualifiers after slashes.
var featureName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Z][[:alnum:]]*(/[[:alpha:]][[:alnum:]]*)*$`)
})

func declaredFeatures(c *report.Collector, p *report.Path, features []string) {
	for i, name := range features {
		if len(name) > validation.DNS1123SubdomainMaxLength || !featureName().MatchString(name) {
			c.Invalid(p.Index(i), name, `use at most %d letters and digits with a capital first, as in "MyFeature" or "MyFeature/part"`, validation.DNS1123SubdomainMaxLength)
		}
		switch {
		case i == 0:
		case name == features[i-1]:
			c.Duplicate(p.Index(i), name, "this feature is listed already: remove one")
		case name < features[i-1]:
			c.Invalid(p.Index(i), name, "sort the list: this belongs before %q", features[i-1])
		}
	}
}

// updatedNodeStatus is what the server lets pass in a new node.
func updatedNodeStatus(c *report.Collector, p *report.Path, status *corev1.NodeStatus) {
	var seen lists.Seen[corev1.NodeAddress]
	for i, address := range status.Addresses {
		if seen.Again(address) {
			c.Duplicate(p.Child("addresses").Index(i), address.Address, "this address is listed already: remove one")
		}
	}
	if config := status.Config; config != nil {
		configSource(c, p.Child("config").Child("assigned"), config.Assigned, true)
		configSource(c, p.Child("config").Child("active"), config.Active, true)
		configSource(c, p.Child("config").Child("lastKnownGood"), config.LastKnownGood, true)
	}
}

// configSource checks a reference to a kubelet's configuration. One in the status names a
// version of its ConfigMap, and one in the spec must not.
func configSource(c *report.Collector, p *report.Path, source *corev1.NodeConfigSource, inStatus bool) {
	switch {
	case source == nil:
		return
	case source.ConfigMap == nil:
		c.Invalid(p, field.OmitValueType{}, "give a configMap, or remove this")
		return
	}
	ref, at := source.ConfigMap, p.Child("configMap")
	c.RequiredDNSLabel(at.Child("namespace"), ref.Namespace, "the ConfigMap's namespace")
	c.RequiredDNSSubdomain(at.Child("name"), ref.Name, "the ConfigMap's name")
	if c.Present(at.Child("kubeletConfigKey"), ref.KubeletConfigKey, "the key that holds the configuration") {
		c.ConfigKey(at.Child("kubeletConfigKey"), ref.KubeletConfigKey)
	}
	version := func(name, value string) {
		if inStatus {
			c.Present(at.Child(name), value, "the ConfigMap's "+name)
		} else if value != "" {
			c.Forbidden(at.Child(name), "only the status names a version of the ConfigMap: remove it")
		}
	}
	version("uid", string(ref.UID))
	version("resourceVersion", ref.ResourceVersion)
}
