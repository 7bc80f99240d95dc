package apps

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// DaemonSet returns the rules of that kind.
func DaemonSet() rules.Kind[*appsv1.DaemonSet] {
	return rules.Kind[*appsv1.DaemonSet]{
		Meta: setMeta,
		Write: rules.Write[*appsv1.DaemonSet]{
			Readable:              func(set *appsv1.DaemonSet) *field.Error { return templateGeneration.readable(&set.ObjectMeta) },
			Default:               defaultDaemonSet,
			NormalizeForOwnership: normalizeDaemonSet,
			Prepare:               prepareDaemonSet,
			Validate:              validateDaemonSet,
			Warn:                  warnDaemonSet,
		},
		Diff: rules.Diff[*appsv1.DaemonSet]{
			Counter:      string(templateGeneration),
			Consequences: daemonSetConsequences,
		},
		Status: &rules.Status[*appsv1.DaemonSet]{
			Copy: func(to, from *appsv1.DaemonSet) { to.Status = from.Status },
			Prepare: func(_ *report.Collector, set, old *appsv1.DaemonSet) {
				templateGeneration.keep(&set.ObjectMeta, &old.ObjectMeta)
			},
			Validate: validateDaemonSetStatus,
		},
		Pods: daemonSetPods,
	}
}

// normalizeDaemonSet reads a counter that is left out as 0, so its sender has changed it.
func normalizeDaemonSet(_ *feature.Set, set *appsv1.DaemonSet) {
	n, _ := templateGeneration.in(&set.ObjectMeta)
	templateGeneration.set(&set.ObjectMeta, n)
}

func daemonSetPods(set *appsv1.DaemonSet) rules.Pods {
	if set == nil {
		return rules.Pods{}
	}
	return rules.Pods{Field: templateField, Template: &set.Spec.Template, Selector: set.Spec.Selector}
}

func defaultDaemonSet(on *feature.Set, set *appsv1.DaemonSet) {
	rules.FillPointer(&set.Spec.RevisionHistoryLimit, 10)
	strategy := &set.Spec.UpdateStrategy
	rules.Fill(&strategy.Type, appsv1.RollingUpdateDaemonSetStrategyType)
	if strategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		rules.FillPointer(&strategy.RollingUpdate, appsv1.RollingUpdateDaemonSet{})
		rules.FillPointer(&strategy.RollingUpdate.MaxUnavailable, intstr.FromInt32(1))
	}
	// Under another type the server stores 0 for what is left out.
	if rolling := strategy.RollingUpdate; rolling != nil {
		rules.FillPointer(&rolling.MaxUnavailable, intstr.FromInt32(0))
		rules.FillPointer(&rolling.MaxSurge, intstr.FromInt32(0))
	}
	pod.DefaultAndNormalize(on, &set.Spec.Template)
}

// prepareDaemonSet also counts the set's templates.
func prepareDaemonSet(c *report.Collector, set, old *appsv1.DaemonSet) {
	pod.Prepare(c, report.Root(templateField), &set.Spec.Template, daemonSetPods(old).Template)
	if old == nil {
		sent, _ := templateGeneration.in(&set.ObjectMeta)
		templateGeneration.set(&set.ObjectMeta, max(sent, 1))
		return
	}
	generation, _ := templateGeneration.in(&old.ObjectMeta)
	if templateChanged(c, set, old) {
		generation++
	}
	templateGeneration.set(&set.ObjectMeta, generation)
}

func templateChanged(c *report.Collector, set, old *appsv1.DaemonSet) bool {
	return len(rules.Changes(c, report.Root(templateField), &set.Spec.Template, &old.Spec.Template)) > 0
}

func validateDaemonSet(c *report.Collector, set, old *appsv1.DaemonSet) {
	p, spec := report.Root("spec"), &set.Spec
	validateSelector(c, p, daemonSetPods(set), daemonSetPods(old).Selector)
	keepsSelector(c, daemonSetPods(set), daemonSetPods(old))
	validateTemplate(c, daemonSetPods(set), daemonSetPods(old))
	c.NotNegative(p.Child("minReadySeconds"), int64(spec.MinReadySeconds))
	c.NotNegative(p.Child("revisionHistoryLimit"), int64(*spec.RevisionHistoryLimit))
	templateGeneration.notNegative(c, p.Child("templateGeneration"), &set.ObjectMeta)

	strategy, at := spec.UpdateStrategy, p.Child("updateStrategy")
	report.OneOf(c, at.OddKey(report.NoField, "type"), strategy.Type, appsv1.RollingUpdateDaemonSetStrategyType, appsv1.OnDeleteDaemonSetStrategyType)
	if strategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		daemonSetRollingUpdate(c, at.Child("rollingUpdate"), *strategy.RollingUpdate.MaxUnavailable, *strategy.RollingUpdate.MaxSurge)
	}
}

func daemonSetRollingUpdate(c *report.Collector, p *report.Path, unavailable, surge intstr.IntOrString) {
	rules.IntOrPercentUpTo100(c, p.Child("maxUnavailable"), unavailable)
	rules.IntOrPercentUpTo100(c, p.Child("maxSurge"), surge)
	switch {
	case rules.IsZeroPods(unavailable) && rules.IsZeroPods(surge):
		c.Required(p.Child("maxUnavailable"), bothZero)
	case !rules.IsZeroPods(unavailable) && !rules.IsZeroPods(surge):
		c.Invalid(p.Child("maxSurge"), field.OmitValueType{}, "a node's pod is either removed first or replaced first: set maxUnavailable, which defaults to 1, or maxSurge to 0")
	}
}

func warnDaemonSet(c *report.Collector, set, old *appsv1.DaemonSet) {
	host := pod.Host{AddedLabels: []string{appsv1.DefaultDaemonSetUniqueLabelKey, "pod-template-generation"}}
	adviseSelector(c, report.Root("spec").Child("selector"), set.Spec.Selector, host.AddedLabels)
	warnPods(c, host, daemonSetPods(set), old == nil || templateChanged(c, set, old))
}

func validateDaemonSetStatus(c *report.Collector, set, old *appsv1.DaemonSet) {
	p, status := report.Root("status"), &set.Status
	c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	c.NotNegative(p.Child("currentNumberScheduled"), int64(status.CurrentNumberScheduled))
	c.NotNegative(p.Child("desiredNumberScheduled"), int64(status.DesiredNumberScheduled))
	c.NotNegative(p.Child("updatedNumberScheduled"), int64(status.UpdatedNumberScheduled))
	c.NotNegative(p.Child("numberMisscheduled"), int64(status.NumberMisscheduled))
	c.NotNegative(p.Child("numberReady"), int64(status.NumberReady))
	c.NotNegative(p.Child("numberAvailable"), int64(status.NumberAvailable))
	c.NotNegative(p.Child("numberUnavailable"), int64(status.NumberUnavailable))
	collisionCount(c, p.Child("collisionCount"), status.CollisionCount, old.Status.CollisionCount)
}
