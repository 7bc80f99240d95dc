package apps

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// ReplicationController returns the rules of that kind. It belongs to the core group, and
// stands here because it shares most rules with its successor, the ReplicaSet.
func ReplicationController() rules.Kind[*corev1.ReplicationController] {
	return rules.Kind[*corev1.ReplicationController]{
		Meta: func(on *feature.Set) meta.Kind {
			unchecked := on.On(feature.ControllerPrefixUnchecked)
			return meta.Kind{Namespaced: true, Generations: true, AnyPrefix: unchecked, FixedName: unchecked}
		},
		Write: rules.Write[*corev1.ReplicationController]{
			Default: defaultController,
			Prepare: func(c *report.Collector, rc, old *corev1.ReplicationController) {
				if rc.Spec.Template != nil {
					pod.Prepare(c, report.Root(templateField), rc.Spec.Template, controllerTemplate(old))
				}
			},
			Validate: validateController,
			Warn:     warnController,
		},
		Diff: rules.Diff[*corev1.ReplicationController]{
			Consequences: onlyScales(func(rc *corev1.ReplicationController) *int32 { return rc.Spec.Replicas }),
		},
		Pods: controllerPods,
		Status: &rules.Status[*corev1.ReplicationController]{
			Copy: func(to, from *corev1.ReplicationController) { to.Status = from.Status },
			Validate: func(c *report.Collector, rc, _ *corev1.ReplicationController) {
				p, status := report.Root("status"), &rc.Status
				c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
				readyPods(c, p, status.Replicas, status.ReadyReplicas, status.AvailableReplicas)
				podCount(c, p.Child("fullyLabeledReplicas"), status.FullyLabeledReplicas, status.Replicas)
			},
		},
		Scale: &rules.Scale[*corev1.ReplicationController]{
			Path: []string{"spec", "replicas"},
			Get: func(rc *corev1.ReplicationController) (autoscalingv1.ScaleSpec, autoscalingv1.ScaleStatus, error) {
				return autoscalingv1.ScaleSpec{Replicas: ptr.Deref(rc.Spec.Replicas, 1)},
					autoscalingv1.ScaleStatus{Replicas: rc.Status.Replicas, Selector: labels.Set(rc.Spec.Selector).String()}, nil
			},
			Set: func(rc *corev1.ReplicationController, replicas int32) { rc.Spec.Replicas = &replicas },
		},
	}
}

func defaultController(on *feature.Set, rc *corev1.ReplicationController) {
	rules.FillPointer(&rc.Spec.Replicas, 1)
	template := rc.Spec.Template
	if template == nil {
		return
	}
	if len(rc.Spec.Selector) == 0 {
		rc.Spec.Selector = maps.Clone(template.Labels)
	}
	if len(rc.Labels) == 0 {
		rc.Labels = maps.Clone(template.Labels)
	}
	pod.DefaultAndNormalize(on, template)
}

// controllerTemplate takes a nil rc.
func controllerTemplate(rc *corev1.ReplicationController) *corev1.PodTemplateSpec {
	if rc == nil {
		return nil
	}
	return rc.Spec.Template
}

func controllerPods(rc *corev1.ReplicationController) rules.Pods {
	pods := rules.Pods{Field: templateField, Template: cmp.Or(rc.Spec.Template, &corev1.PodTemplateSpec{})}
	if len(rc.Spec.Selector) > 0 {
		pods.Selector = &metav1.LabelSelector{MatchLabels: rc.Spec.Selector}
	}
	return pods
}

func validateController(c *report.Collector, rc, old *corev1.ReplicationController) {
	p, spec := report.Root("spec"), &rc.Spec
	c.NotNegative(p.Child("replicas"), int64(*spec.Replicas))
	c.NotNegative(p.Child("minReadySeconds"), int64(spec.MinReadySeconds))
	if len(spec.Selector) == 0 {
		c.Required(p.Child("selector"), "give the labels by which the controller finds its pods, here or in the template")
	}
	if spec.Template == nil {
		c.Required(p.Child("template"), "give the template of the pods")
	} else {
		if !labels.ValidatedSetSelector(spec.Selector).Matches(labels.Set(spec.Template.Labels)) {
			c.Invalid(p.Child("template").Child("metadata").Child("labels"), field.OmitValueType{}, "the selector does not match these labels: make the two agree")
		}
		validateTemplate(c, controllerPods(rc), rules.Pods{Template: controllerTemplate(old)})
	}
	if old != nil {
		unconvertedFields(c, rc, old)
	}
}

// unconvertedFields is for a controller that was converted from a ReplicaSet. An annotation
// names each field that it could not take over.
func unconvertedFields(c *report.Collector, rc, old *corev1.ReplicationController) {
	for _, key := range slices.Sorted(maps.Keys(old.Annotations)) {
		switch prefix, name, _ := strings.Cut(key, "/"); {
		case !strings.HasPrefix(prefix, corev1.NonConvertibleAnnotationPrefix) || strings.Count(key, "/") != 1:
		case strings.Contains(name, "selector"):
			rules.Immutable(c, report.Root("spec").Child("selector"), rc.Spec.Selector, old.Spec.Selector)
		default:
			c.Error(field.ErrorTypeNotFound, report.Root("metadata").Child("annotations").Key(key).ReportedAt(report.Root(name)), name,
				"the stored object has this annotation, and with it takes no update: delete it and create it again")
		}
	}
}

func warnController(c *report.Collector, rc, old *corev1.ReplicationController) {
	if old == nil {
		rules.WarnHostName(c, &rc.ObjectMeta)
	}
	if rc.Spec.Template != nil {
		warnPods(c, pod.Host{}, controllerPods(rc), old == nil)
	}
	// For this kind the server warns of the template that an update replaces, not of the new one.
	if controllerTemplate(old) != nil && rules.SpecChanged(c, &rc.Spec, &old.Spec) {
		pod.Warn(c, report.Root(templateField), old.Spec.Template)
	}
}
