package apps

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/rules/setspec"
	"github.com/kuberules/kuberules/statefulset"
)

// StatefulSet returns the rules of that kind.
func StatefulSet() rules.Kind[*statefulset.StatefulSet] {
	return rules.Kind[*statefulset.StatefulSet]{
		Meta: meta.Kind{Name: meta.Label, Namespaced: true, Generations: true, FixedName: true}.Always,
		Write: rules.Write[*statefulset.StatefulSet]{
			Default:  defaultStatefulSet,
			Prepare:  prepareStatefulSet,
			Validate: validateStatefulSet,
			Warn:     warnStatefulSet,
			Breaches: statefulSetBreaches,
			Ungated:  []string{"spec.volumeClaimTemplates"},
			AsSent:   true,
		},
		Diff: rules.Diff[*statefulset.StatefulSet]{
			Consequences:   statefulSetConsequences,
			RollsOnUpgrade: statefulSetRollsOnUpgrade,
		},
		Status: &rules.Status[*statefulset.StatefulSet]{
			Copy:     func(to, from *statefulset.StatefulSet) { to.Status = from.Status },
			Validate: validateStatefulSetStatus,
			Breaches: statefulSetStatusBreaches,
		},
		Scale: rules.WorkloadScale(func(obj *statefulset.StatefulSet) (**int32, int32, *metav1.LabelSelector) {
			return &obj.Spec.Replicas, obj.Status.Replicas, obj.Spec.Selector
		}),
		Pods: func(set *statefulset.StatefulSet) rules.Pods {
			return rules.Pods{Field: templateField, Template: &set.Spec.Template, Selector: set.Spec.Selector, Claims: set.Spec.VolumeClaimTemplates}
		},
	}
}

func validateStatefulSet(c *report.Collector, set, old *statefulset.StatefulSet) {
	if old == nil {
		NewStatefulSetSpec(c, report.Root("spec"), &set.Spec)
	} else {
		updatedStatefulSetSpec(c, report.Root("spec"), &set.Spec, &old.Spec)
	}
}

// NewStatefulSetSpec checks the spec of a new set.
func NewStatefulSetSpec(c *report.Collector, p *report.Path, spec *statefulset.Spec) {
	setSettings(c, p, spec, setspec.AllowedBy(&c.Features))
	if c.On(feature.ServiceNameChecked) {
		setServiceName(c, p, spec)
	}
	if setSelector(c, p, spec) {
		setTemplate(c, p, spec, nil)
	}
	pod.ValidateLongRunning(c, p.Child("template"), &spec.Template)
	if c.On(feature.StatefulSetTemplatesChecked) {
		setClaims(c, p.Child("volumeClaimTemplates"), spec.VolumeClaimTemplates)
	}
}

// setSettings checks the fields that configure the controller.
func setSettings(c *report.Collector, p *report.Path, spec *statefulset.Spec, allowed setspec.Allowed) {
	var retention statefulset.RetentionPolicy
	if spec.PersistentVolumeClaimRetentionPolicy != nil && allowed.Retention {
		retention = *spec.PersistentVolumeClaimRetentionPolicy
		keptRetention(c, p.Child("persistentVolumeClaimRetentionPolicy"), retention)
	}
	setspec.Check(c, p, &setspec.Settings{
		Replicas:        ptr.Deref(spec.Replicas, statefulset.DefaultReplicas),
		MinReadySeconds: spec.MinReadySeconds,
		Start:           ptr.Deref(spec.Ordinals, statefulset.Ordinals{}).Start,
		Management:      string(spec.PodManagementPolicy),
		WhenDeleted:     string(retention.WhenDeleted),
		WhenScaled:      string(retention.WhenScaled),
		Strategy:        string(spec.UpdateStrategy.Type),
		Rolling:         (*appsv1.RollingUpdateStatefulSetStrategy)(spec.UpdateStrategy.RollingUpdate),
	}, allowed)
}

// keptRetention requires both policies where their gate is off, as they have no default then.
func keptRetention(c *report.Collector, p *report.Path, retention statefulset.RetentionPolicy) {
	const advice = `this cluster gives it no default: use "Retain" or "Delete"`
	if c.On(feature.StatefulSetAutoDeletePVC) {
		return
	}
	if retention.WhenDeleted == "" {
		c.Unsupported(p.Child("whenDeleted"), "", advice)
	}
	if retention.WhenScaled == "" {
		c.Unsupported(p.Child("whenScaled"), "", advice)
	}
}

func setServiceName(c *report.Collector, p *report.Path, spec *statefulset.Spec) {
	if spec.ServiceName != "" {
		c.DNSLabel(p.Child("serviceName"), spec.ServiceName)
	}
}

func setSelector(c *report.Collector, p *report.Path, spec *statefulset.Spec) bool {
	return replicaSelector(c, p, rules.Pods{Template: &spec.Template, Selector: spec.Selector})
}

// setTemplate checks the pod template. The server does not look into the new pod spec
// of a set that was broken before, so that one stored by an earlier release can be mended.
func setTemplate(c *report.Collector, spec *report.Path, set, old *statefulset.Spec) {
	p, host := spec.Child("template"), setHost(c, set)
	oldReview := pod.ReviewOld(c, p, setHost(c, cmp.Or(old, set)), templateOf(old))
	if old != nil && (oldReview.Broken || invalidOutsidePodSpec(c, old)) {
		host.SpecUnchecked = true
	}
	pod.AsPrepared(c, p, &set.Template, templateOf(old), func(template *corev1.PodTemplateSpec) {
		oldReview.Validate(c, p, host, template)
	})
}

func setHost(c *report.Collector, spec *statefulset.Spec) pod.Host {
	return pod.Host{Claims: spec.VolumeClaimTemplates, OwnIdentity: true, SpecUnchecked: !c.On(feature.StatefulSetTemplatesChecked)}
}

// templateOf returns the pod template of a spec that may be nil.
func templateOf(spec *statefulset.Spec) *corev1.PodTemplateSpec {
	if spec == nil {
		return nil
	}
	return &spec.Template
}

func setClaims(c *report.Collector, p *report.Path, claims []corev1.PersistentVolumeClaim) {
	for i := range claims {
		claim.TemplateSpec(c, p.Index(i).Child("spec"), &claims[i].Spec)
	}
}
