package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// PodTemplate returns the rules of that kind.
func PodTemplate() rules.Kind[*corev1.PodTemplate] {
	return rules.Kind[*corev1.PodTemplate]{
		Meta: meta.Kind{Namespaced: true, Generations: true, FixedName: true}.Always,
		Write: rules.Write[*corev1.PodTemplate]{
			Default: func(on *feature.Set, t *corev1.PodTemplate) { pod.DefaultAndNormalize(on, &t.Template) },
			Prepare: func(c *report.Collector, t, old *corev1.PodTemplate) {
				pod.Prepare(c, report.Root("template"), &t.Template, templateIn(old))
			},
			Validate: func(c *report.Collector, t, old *corev1.PodTemplate) {
				pod.Validate(c, report.Root("template"), pod.Host{}, &t.Template, templateIn(old))
			},
			Warn: warnPodTemplate,
		},
		Pods: func(t *corev1.PodTemplate) rules.Pods {
			return rules.Pods{Field: "template", Template: &t.Template, Unmade: true}
		},
	}
}

// templateIn takes a nil t.
func templateIn(t *corev1.PodTemplate) *corev1.PodTemplateSpec {
	if t == nil {
		return nil
	}
	return &t.Template
}

func warnPodTemplate(c *report.Collector, t, old *corev1.PodTemplate) {
	p := report.Root("template")
	if old == nil || len(rules.Changes(c, p, &t.Template, &old.Template)) > 0 {
		pod.Warn(c, p, &t.Template)
	}
	pod.Advise(c, p, pod.Host{}, &t.Template)
}
