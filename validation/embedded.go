package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/lists"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/apps"
	"github.com/kuberules/kuberules/internal/rules/claim"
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
	set := embedded(opts)
	c, p := set.Collector(), report.Under(path)
	pod.AsPrepared(&c, p, template, nil, func(template *corev1.PodTemplateSpec) {
		pod.Validate(&c, p, pod.Host{}, template, nil)
		pod.ValidatePods(&c, p, pod.Host{}, template)
	})
	return c.Errors
}

// ClaimTemplate is [PodTemplate] for the template of a claim. It may have no name.
func ClaimTemplate(template *corev1.PersistentVolumeClaim, path *field.Path, opts ...Option) field.ErrorList {
	if template == nil {
		return nilObject(path)
	}
	set := embedded(opts)
	c := set.Collector()
	claim.Template(&c, report.Under(path), template)
	return c.Errors
}

// StatefulSetSpec returns the errors for the spec of a new StatefulSet at path in
// another resource. Fields are spelt as under [ObjectPaths].
func StatefulSetSpec(spec *statefulset.Spec, path *field.Path, opts ...Option) field.ErrorList {
	if spec == nil {
		return nilObject(path)
	}
	set := embedded(opts)
	c := set.Collector()
	apps.NewStatefulSetSpec(&c, report.Under(path), spec)
	if set.Strict {
		apps.StatefulSetSpecBreaches(&c, report.Under(path), spec)
		c.Errors = append(c.Errors, lists.Map(c.Warnings, report.Warning.AsError)...)
	}
	return c.Errors
}

// embedded leaves out the server's oddities: it never sees these paths.
func embedded(opts []Option) options.Set {
	set := options.Apply(opts)
	set.ObjectPaths = true
	return set
}
