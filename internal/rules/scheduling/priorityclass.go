// Package scheduling holds the defaults and rules of the group scheduling.k8s.io.
package scheduling

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// PriorityClass returns the rules of that kind.
func PriorityClass() rules.Kind[*schedulingv1.PriorityClass] {
	return rules.Kind[*schedulingv1.PriorityClass]{
		Meta: meta.Kind{FixedName: true}.Always,
		Write: rules.Write[*schedulingv1.PriorityClass]{
			Default: func(_ *feature.Set, class *schedulingv1.PriorityClass) {
				rules.FillPointer(&class.PreemptionPolicy, corev1.PreemptLowerPriority)
			},
			Prepare: func(_ *report.Collector, class, old *schedulingv1.PriorityClass) {
				if old == nil {
					class.Generation = 1 // which no update changes
				}
			},
			Validate: validateClass,
		},
	}
}

// SystemValue returns the value of one of the two classes that every cluster has.
func SystemValue(name string) (value int32, ok bool) {
	switch name {
	case "system-cluster-critical":
		return 2_000_000_000, true
	case "system-node-critical":
		return 2_000_001_000, true
	}
	return 0, false
}

func validateClass(c *report.Collector, class, old *schedulingv1.PriorityClass) {
	if old != nil {
		rules.ForbidChange(c, report.Root("value"), class.Value, old.Value)
		rules.Immutable(c, report.Root("preemptionPolicy"), class.PreemptionPolicy, old.PreemptionPolicy)
		return
	}
	const maxValue = 1_000_000_000
	name, p := meta.Name(&class.ObjectMeta), report.Root("metadata").Odd(meta.NameField(&class.ObjectMeta))
	switch value, system := SystemValue(name); {
	case system:
		if class.Value != value || class.GlobalDefault {
			c.Forbidden(p, "this class is the cluster's own: give it the value %d and no globalDefault, or use another name", value)
		}
	case strings.HasPrefix(name, "system-"):
		c.Forbidden(p, `names that start with "system-" are the cluster's own: use another`)
	case class.Value > maxValue:
		c.Forbidden(report.Root("value"), "higher values are the cluster's own: use at most %d", maxValue)
	}
	report.RequiredOneOf(c, report.Root("preemptionPolicy"), *class.PreemptionPolicy, corev1.PreemptLowerPriority, corev1.PreemptNever)
}
