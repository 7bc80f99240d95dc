package validation

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/statefulset"
)

func statefulSetMeta() meta.Kind {
	return meta.Kind{LabelName: true, Namespaced: true, Generations: true, FixedName: true}
}

// StatefulSet returns the errors for a new StatefulSet.
func StatefulSet(set *statefulset.StatefulSet, opts ...Option) field.ErrorList {
	if set == nil {
		return nilObject(nil)
	}
	r := start(opts)
	statefulSetMeta().Create(&r.Collector, &set.ObjectMeta)
	r.newSpec(report.Root("spec"), &set.Spec)
	r.finishCreate(&set.ObjectMeta)
	return verdict(r, set, nil, statefulSetBreaches)
}

func (r *run) newSpec(p *report.Path, spec *statefulset.Spec) {
	r.settings(p, spec, !r.options.MaxUnavailableOff)
	if spec.ServiceName != "" {
		r.DNSLabel(p.Child("serviceName"), spec.ServiceName)
	}
	if r.selector(p, spec) {
		r.template(p, spec, inheritance{})
	}
	r.templateLimits(p.Child("template").Child("spec"), &spec.Template.Spec)
	for i := range spec.VolumeClaimTemplates {
		pod.ClaimSpec(&r.Collector, p.Child("volumeClaimTemplates").Index(i).Child("spec"), &spec.VolumeClaimTemplates[i].Spec)
	}
}

// settings checks the fields that steer the controller.
func (r *run) settings(p *report.Path, spec *statefulset.Spec, withMaxUnavailable bool) {
	r.NotNegative(p.Child("replicas"), int64(ptr.Deref(spec.Replicas, statefulset.DefaultReplicas)))
	r.NotNegative(p.Child("minReadySeconds"), int64(spec.MinReadySeconds))
	if spec.Ordinals != nil {
		r.NotNegative(p.Child("ordinals").Child("start"), int64(spec.Ordinals.Start))
	}
	if policy := spec.PodManagementPolicy; policy != "" && policy != statefulset.OrderedReady && policy != statefulset.Parallel {
		r.Invalid(p.Child("podManagementPolicy"), string(policy), "use %s", report.Choices(statefulset.OrderedReady, statefulset.Parallel))
	}
	if policy := spec.PersistentVolumeClaimRetentionPolicy; policy != nil {
		p := p.Child("persistentVolumeClaimRetentionPolicy")
		report.EmptyOrOneOf(&r.Collector, p.Child("whenDeleted"), policy.WhenDeleted, statefulset.Retain, statefulset.Delete)
		report.EmptyOrOneOf(&r.Collector, p.Child("whenScaled"), policy.WhenScaled, statefulset.Retain, statefulset.Delete)
	}
	r.updateStrategy(p.Child("updateStrategy"), spec.UpdateStrategy, withMaxUnavailable)
}

func (r *run) updateStrategy(p *report.Path, strategy statefulset.UpdateStrategy, withMaxUnavailable bool) {
	rolling, at := strategy.RollingUpdate, p.Child("rollingUpdate")
	switch kind := cmp.Or(strategy.Type, statefulset.RollingUpdate); {
	case kind != statefulset.RollingUpdate && kind != statefulset.OnDelete:
		r.Invalid(p.OddKey(report.NoField, "type"), string(kind), "use the type %s", report.Choices(statefulset.RollingUpdate, statefulset.OnDelete))
	case rolling == nil:
	case kind == statefulset.OnDelete:
		r.Invalid(at, field.OmitValueType{}, "the type OnDelete has no settings: remove it")
	default:
		r.NotNegative(at.Child("partition"), int64(ptr.Deref(rolling.Partition, 0)))
		if rolling.MaxUnavailable != nil && withMaxUnavailable {
			r.maxUnavailable(at.Child("maxUnavailable"), *rolling.MaxUnavailable)
		}
	}
}

func (r *run) maxUnavailable(p *report.Path, value intstr.IntOrString) {
	if value.Type != intstr.String {
		if value.IntVal < 1 {
			r.Invalid(p, value.IntVal, "use 1 or more")
		}
		return
	}
	digits, isPercent := strings.CutSuffix(value.StrVal, "%")
	if percent, err := strconv.ParseUint(digits, 10, 8); !isPercent || err != nil || percent < 1 || percent > 100 {
		r.Invalid(p, value.StrVal, `use a percentage from "1%%" to "100%%", or a number without quotes`)
	}
}

// selector reports whether the selector can be read. If not, the server does not
// look into the template.
func (r *run) selector(spec *report.Path, s *statefulset.Spec) bool {
	p, selector := spec.Child("selector"), s.Selector
	if selector == nil {
		r.Required(p, "give the labels by which the set finds its pods")
	} else if len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		r.Invalid(p, field.OmitValueType{}, "an empty selector would take every pod in the namespace: give matchLabels")
	}
	before := len(r.Errors)
	if meta.Selector(&r.Collector, p, selector); len(r.Errors) > before {
		r.Invalid(p, field.OmitValueType{}, "mend the selector; until then the pod template is not checked")
		return false
	}
	if !meta.Selects(selector, s.Template.Labels) {
		r.Invalid(spec.Child("template").Child("metadata").Child("labels"), field.OmitValueType{}, "the selector does not match these labels: make the two agree")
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
func (r *run) template(spec *report.Path, s *statefulset.Spec, inherited inheritance) pod.Legacy {
	p, template := spec.Child("template"), pod.Without(&s.Template, inherited.open, r.ObjectPaths)
	checker := pod.Checker{Collector: &r.Collector, Claims: s.VolumeClaimTemplates, OwnIdentity: true, Forgiven: inherited.forgiven}
	checker.Metadata(p, template)
	if !inherited.broken {
		checker.Spec(p, spec.Child("volumeClaimTemplates"), template)
	}
	return checker.Seen
}

// templateLimits checks what a pod may have and a StatefulSet's may not.
func (r *run) templateLimits(p *report.Path, spec *corev1.PodSpec) {
	if policy := spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		r.Unsupported(p.Child("restartPolicy"), string(policy), `a StatefulSet's pods always restart: use "Always"`)
	}
	if spec.ActiveDeadlineSeconds != nil {
		r.Forbidden(p.Child("activeDeadlineSeconds"), "a StatefulSet's pods have no deadline: remove it")
	}
}
