package apps

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/rules/steering"
	"github.com/kuberules/kuberules/statefulset"
)

// StatefulSet returns the rules of that kind.
func StatefulSet() rules.Kind[*statefulset.StatefulSet] {
	return rules.Kind[*statefulset.StatefulSet]{
		Meta:           meta.Kind{Name: meta.Label, Namespaced: true, Generations: true, FixedName: true}.Always,
		AsSent:         true,
		Default:        readStatefulSet,
		Prepare:        prepareStatefulSet,
		Validate:       validateStatefulSet,
		Warn:           warnStatefulSet,
		Breaches:       statefulSetBreaches,
		Consequences:   statefulSetConsequences,
		RollsOnUpgrade: statefulSetRollsOnUpgrade,
		Pods: func(set *statefulset.StatefulSet) rules.Pods {
			return rules.Pods{Field: "spec.template", Template: &set.Spec.Template, Selector: set.Spec.Selector}
		},
		Status: &rules.Status[*statefulset.StatefulSet]{Validate: validateStatefulSetStatus, Breaches: statefulSetStatusBreaches},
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
	setSettings(c, p, spec, steering.AllowedBy(&c.Features))
	if spec.ServiceName != "" {
		c.DNSLabel(p.Child("serviceName"), spec.ServiceName)
	}
	if setSelector(c, p, spec) {
		setTemplate(c, p, spec, inheritance{})
	}
	setTemplateLimits(c, p.Child("template").Child("spec"), &spec.Template.Spec)
	for i := range spec.VolumeClaimTemplates {
		claim.Spec(c, p.Child("volumeClaimTemplates").Index(i).Child("spec"), &spec.VolumeClaimTemplates[i].Spec)
	}
}

// setSettings checks the fields that steer the controller.
func setSettings(c *report.Collector, p *report.Path, spec *statefulset.Spec, allowed steering.Allowed) {
	retention := ptr.Deref(spec.PersistentVolumeClaimRetentionPolicy, statefulset.RetentionPolicy{})
	steering.Check(c, p, &steering.Settings{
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

// selector reports whether the selector can be read. If not, the server does not
// look into the template.
func setSelector(c *report.Collector, spec *report.Path, s *statefulset.Spec) bool {
	p, selector := spec.Child("selector"), s.Selector
	if selector == nil {
		c.Required(p, "give the labels by which the set finds its pods")
	} else if len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		c.Invalid(p, field.OmitValueType{}, "an empty selector would take every pod in the namespace: give matchLabels")
	}
	before := len(c.Errors)
	if meta.Selector(c, p, selector); len(c.Errors) > before {
		c.Invalid(p, field.OmitValueType{}, "mend the selector; until then the pod template is not checked")
		return false
	}
	if !meta.Selects(selector, s.Template.Labels) {
		c.Invalid(spec.Child("template").Child("metadata").Child("labels"), field.OmitValueType{}, "the selector does not match these labels: make the two agree")
	}
	return true
}

// inheritance is what the pod template of an update is spared because of the old
// object. A new object has the zero value.
type inheritance struct {
	open     pod.Gates
	forgiven pod.Legacy
	// broken is set if the old spec has other faults. Then the server does not look
	// into the new pod spec at all.
	broken bool
}

// template checks the pod template, and returns the legacy faults that it has.
func setTemplate(c *report.Collector, spec *report.Path, s *statefulset.Spec, inherited inheritance) pod.Legacy {
	p, template := spec.Child("template"), pod.Without(&s.Template, inherited.open, c.ObjectPaths)
	checker := pod.Checker{Collector: c, Claims: s.VolumeClaimTemplates, OwnIdentity: true, Forgiven: inherited.forgiven}
	checker.Metadata(p, template)
	if !inherited.broken {
		checker.Spec(p, spec.Child("volumeClaimTemplates"), template)
	}
	return checker.Seen
}

// templateLimits checks what a pod may have and a StatefulSet's may not.
func setTemplateLimits(c *report.Collector, p *report.Path, spec *corev1.PodSpec) {
	if policy := spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		c.Unsupported(p.Child("restartPolicy"), string(policy), `a StatefulSet's pods always restart: use "Always"`)
	}
	if spec.ActiveDeadlineSeconds != nil {
		c.Forbidden(p.Child("activeDeadlineSeconds"), "a StatefulSet's pods have no deadline: remove it")
	}
}
