package autoscaling

import (
	"cmp"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// ToV2 converts an autoscaler as the server does, without the defaults of v2. The two share no memory.
func ToV2(on *feature.Set, hpa *autoscalingv1.HorizontalPodAutoscaler) *autoscalingv2.HorizontalPodAutoscaler {
	hpa = hpa.DeepCopy()
	out := &autoscalingv2.HorizontalPodAutoscaler{
		TypeMeta:   inVersion(hpa.TypeMeta, "autoscaling/v2"),
		ObjectMeta: hpa.ObjectMeta,
		Spec:       *specAsV2(on, hpa),
		Status: autoscalingv2.HorizontalPodAutoscalerStatus{
			ObservedGeneration: hpa.Status.ObservedGeneration,
			LastScaleTime:      hpa.Status.LastScaleTime,
			CurrentReplicas:    hpa.Status.CurrentReplicas,
			DesiredReplicas:    hpa.Status.DesiredReplicas,
			CurrentMetrics:     lists.Map(currentMetricsOf(hpa), metricStatusAsV2),
			Conditions:         annotated[[]autoscalingv2.HorizontalPodAutoscalerCondition](hpa, conditionsAnnotation),
		},
	}
	dropAnnotations(&out.ObjectMeta)
	return out
}

// specAsV2 returns the spec that the server checks for a v1; an empty one for nil.
func specAsV2(on *feature.Set, hpa *autoscalingv1.HorizontalPodAutoscaler) *autoscalingv2.HorizontalPodAutoscalerSpec {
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
	for _, m := range spec.Metrics {
		if s := m.Object; s != nil && s.Target.AverageValue != nil && s.Target.Value.IsZero() && on.On(feature.ObjectMetricByAverage) {
			s.Target.Value = nil // a v1 cannot leave it out
		}
	}
	if cpu := hpa.Spec.TargetCPUUtilizationPercentage; cpu != nil {
		spec.Metrics = append(spec.Metrics, cpuMetric(*cpu))
	}
	return spec
}

// currentMetricsOf prefers the annotation to the field.
func currentMetricsOf(hpa *autoscalingv1.HorizontalPodAutoscaler) []autoscalingv1.MetricStatus {
	current, cpu := annotated[[]autoscalingv1.MetricStatus](hpa, currentMetricsAnnotation), hpa.Status.CurrentCPUUtilizationPercentage
	if current != nil || cpu == nil {
		return current
	}
	return []autoscalingv1.MetricStatus{{
		Type:     autoscalingv1.ResourceMetricSourceType,
		Resource: &autoscalingv1.ResourceMetricStatus{Name: corev1.ResourceCPU, CurrentAverageUtilization: cpu},
	}}
}

// ToV1 is the reverse of [ToV2]. Of several targets for the CPU's utilization it keeps the first.
func ToV1(on *feature.Set, hpa *autoscalingv2.HorizontalPodAutoscaler) *autoscalingv1.HorizontalPodAutoscaler {
	hpa = hpa.DeepCopy()
	out := &autoscalingv1.HorizontalPodAutoscaler{
		TypeMeta:   inVersion(hpa.TypeMeta, "autoscaling/v1"),
		ObjectMeta: hpa.ObjectMeta,
		Spec: autoscalingv1.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv1.CrossVersionObjectReference(hpa.Spec.ScaleTargetRef),
			MinReplicas:    hpa.Spec.MinReplicas,
			MaxReplicas:    hpa.Spec.MaxReplicas,
		},
		Status: autoscalingv1.HorizontalPodAutoscalerStatus{
			ObservedGeneration: hpa.Status.ObservedGeneration,
			LastScaleTime:      hpa.Status.LastScaleTime,
			CurrentReplicas:    hpa.Status.CurrentReplicas,
			DesiredReplicas:    hpa.Status.DesiredReplicas,
		},
	}
	var others []autoscalingv1.MetricSpec
	for _, m := range hpa.Spec.Metrics {
		if s := m.Resource; m.Type == autoscalingv2.ResourceMetricSourceType && s != nil && s.Name == corev1.ResourceCPU && s.Target.AverageUtilization != nil {
			out.Spec.TargetCPUUtilizationPercentage = cmp.Or(out.Spec.TargetCPUUtilizationPercentage, s.Target.AverageUtilization)
		} else {
			others = append(others, metricAsV1(m))
		}
	}
	for _, m := range hpa.Status.CurrentMetrics {
		if s := m.Resource; m.Type == autoscalingv2.ResourceMetricSourceType && s != nil && s.Name == corev1.ResourceCPU {
			out.Status.CurrentCPUUtilizationPercentage = cmp.Or(s.Current.AverageUtilization, out.Status.CurrentCPUUtilizationPercentage)
		}
	}
	annotateList(out, metricsAnnotation, others)
	annotateList(out, currentMetricsAnnotation, lists.Map(hpa.Status.CurrentMetrics, metricStatusAsV1))
	annotateList(out, conditionsAnnotation, hpa.Status.Conditions)
	setBehavior(on, out, hpa.Spec.Behavior)
	return out
}

// inVersion leaves the apiVersion of a typed client's object empty.
func inVersion(t metav1.TypeMeta, apiVersion string) metav1.TypeMeta {
	if t.APIVersion != "" {
		t.APIVersion = apiVersion
	}
	return t
}
