package autoscaling

import (
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

func needsNoPods(m autoscalingv2.MetricSpec) bool {
	return m.Type == autoscalingv2.ObjectMetricSourceType || m.Type == autoscalingv2.ExternalMetricSourceType
}

// metric checks only the first source that is set, whatever the type says, as the server does.
func metric(c *report.Collector, p *report.Path, m *autoscalingv2.MetricSpec, checkVersion bool) {
	metricType(c, p, m)
	switch {
	case m.Object != nil:
		objectMetric(c, p.Child("object"), m.Object, checkVersion)
	case m.External != nil:
		externalMetric(c, p.Child("external"), m.External)
	case m.Pods != nil:
		podsMetric(c, p.Child("pods"), m.Pods)
	case m.Resource != nil:
		c.Present(p.Child("resource").Child("name"), string(m.Resource.Name), `a resource, such as "cpu"`)
		resourceTarget(c, p.Child("resource").Child("target"), m.Resource.Target)
	case m.ContainerResource != nil:
		containerMetric(c, p.Child("containerResource"), m.ContainerResource)
	}
}

// source is a field of a metric, and the type that goes with it.
type source struct {
	kind  autoscalingv2.MetricSourceType
	field string
	set   bool
}

func metricType(c *report.Collector, p *report.Path, m *autoscalingv2.MetricSpec) {
	sources := [...]source{
		{autoscalingv2.ObjectMetricSourceType, "object", m.Object != nil},
		{autoscalingv2.ExternalMetricSourceType, "external", m.External != nil},
		{autoscalingv2.PodsMetricSourceType, "pods", m.Pods != nil},
		{autoscalingv2.ResourceMetricSourceType, "resource", m.Resource != nil},
		{autoscalingv2.ContainerResourceMetricSourceType, "containerResource", m.ContainerResource != nil},
	}
	c.Present(p.Child("type"), string(m.Type), "the metric's type")
	report.OneOf(c, p.Child("type"), m.Type, sources[0].kind, sources[1].kind, sources[2].kind, sources[3].kind, sources[4].kind)
	for _, s := range sources {
		switch {
		case s.kind == m.Type && !s.set:
			c.Required(p.Child(s.field), "a metric of the type %s is described here: fill it in", s.kind)
		case s.kind != m.Type && s.set && slices.ContainsFunc(sources[:], func(other source) bool { return other.set && other != s }):
			c.Forbidden(p.Child(s.field), "a metric has one source, the one that its type names: remove this, or give it an entry of its own")
		}
	}
}

func objectMetric(c *report.Collector, p *report.Path, m *autoscalingv2.ObjectMetricSource, checkVersion bool) {
	reference(c, p.Child("describedObject"), m.DescribedObject)
	if checkVersion {
		apiVersion(c, p.Child("describedObject").Child("apiVersion"), m.DescribedObject.APIVersion, true)
	}
	customMetric(c, p, m.Metric, m.Target)
	needsValue(c, p.Child("target"), m.Target)
}

func externalMetric(c *report.Collector, p *report.Path, m *autoscalingv2.ExternalMetricSource) {
	customMetric(c, p, m.Metric, m.Target)
	needsValue(c, p.Child("target"), m.Target)
	if m.Target.Value != nil && m.Target.AverageValue != nil {
		c.Forbidden(p.Child("target").Child("value"), "averageValue is set too: keep one of the two")
	}
}

func podsMetric(c *report.Collector, p *report.Path, m *autoscalingv2.PodsMetricSource) {
	customMetric(c, p, m.Metric, m.Target)
	if m.Target.AverageValue == nil {
		c.Required(p.Child("target").Child("averageValue"), "give the value to aim at in each pod")
	}
}

func containerMetric(c *report.Collector, p *report.Path, m *autoscalingv2.ContainerResourceMetricSource) {
	if c.Present(p.Child("name"), string(m.Name), `a resource, such as "cpu"`) {
		pod.ResourceName(c, p.Child("name"), m.Name)
	}
	c.RequiredDNSLabel(p.Child("container"), m.Container, "the container's name")
	resourceTarget(c, p.Child("target"), m.Target)
}

func customMetric(c *report.Collector, p *report.Path, id autoscalingv2.MetricIdentifier, t autoscalingv2.MetricTarget) {
	c.RequiredPathSegment(p.Child("metric").Child("name"), id.Name, "the metric's name")
	target(c, p.Child("target"), t)
}

func needsValue(c *report.Collector, p *report.Path, t autoscalingv2.MetricTarget) {
	if t.Value == nil && t.AverageValue == nil {
		c.Required(p.Child("averageValue"), "give value or averageValue")
	}
}

func resourceTarget(c *report.Collector, p *report.Path, t autoscalingv2.MetricTarget) {
	target(c, p, t)
	switch {
	case t.AverageUtilization == nil && t.AverageValue == nil:
		c.Required(p.Child("averageUtilization"), "give averageUtilization or averageValue")
	case t.AverageUtilization != nil && t.AverageValue != nil:
		c.Forbidden(p.Child("averageValue"), "averageUtilization is set too: keep one of the two")
	}
}

func target(c *report.Collector, p *report.Path, t autoscalingv2.MetricTarget) {
	c.Present(p.Child("type"), string(t.Type), "the target's type")
	if types := []autoscalingv2.MetricTargetType{autoscalingv2.UtilizationMetricType, autoscalingv2.ValueMetricType, autoscalingv2.AverageValueMetricType}; !slices.Contains(types, t.Type) {
		c.Invalid(p.Child("type"), string(t.Type), "use %s", report.Choices(types...))
	}
	positive(c, p.Child("value"), t.Value)
	positive(c, p.Child("averageValue"), t.AverageValue)
	if t.AverageUtilization != nil && *t.AverageUtilization < 1 {
		c.Invalid(p.Child("averageUtilization"), *t.AverageUtilization, "use a percentage of 1 or more")
	}
}

func positive(c *report.Collector, p *report.Path, amount *resource.Quantity) {
	if amount != nil && amount.Sign() <= 0 {
		c.Invalid(p, quantity.Text(*amount), "use an amount above 0")
	}
}
