package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

// PodTemplate returns the errors for a pod template at path in another resource;
// a nil path is the root. It must be valid as the template of any workload, and so
// must a pod made from it. Unlike a StatefulSet's, it may have any restartPolicy,
// and needs a valid hostname. Fields are spelt as under [ObjectPaths], and no
// present option changes the answer.
func PodTemplate(template *corev1.PodTemplateSpec, path *field.Path, opts ...Option) field.ErrorList {
	if template == nil {
		return nilObject(path)
	}
	r, p := startEmbedded(opts), report.Under(path)
	template = pod.Without(template, pod.NoGates, true)
	checker := pod.Checker{Collector: &r.Collector}
	checker.Metadata(p, template)
	checker.Spec(p, nil, template)
	pod.AsPod(&r.Collector, p, template)
	return r.Errors
}

// ClaimTemplate is [PodTemplate] for the template of a claim. It may have no name.
func ClaimTemplate(claim *corev1.PersistentVolumeClaim, path *field.Path, opts ...Option) field.ErrorList {
	if claim == nil {
		return nilObject(path)
	}
	r := startEmbedded(opts)
	pod.Claim(&r.Collector, report.Under(path), claim)
	return r.Errors
}

// StatefulSetSpec returns the errors for the spec of a new StatefulSet at path in
// another resource. Fields are spelt as under [ObjectPaths].
func StatefulSetSpec(spec *statefulset.Spec, path *field.Path, opts ...Option) field.ErrorList {
	if spec == nil {
		return nilObject(path)
	}
	r := startEmbedded(opts)
	r.newSpec(report.Under(path), spec)
	return verdict(r, spec, nil, func(c *report.Collector, spec *statefulset.Spec) {
		specBreaches(c, report.Under(path), spec)
	})
}

// startEmbedded leaves out the server's oddities: it never sees these paths.
func startEmbedded(opts []Option) *run {
	r := start(opts)
	r.ObjectPaths, r.options.ObjectPaths = true, true
	return r
}
