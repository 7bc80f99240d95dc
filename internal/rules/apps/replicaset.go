package apps

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// ReplicaSet returns the rules of that kind.
func ReplicaSet() rules.Kind[*appsv1.ReplicaSet] {
	return rules.Kind[*appsv1.ReplicaSet]{
		Meta: setMeta,
		Write: rules.Write[*appsv1.ReplicaSet]{
			Default: func(on *feature.Set, set *appsv1.ReplicaSet) {
				rules.FillPointer(&set.Spec.Replicas, 1)
				pod.DefaultAndNormalize(on, &set.Spec.Template)
			},
			Prepare: func(c *report.Collector, set, old *appsv1.ReplicaSet) {
				pod.Prepare(c, report.Root(templateField), &set.Spec.Template, replicaSetPods(old).Template)
			},
			Validate: validateReplicaSet,
			Warn:     warnReplicaSet,
		},
		Diff: rules.Diff[*appsv1.ReplicaSet]{
			Inherit: func(desired, live *appsv1.ReplicaSet) {
				// The controller of a Deployment that owns the set writes these.
				meta.Inherit(&desired.Annotations, live.Annotations, revisionAnnotation, revisionAnnotation+"-history",
					"deployment.kubernetes.io/desired-replicas", "deployment.kubernetes.io/max-replicas")
			},
			Consequences: onlyScales(func(set *appsv1.ReplicaSet) *int32 { return set.Spec.Replicas }),
		},
		Status: &rules.Status[*appsv1.ReplicaSet]{
			Copy: func(to, from *appsv1.ReplicaSet) { to.Status = from.Status },
			Prepare: func(c *report.Collector, set, old *appsv1.ReplicaSet) {
				dropTerminating(c, &set.Status.TerminatingReplicas, old.Status.TerminatingReplicas)
			},
			Validate: validateReplicaSetStatus,
		},
		Scale: rules.WorkloadScale(func(obj *appsv1.ReplicaSet) (**int32, int32, *metav1.LabelSelector) {
			return &obj.Spec.Replicas, obj.Status.Replicas, obj.Spec.Selector
		}),
		Pods: replicaSetPods,
	}
}

func replicaSetPods(set *appsv1.ReplicaSet) rules.Pods {
	if set == nil {
		return rules.Pods{}
	}
	return rules.Pods{Field: templateField, Template: &set.Spec.Template, Selector: set.Spec.Selector}
}

func validateReplicaSet(c *report.Collector, set, old *appsv1.ReplicaSet) {
	p := report.Root("spec")
	c.NotNegative(p.Child("replicas"), int64(*set.Spec.Replicas))
	c.NotNegative(p.Child("minReadySeconds"), int64(set.Spec.MinReadySeconds))
	validateReplicated(c, replicaSetPods(set), replicaSetPods(old))
}

func warnReplicaSet(c *report.Collector, set, old *appsv1.ReplicaSet) {
	if old == nil {
		rules.WarnHostName(c, &set.ObjectMeta)
	}
	warnPods(c, pod.Host{}, replicaSetPods(set), old == nil || rules.SpecChanged(c, &set.Spec, &old.Spec))
}

func validateReplicaSetStatus(c *report.Collector, set, _ *appsv1.ReplicaSet) {
	p, status := report.Root("status"), &set.Status
	c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	readyPods(c, p, status.Replicas, status.ReadyReplicas, status.AvailableReplicas)
	podCount(c, p.Child("fullyLabeledReplicas"), status.FullyLabeledReplicas, status.Replicas)
	rules.NilOrNotNegative(c, p.Child("terminatingReplicas"), status.TerminatingReplicas)
}
