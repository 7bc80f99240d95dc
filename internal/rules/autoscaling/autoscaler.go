package autoscaling

import (
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Autoscaler returns the rules of the kind HorizontalPodAutoscaler in autoscaling/v2.
func Autoscaler() rules.Kind[*autoscalingv2.HorizontalPodAutoscaler] {
	return rules.Kind[*autoscalingv2.HorizontalPodAutoscaler]{
		Meta: autoscalerMeta,
		Write: rules.Write[*autoscalingv2.HorizontalPodAutoscaler]{
			Default: defaultAutoscaler,
			Prepare: func(c *report.Collector, hpa, old *autoscalingv2.HorizontalPodAutoscaler) {
				dropTolerances(c, report.Root("spec").Child("behavior"), hpa.Spec.Behavior, specOf(old).Behavior)
			},
			Validate: func(c *report.Collector, hpa, old *autoscalingv2.HorizontalPodAutoscaler) {
				validateSpec(c, &hpa.Spec, specOf(old))
			},
		},
		Status: &rules.Status[*autoscalingv2.HorizontalPodAutoscaler]{
			Copy: func(to, from *autoscalingv2.HorizontalPodAutoscaler) { to.Status = from.Status },
			Validate: func(c *report.Collector, hpa, _ *autoscalingv2.HorizontalPodAutoscaler) {
				replicaCounts(c, hpa.Status.CurrentReplicas, hpa.Status.DesiredReplicas)
				for i := range hpa.Status.Conditions {
					p := report.Root("status").Child("conditions").Index(i).Child("observedGeneration")
					rules.NilOrNotNegative(c, p, report.Newer[int64](c, p))
				}
			},
		},
	}
}

func autoscalerMeta(on *feature.Set) meta.Kind {
	return meta.Kind{Namespaced: true, FixedName: true, Generations: on.On(feature.HPAGeneration)}
}

// specOf returns an empty spec for the old object of a create.
func specOf(hpa *autoscalingv2.HorizontalPodAutoscaler) *autoscalingv2.HorizontalPodAutoscalerSpec {
	if hpa == nil {
		return &autoscalingv2.HorizontalPodAutoscalerSpec{}
	}
	return &hpa.Spec
}

// defaultUtilization is the target CPU utilization of an autoscaler that names no metric.
const defaultUtilization = 80

func defaultAutoscaler(on *feature.Set, hpa *autoscalingv2.HorizontalPodAutoscaler) {
	rules.FillPointer(&hpa.Spec.MinReplicas, 1)
	if len(hpa.Spec.Metrics) == 0 {
		hpa.Spec.Metrics = []autoscalingv2.MetricSpec{cpuMetric(defaultUtilization)}
	}
	defaultBehavior(hpa.Spec.Behavior)
	dropAnnotations(&hpa.ObjectMeta)
	if on.On(feature.ToleranceAnnotationsDropped) {
		delete(hpa.Annotations, "autoscaling.alpha.kubernetes.io/scale-up-tolerance")
		delete(hpa.Annotations, "autoscaling.alpha.kubernetes.io/scale-down-tolerance")
	}
	if len(hpa.Status.CurrentMetrics) == 0 {
		hpa.Status.CurrentMetrics = nil // the store does not tell the two apart, and JSON does
	}
}

func cpuMetric(utilization int32) autoscalingv2.MetricSpec {
	return autoscalingv2.MetricSpec{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
		Name:   corev1.ResourceCPU,
		Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: &utilization},
	}}
}

// validateSpec checks an autoscaler of either version. For a new one, old is empty.
func validateSpec(c *report.Collector, spec, old *autoscalingv2.HorizontalPodAutoscalerSpec) {
	p := report.Root("spec")
	replicaRange(c, p, spec, old)

	target := spec.ScaleTargetRef
	reference(c, p.Child("scaleTargetRef"), target)
	if unchanged := old.MinReplicas != nil && target.APIVersion == old.ScaleTargetRef.APIVersion && target.Kind == old.ScaleTargetRef.Kind; !unchanged {
		apiVersion(c, p.Child("scaleTargetRef").Child("apiVersion"), target.APIVersion, target.Kind == "ReplicationController")
	}

	checkVersions := !slices.ContainsFunc(old.Metrics, func(m autoscalingv2.MetricSpec) bool {
		return m.Type == autoscalingv2.ObjectMetricSourceType && m.Object != nil && !isGroupVersion(m.Object.DescribedObject.APIVersion)
	})
	for i := range spec.Metrics {
		metric(c, p.Child("metrics").Index(i), &spec.Metrics[i], checkVersions)
	}
	if *spec.MinReplicas == 0 && !slices.ContainsFunc(spec.Metrics, needsNoPods) {
		c.Forbidden(p.Child("metrics"), "without pods there is nothing to measure: add a metric of the type Object or External, or raise minReplicas")
	}
	if spec.Behavior != nil {
		scalingRules(c, p.Child("behavior").Child("scaleUp"), spec.Behavior.ScaleUp)
		scalingRules(c, p.Child("behavior").Child("scaleDown"), spec.Behavior.ScaleDown)
	}
}

func replicaRange(c *report.Collector, p *report.Path, spec, old *autoscalingv2.HorizontalPodAutoscalerSpec) {
	least, most := *spec.MinReplicas, spec.MaxReplicas
	if c.On(feature.HPAScaleToZero) || ptr.Deref(old.MinReplicas, 1) == 0 {
		c.NotNegative(p.Child("minReplicas"), int64(least))
	} else if least < 1 {
		c.Invalid(p.Child("minReplicas"), least, "use 1 or more: 0 takes the feature gate %s", feature.HPAScaleToZero.Name())
	}
	if most == 0 && c.On(feature.MaxReplicasRequired) {
		c.Required(p.Child("maxReplicas"), "give the greatest number of pods")
	} else if most < 1 {
		c.Invalid(p.Child("maxReplicas"), most, "give the greatest number of pods, 1 or more")
	}
	if most < least {
		c.Invalid(p.Child("maxReplicas"), most, "use at least minReplicas, %d", least)
	}
}

func reference(c *report.Collector, p *report.Path, ref autoscalingv2.CrossVersionObjectReference) {
	c.RequiredPathSegment(p.Child("kind"), ref.Kind, "the object's kind")
	c.RequiredPathSegment(p.Child("name"), ref.Name, "the object's name")
}

func apiVersion(c *report.Collector, p *report.Path, value string, mayBeCore bool) {
	if version, err := schema.ParseGroupVersion(value); c.On(feature.AutoscalerAPIVersion) && (err != nil || (version.Group == "" && !mayBeCore)) {
		c.Invalid(p, value, `give the object's group and version, as in "apps/v1"`)
	}
}

func isGroupVersion(apiVersion string) bool {
	_, err := schema.ParseGroupVersion(apiVersion)
	return err == nil
}

func replicaCounts(c *report.Collector, current, desired int32) {
	c.NotNegative(report.Root("status").Child("currentReplicas"), int64(current))
	c.NotNegative(report.Root("status").Child("desiredReplicas"), int64(desired))
}
