package autoscaling

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/lists"
)

// specAsV2 returns the spec that the server checks for a v1; an empty one for nil.
func specAsV2(hpa *autoscalingv1.HorizontalPodAutoscaler) *autoscalingv2.HorizontalPodAutoscalerSpec {
	if hpa == nil {
		return specOf(nil)
	}
	spec := &autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference(hpa.Spec.ScaleTargetRef),
		MinReplicas:    hpa.Spec.MinReplicas,
		MaxReplicas:    hpa.Spec.MaxReplicas,
		Metrics:        lists.Map(annotated[[]autoscalingv1.MetricSpec](hpa, metricsAnnotation), metricAsV2),
		Behavior:       behaviorOf(hpa),
	}
	if cpu := hpa.Spec.TargetCPUUtilizationPercentage; cpu != nil {
		spec.Metrics = append(spec.Metrics, cpuMetric(*cpu))
	}
	return spec
}

func metricAsV2(m autoscalingv1.MetricSpec) autoscalingv2.MetricSpec {
	out := autoscalingv2.MetricSpec{Type: autoscalingv2.MetricSourceType(m.Type)}
	if s := m.Object; s != nil {
		out.Object = &autoscalingv2.ObjectMetricSource{
			DescribedObject: autoscalingv2.CrossVersionObjectReference(s.Target),
			Metric:          autoscalingv2.MetricIdentifier{Name: s.MetricName, Selector: s.Selector},
			Target:          targetAsV2(&s.TargetValue, s.AverageValue, nil),
		}
	}
	if s := m.External; s != nil {
		out.External = &autoscalingv2.ExternalMetricSource{
			Metric: autoscalingv2.MetricIdentifier{Name: s.MetricName, Selector: s.MetricSelector},
			Target: targetAsV2(s.TargetValue, s.TargetAverageValue, nil),
		}
	}
	if s := m.Pods; s != nil {
		out.Pods = &autoscalingv2.PodsMetricSource{
			Metric: autoscalingv2.MetricIdentifier{Name: s.MetricName, Selector: s.Selector},
			Target: targetAsV2(nil, &s.TargetAverageValue, nil),
		}
	}
	if s := m.Resource; s != nil {
		out.Resource = &autoscalingv2.ResourceMetricSource{Name: s.Name, Target: targetAsV2(nil, s.TargetAverageValue, s.TargetAverageUtilization)}
	}
	if s := m.ContainerResource; s != nil {
		out.ContainerResource = &autoscalingv2.ContainerResourceMetricSource{
			Name: s.Name, Container: s.Container, Target: targetAsV2(nil, s.TargetAverageValue, s.TargetAverageUtilization),
		}
	}
	return out
}

// targetAsV2 infers the type, which a v1 does not state.
func targetAsV2(value, average *resource.Quantity, utilization *int32) autoscalingv2.MetricTarget {
	t := autoscalingv2.MetricTarget{Type: autoscalingv2.AverageValueMetricType, Value: value, AverageValue: average, AverageUtilization: utilization}
	switch {
	case utilization != nil:
		t.Type = autoscalingv2.UtilizationMetricType
	case value != nil && average == nil:
		t.Type = autoscalingv2.ValueMetricType
	}
	return t
}
