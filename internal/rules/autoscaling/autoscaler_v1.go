package autoscaling

import (
	"cmp"
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// AutoscalerV1 returns the rules of the kind HorizontalPodAutoscaler in autoscaling/v1.
// The server keeps one form for both versions, so it checks this one as a v2, with the
// paths of a v2. What v1 has no fields for travels in annotations, as JSON.
func AutoscalerV1() rules.Kind[*autoscalingv1.HorizontalPodAutoscaler] {
	return rules.Kind[*autoscalingv1.HorizontalPodAutoscaler]{
		Meta:    autoscalerMeta,
		Default: defaultV1,
		Prepare: func(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
			keepAnnotations(hpa, old, currentMetricsAnnotation, conditionsAnnotation)
			prepareBehavior(c, hpa, old)
		},
		Validate: validateV1,
		Store: func(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
			if readBack(&c.Features, hpa); old != nil {
				readBack(&c.Features, old)
			}
		},
		NewGeneration: func(hpa, old *autoscalingv1.HorizontalPodAutoscaler) bool {
			return !quantity.DeepEqual(specAsV2(hpa), specAsV2(old))
		},
		Status: &rules.Status[*autoscalingv1.HorizontalPodAutoscaler]{
			Prepare: func(_ *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
				keepAnnotations(hpa, old, metricsAnnotation, behaviorAnnotation)
			},
			Validate: func(c *report.Collector, hpa, _ *autoscalingv1.HorizontalPodAutoscaler) {
				replicaCounts(c, hpa.Status.CurrentReplicas, hpa.Status.DesiredReplicas)
			},
		},
	}
}

func defaultV1(_ *feature.Set, hpa *autoscalingv1.HorizontalPodAutoscaler) {
	rules.FillPointer(&hpa.Spec.MinReplicas, 1)
	if len(annotated[[]autoscalingv1.MetricSpec](hpa, metricsAnnotation)) == 0 {
		rules.FillPointer(&hpa.Spec.TargetCPUUtilizationPercentage, defaultUtilization)
	}
}

// keepAnnotations undoes changes to those that hold the part which a request cannot change.
func keepAnnotations(hpa, old *autoscalingv1.HorizontalPodAutoscaler, keys ...string) {
	for _, key := range keys {
		delete(hpa.Annotations, key)
	}
	if old != nil {
		meta.Inherit(&hpa.Annotations, old.Annotations, keys...)
	}
}

func prepareBehavior(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
	behavior := behaviorOf(hpa)
	dropTolerances(c, report.Root("metadata").Child("annotations").Key(behaviorAnnotation), behavior, specAsV2(old).Behavior)
	setBehavior(&c.Features, hpa, behavior)
}

func validateV1(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
	before, spec := len(c.Errors), specAsV2(hpa)
	validateSpec(c, spec, specAsV2(old))
	if !c.ObjectPaths {
		return
	}
	annotations := report.Root("metadata").Child("annotations")
	cpu := report.Root("spec").Child("metrics").Index(len(spec.Metrics) - 1).String()
	for _, err := range c.Errors[before:] {
		switch {
		case hpa.Spec.TargetCPUUtilizationPercentage != nil && strings.HasPrefix(err.Field, cpu):
			err.Field = "spec.targetCPUUtilizationPercentage"
		case strings.HasPrefix(err.Field, "spec.metrics["):
			err.Field, err.Detail = annotations.Key(metricsAnnotation).String(), "as "+err.Field+" of a v2: "+err.Detail
		case strings.HasPrefix(err.Field, "spec.behavior"):
			err.Field, err.Detail = annotations.Key(behaviorAnnotation).String(), "as "+err.Field+" of a v2: "+err.Detail
		case err.Field == "spec.metrics":
			err.Field = "spec.minReplicas"
		}
	}
}

// readBack makes of hpa what comes out of a store that holds it as a v2.
func readBack(on *feature.Set, hpa *autoscalingv1.HorizontalPodAutoscaler) {
	metrics := annotated[[]autoscalingv1.MetricSpec](hpa, metricsAnnotation)
	if first := slices.IndexFunc(metrics, isCPUUtilization); first >= 0 {
		hpa.Spec.TargetCPUUtilizationPercentage = metrics[first].Resource.TargetAverageUtilization
	}
	annotateList(hpa, metricsAnnotation, slices.DeleteFunc(metrics, isCPUUtilization))

	behavior := behaviorOf(hpa)
	defaultBehavior(behavior)
	setBehavior(on, hpa, behavior)

	readBackCurrentMetrics(hpa)
	annotateList(hpa, conditionsAnnotation, annotated[[]autoscalingv1.HorizontalPodAutoscalerCondition](hpa, conditionsAnnotation))
}

func isCPUUtilization(m autoscalingv1.MetricSpec) bool {
	return m.Type == autoscalingv1.ResourceMetricSourceType && m.Resource != nil && m.Resource.Name == corev1.ResourceCPU && m.Resource.TargetAverageUtilization != nil
}

// readBackCurrentMetrics makes the field and the annotation agree. The annotation wins.
func readBackCurrentMetrics(hpa *autoscalingv1.HorizontalPodAutoscaler) {
	cpu := &hpa.Status.CurrentCPUUtilizationPercentage
	current := annotated[[]autoscalingv1.MetricStatus](hpa, currentMetricsAnnotation)
	if current == nil && *cpu != nil {
		current = []autoscalingv1.MetricStatus{{
			Type:     autoscalingv1.ResourceMetricSourceType,
			Resource: &autoscalingv1.ResourceMetricStatus{Name: corev1.ResourceCPU, CurrentAverageUtilization: *cpu},
		}}
	}
	*cpu = nil
	for _, m := range current {
		if m.Type == autoscalingv1.ResourceMetricSourceType && m.Resource != nil && m.Resource.Name == corev1.ResourceCPU {
			*cpu = cmp.Or(m.Resource.CurrentAverageUtilization, *cpu)
		}
	}
	annotateList(hpa, currentMetricsAnnotation, current)
}
