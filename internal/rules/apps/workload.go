package apps

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// What the kinds of this group share. For a new object, old is the zero rules.Pods.

// templateField is where each of them has its pod template.
const templateField = "spec.template"

// setMeta is the metadata of a ReplicaSet or a DaemonSet.
func setMeta(on *feature.Set) meta.Kind {
	return meta.Kind{Namespaced: true, Generations: true, FixedName: on.On(feature.SetNamesUnchecked)}
}

// validateReplicated checks the selector and the template of a Deployment or a ReplicaSet.
func validateReplicated(c *report.Collector, pods, old rules.Pods) {
	if replicaSelector(c, report.Root("spec"), pods) {
		validateTemplate(c, pods, old)
	}
	keepsSelector(c, pods, old)
}

// replicaSelector checks the selector of a kind with replicas, and reports whether it
// can be read. If not, the server does not look into the template.
func replicaSelector(c *report.Collector, spec *report.Path, pods rules.Pods) bool {
	if pods.Selector == nil {
		c.Required(spec.Child("selector"), "give the labels by which the controller finds its pods")
	}
	readable := validateSelector(c, spec, pods, nil)
	if !readable {
		c.Invalid(spec.Child("selector"), field.OmitValueType{}, "mend the selector; until then the pod template is not checked")
		pod.ValidateResponders(c, report.Root(templateField))
	}
	return readable
}

// validateSelector requires a selector to match the template, and reports whether it can be read.
func validateSelector(c *report.Collector, spec *report.Path, pods rules.Pods, old *metav1.LabelSelector) bool {
	p, selector := spec.Child("selector"), pods.Selector
	if selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		c.Invalid(p, field.OmitValueType{}, "an empty selector would take every pod in the namespace: give matchLabels")
	}
	return rules.TemplateSelector(c, spec, selector, old, pods.Template.Labels)
}

func validateTemplate(c *report.Collector, pods, old rules.Pods) {
	pod.Validate(c, report.Root(templateField), pod.Host{}, pods.Template, old.Template)
	pod.ValidateLongRunning(c, report.Root(templateField), pods.Template)
}

// keepsSelector requires the selector that an existing object has.
func keepsSelector(c *report.Collector, pods, old rules.Pods) {
	if old.Template != nil {
		rules.Immutable(c, report.Root("spec").Child("selector"), pods.Selector, old.Selector)
	}
}

// warnPods gives the advice for a workload's pods. The server repeats its own warnings
// only if an update has changed something.
func warnPods(c *report.Collector, host pod.Host, pods rules.Pods, changed bool) {
	if changed {
		pod.Warn(c, report.Root(templateField), pods.Template)
	}
	pod.Advise(c, report.Root(templateField), host, pods.Template)
}

// podCount checks a count in a status that is a part of status.replicas.
func podCount(c *report.Collector, p *report.Path, count, all int32) {
	c.NotNegative(p, int64(count))
	if count > all {
		c.Invalid(p, count, "use at most status.replicas, %d", all)
	}
}

// readyPods checks the counts of ready and of available pods in the status at p.
func readyPods(c *report.Collector, p *report.Path, all, ready, available int32) {
	c.NotNegative(p.Child("replicas"), int64(all))
	podCount(c, p.Child("readyReplicas"), ready, all)
	podCount(c, p.Child("availableReplicas"), available, all)
	if available > ready {
		c.Invalid(p.Child("availableReplicas"), available, "an available pod is ready too: use at most readyReplicas, %d", ready)
	}
}

func collisionCount(c *report.Collector, p *report.Path, count, old *int32) {
	rules.NilOrNotNegative(c, p, count)
	if old != nil && (count == nil || *count < *old) {
		c.Invalid(p, ptr.Deref(count, 0), "this count cannot fall or go away: use %d or more", *old)
	}
}

// dropTerminating drops the count of terminating pods from a status while its gate is off.
func dropTerminating(c *report.Collector, count **int32, old *int32) {
	rules.DropDisabled(c, report.Root("status").Child("terminatingReplicas"), feature.DeploymentReplicaSetTerminatingReplicas, count, old)
}
