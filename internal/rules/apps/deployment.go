package apps

import (
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
)

// Deployment returns the rules of that kind.
func Deployment() rules.Kind[*appsv1.Deployment] {
	return rules.Kind[*appsv1.Deployment]{
		Meta: meta.Kind{Namespaced: true, Generations: true, FixedName: true}.Always,
		Write: rules.Write[*appsv1.Deployment]{
			Readable: func(d *appsv1.Deployment) *field.Error {
				if d.Annotations[string(rollbackTo)] == "" {
					return nil
				}
				return rollbackTo.readable(&d.ObjectMeta)
			},
			Default:               defaultDeployment,
			NormalizeForOwnership: func(_ *feature.Set, d *appsv1.Deployment) { rollbackTo.keep(&d.ObjectMeta, &d.ObjectMeta) },
			Prepare: func(c *report.Collector, d, old *appsv1.Deployment) {
				pod.Prepare(c, report.Root(templateField), &d.Spec.Template, deploymentPods(old).Template)
			},
			Validate: validateDeployment,
			Warn:     warnDeployment,
			// An empty annotation goes only now, and so counts as a change.
			Store:         func(_ *report.Collector, d, _ *appsv1.Deployment) { rollbackTo.keep(&d.ObjectMeta, &d.ObjectMeta) },
			NewGeneration: annotationsChanged,
		},
		Diff: rules.Diff[*appsv1.Deployment]{
			Inherit: func(desired, live *appsv1.Deployment) {
				meta.Inherit(&desired.Annotations, live.Annotations, revisionAnnotation)
			},
			Consequences: deploymentConsequences,
		},
		Status: &rules.Status[*appsv1.Deployment]{
			Copy:     func(to, from *appsv1.Deployment) { to.Status = from.Status },
			Prepare:  prepareDeploymentStatus,
			Validate: validateDeploymentStatus,
		},
		Scale: rules.WorkloadScale(func(obj *appsv1.Deployment) (**int32, int32, *metav1.LabelSelector) {
			return &obj.Spec.Replicas, obj.Status.Replicas, obj.Spec.Selector
		}),
		Pods: deploymentPods,
	}
}

// revisionAnnotation is where the controller numbers a Deployment's templates.
const revisionAnnotation = "deployment.kubernetes.io/revision"

func deploymentPods(d *appsv1.Deployment) rules.Pods {
	if d == nil {
		return rules.Pods{}
	}
	return rules.Pods{Field: templateField, Template: &d.Spec.Template, Selector: d.Spec.Selector}
}

// annotationsChanged counts as a generation, as the controller copies them to its ReplicaSets.
func annotationsChanged(d, old *appsv1.Deployment) bool {
	return !maps.Equal(d.Annotations, old.Annotations)
}

func defaultDeployment(on *feature.Set, d *appsv1.Deployment) {
	spec := &d.Spec
	rules.FillPointer(&spec.Replicas, 1)
	rules.FillPointer(&spec.RevisionHistoryLimit, 10)
	rules.FillPointer(&spec.ProgressDeadlineSeconds, 600)
	rules.Fill(&spec.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType)
	if spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		rules.FillPointer(&spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
		rules.FillPointer(&spec.Strategy.RollingUpdate.MaxUnavailable, intstr.FromString("25%"))
		rules.FillPointer(&spec.Strategy.RollingUpdate.MaxSurge, intstr.FromString("25%"))
	}
	pod.DefaultAndNormalize(on, &spec.Template)
	if n, ok := rollbackTo.in(&d.ObjectMeta); ok {
		rollbackTo.set(&d.ObjectMeta, n) // in its plainest spelling
	}
}

func validateDeployment(c *report.Collector, d, old *appsv1.Deployment) {
	p, spec := report.Root("spec"), &d.Spec
	c.NotNegative(p.Child("replicas"), int64(*spec.Replicas))
	validateReplicated(c, deploymentPods(d), deploymentPods(old))
	deploymentStrategy(c, p.Child("strategy"), spec.Strategy)
	c.NotNegative(p.Child("minReadySeconds"), int64(spec.MinReadySeconds))
	c.NotNegative(p.Child("revisionHistoryLimit"), int64(*spec.RevisionHistoryLimit))
	rollbackTo.notNegative(c, p.Child("rollback").Child("version"), &d.ObjectMeta)

	deadline := *spec.ProgressDeadlineSeconds
	c.NotNegative(p.Child("progressDeadlineSeconds"), int64(deadline))
	if deadline <= spec.MinReadySeconds {
		c.Invalid(p.Child("progressDeadlineSeconds"), deadline, "no pod can be available by then: use more than minReadySeconds, %d", spec.MinReadySeconds)
	}
}

func deploymentStrategy(c *report.Collector, p *report.Path, strategy appsv1.DeploymentStrategy) {
	rolling, at := strategy.RollingUpdate, p.Child("rollingUpdate")
	switch strategy.Type {
	case appsv1.RollingUpdateDeploymentStrategyType:
		deploymentRollingUpdate(c, at, *rolling.MaxUnavailable, *rolling.MaxSurge)
	case appsv1.RecreateDeploymentStrategyType:
		if rolling != nil {
			c.Forbidden(at, "the type Recreate has no settings: remove it, or set it to null in a patch")
		}
	default:
		report.OneOf(c, p.OddKey(report.NoField, "type"), strategy.Type, appsv1.RollingUpdateDeploymentStrategyType, appsv1.RecreateDeploymentStrategyType)
	}
}

func deploymentRollingUpdate(c *report.Collector, p *report.Path, unavailable, surge intstr.IntOrString) {
	rules.IntOrPercentUpTo100(c, p.Child("maxUnavailable"), unavailable)
	rules.IntOrPercent(c, p.Child("maxSurge"), surge)
	if rules.IsZeroPods(unavailable) && rules.IsZeroPods(surge) {
		c.Invalid(p.Child("maxUnavailable"), field.OmitValueType{}, bothZero)
	}
}

// bothZero is the message for a rolling update that can take no step.
const bothZero = "with maxUnavailable and maxSurge both 0, no pod can ever be replaced: raise one"

func warnDeployment(c *report.Collector, d, old *appsv1.Deployment) {
	if old == nil {
		rules.WarnHostName(c, &d.ObjectMeta)
	}
	host := pod.Host{AddedLabels: []string{appsv1.DefaultDeploymentUniqueLabelKey}}
	adviseSelector(c, report.Root("spec").Child("selector"), d.Spec.Selector, host.AddedLabels)
	warnPods(c, host, deploymentPods(d), old == nil || annotationsChanged(d, old) || rules.SpecChanged(c, &d.Spec, &old.Spec))
}

func prepareDeploymentStatus(c *report.Collector, d, old *appsv1.Deployment) {
	d.Labels = maps.Clone(old.Labels)
	rollbackTo.keep(&d.ObjectMeta, &old.ObjectMeta)
	dropTerminating(c, &d.Status.TerminatingReplicas, old.Status.TerminatingReplicas)
}

func validateDeploymentStatus(c *report.Collector, d, old *appsv1.Deployment) {
	p, status := report.Root("status"), &d.Status
	c.NotNegative(p.Child("observedGeneration"), status.ObservedGeneration)
	readyPods(c, p, status.Replicas, status.ReadyReplicas, status.AvailableReplicas)
	podCount(c, p.Child("updatedReplicas"), status.UpdatedReplicas, status.Replicas)
	c.NotNegative(p.Child("unavailableReplicas"), int64(status.UnavailableReplicas))
	rules.NilOrNotNegative(c, p.Child("terminatingReplicas"), status.TerminatingReplicas)
	collisionCount(c, p.Child("collisionCount"), status.CollisionCount, old.Status.CollisionCount)
}
