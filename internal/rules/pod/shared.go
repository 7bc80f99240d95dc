package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// The rules for the parts of a pod spec that other kinds have too.

// NodeSelector checks the node selector at p. An update may have label values
// that are invalid if old, which may be nil, has one.
func NodeSelector(c *report.Collector, p *report.Path, selector, old *corev1.NodeSelector) {
	k := checker{Collector: c}
	if old != nil {
		faults := c.Scratch()
		review := checker{Collector: &faults, reviewing: true}
		review.nodeSelector(p, old)
		k.oldReview = review.oldReview
	}
	k.nodeSelector(p, selector)
}

// Tolerations checks the list at p. It takes only the operators that need no feature gate.
func Tolerations(c *report.Collector, p *report.Path, tolerations []corev1.Toleration) {
	features := c.Features
	c.Features = features.With(feature.TaintTolerationComparisonOperators, false)
	k := checker{Collector: c}
	k.tolerations(p, tolerations)
	c.Features = features
}

// Overhead checks the resources at p that a runtime adds to each pod. The server reports
// a fault of the whole list at holder.
func Overhead(c *report.Collector, holder, p *report.Path, overhead corev1.ResourceList) {
	k := checker{Collector: c}
	k.overhead(holder, p, overhead)
}
