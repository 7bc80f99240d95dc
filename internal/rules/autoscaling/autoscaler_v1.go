package autoscaling

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// AutoscalerV1 returns the rules of the kind HorizontalPodAutoscaler in autoscaling/v1.
// The server keeps one form for both versions, so it checks this one as a v2, with the
// paths of a v2. What v1 has no fields for travels in annotations, as JSON.
func AutoscalerV1() rules.Kind[*autoscalingv1.HorizontalPodAutoscaler] {
	return rules.Kind[*autoscalingv1.HorizontalPodAutoscaler]{
		Meta: autoscalerMeta,
		Write: rules.Write[*autoscalingv1.HorizontalPodAutoscaler]{
			Default:               defaultV1,
			NormalizeForOwnership: roundTrip,
			Prepare:               prepareV1,
			Validate:              validateV1,
			Store: func(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
				if roundTrip(&c.Features, hpa); old != nil {
					roundTrip(&c.Features, old)
				}
			},
			NewGeneration: func(hpa, old *autoscalingv1.HorizontalPodAutoscaler) bool {
				return !quantity.DeepEqual(specAsV2(&feature.Set{}, hpa), specAsV2(&feature.Set{}, old))
			},
		},
		Status: &rules.Status[*autoscalingv1.HorizontalPodAutoscaler]{
			Copy: func(to, from *autoscalingv1.HorizontalPodAutoscaler) { to.Status = from.Status },
			Prepare: func(_ *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
				keepAnnotations(hpa, old, metricsAnnotation, behaviorAnnotation)
			},
			Validate: validateStatusV1,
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

func prepareV1(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
	adviseUnreadable[[]autoscalingv1.MetricSpec](c, hpa, metricsAnnotation)
	adviseUnreadable[autoscalingv2.HorizontalPodAutoscalerBehavior](c, hpa, behaviorAnnotation)
	keepAnnotations(hpa, old, currentMetricsAnnotation, conditionsAnnotation)

	behavior := behaviorOf(hpa)
	dropTolerances(c, annotation(behaviorAnnotation), behavior, specAsV2(&c.Features, old).Behavior)
	setBehavior(&c.Features, hpa, behavior)
}

func validateV1(c *report.Collector, hpa, old *autoscalingv1.HorizontalPodAutoscaler) {
	before, spec := len(c.Errors), specAsV2(&c.Features, hpa)
	validateSpec(c, spec, specAsV2(&c.Features, old))
	if !c.ObjectPaths {
		return
	}
	// Lead from the paths of a v2 back to the object. Its own target is the last metric.
	cpu := report.Root("spec").Child("metrics").Index(len(spec.Metrics) - 1).String()
	for _, err := range c.Errors[before:] {
		switch {
		case hpa.Spec.TargetCPUUtilizationPercentage != nil && strings.HasPrefix(err.Field, cpu):
			err.Field = "spec.targetCPUUtilizationPercentage"
		case strings.HasPrefix(err.Field, "spec.metrics["):
			err.Field, err.Detail = annotation(metricsAnnotation).String(), "as "+err.Field+" of a v2: "+err.Detail
		case strings.HasPrefix(err.Field, "spec.behavior"):
			err.Field, err.Detail = annotation(behaviorAnnotation).String(), "as "+err.Field+" of a v2: "+err.Detail
		case err.Field == "spec.metrics":
			err.Field = "spec.minReplicas"
		}
	}
}

func validateStatusV1(c *report.Collector, hpa, _ *autoscalingv1.HorizontalPodAutoscaler) {
	replicaCounts(c, hpa.Status.CurrentReplicas, hpa.Status.DesiredReplicas)
	for i, condition := range conditionsOf(&c.Features, hpa) {
		asV2 := report.Root("status").Child("conditions").Index(i).Child("observedGeneration")
		rules.NilOrNotNegative(c, annotation(conditionsAnnotation).ReportedAt(asV2), condition.ObservedGeneration)
	}
}

// roundTrip changes hpa as a round trip through the storage version, v2, does.
func roundTrip(on *feature.Set, hpa *autoscalingv1.HorizontalPodAutoscaler) {
	conditions := conditionsOf(on, hpa)
	stored := ToV2(on, hpa)
	defaultAutoscaler(on, stored)
	*hpa = *ToV1(on, stored)
	annotateList(hpa, conditionsAnnotation, conditions)
}
