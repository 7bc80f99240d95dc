package batch

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/names"
)

// CronJob returns the rules of that kind.
func CronJob() rules.Kind[*batchv1.CronJob] {
	return rules.Kind[*batchv1.CronJob]{
		Meta: meta.Kind{Namespaced: true, Generations: true, FixedName: true}.Always,
		Write: rules.Write[*batchv1.CronJob]{
			Default: defaultCronJob,
			Prepare: func(c *report.Collector, cron, old *batchv1.CronJob) {
				pod.Prepare(c, report.Root(cronTemplateField), cronPods(cron).Template, cronPods(old).Template)
			},
			Validate: validateCronJob,
			Warn:     warnCronJob,
		},
		Status: &rules.Status[*batchv1.CronJob]{
			Copy: func(to, from *batchv1.CronJob) { to.Status = from.Status },
			Meta: meta.Kind{Namespaced: true, FixedName: true, BareFinalizersOnUpdate: true}.Always,
		},
		Pods: cronPods,
	}
}

const (
	cronTemplateField = "spec.jobTemplate.spec.template"
	// maxCronName leaves room in a Job's name for a dash and the time of its run.
	maxCronName = names.MaxLabel - len("-") - 10
)

func cronPods(cron *batchv1.CronJob) rules.Pods {
	if cron == nil {
		return rules.Pods{}
	}
	return rules.Pods{Field: cronTemplateField, Template: &cron.Spec.JobTemplate.Spec.Template}
}

func defaultCronJob(on *feature.Set, cron *batchv1.CronJob) {
	spec := &cron.Spec
	rules.Fill(&spec.ConcurrencyPolicy, batchv1.AllowConcurrent)
	rules.FillPointer(&spec.Suspend, false)
	rules.FillPointer(&spec.SuccessfulJobsHistoryLimit, 3)
	rules.FillPointer(&spec.FailedJobsHistoryLimit, 1)
	if on.On(feature.CronConditionDefault) {
		defaultFailurePolicy(spec.JobTemplate.Spec.PodFailurePolicy)
	}
	defaultJobTemplate(on, &spec.JobTemplate.Spec)
}

func validateCronJob(c *report.Collector, cron, old *batchv1.CronJob) {
	p, spec := report.Root("spec"), &cron.Spec
	if old != nil {
		checkSchedule(c, p, spec, &old.Spec)
	} else {
		checkSchedule(c, p, spec, &batchv1.CronJobSpec{})
		if name := meta.Name(&cron.ObjectMeta); len(name) > maxCronName {
			c.Invalid(report.Root("metadata").Odd(meta.NameField(&cron.ObjectMeta)), name,
				"has %d characters, and the names of its Jobs add the time: use at most %d", len(name), maxCronName)
		}
	}
	rules.NilOrNotNegative(c, p.Child("startingDeadlineSeconds"), spec.StartingDeadlineSeconds)
	rules.NilOrNotNegative(c, p.Child("successfulJobsHistoryLimit"), spec.SuccessfulJobsHistoryLimit)
	rules.NilOrNotNegative(c, p.Child("failedJobsHistoryLimit"), spec.FailedJobsHistoryLimit)
	report.OneOf(c, p.Child("concurrencyPolicy"), spec.ConcurrencyPolicy, batchv1.AllowConcurrent, batchv1.ForbidConcurrent, batchv1.ReplaceConcurrent)

	const ownSelector = "the server makes a selector for each of a CronJob's Jobs: remove it"
	at, job := p.Child("jobTemplate").Child("spec"), &spec.JobTemplate.Spec
	jobSpec(c, at, job, cronPods(old).Template)
	if job.Selector != nil {
		c.Invalid(at.Child("selector"), field.OmitValueType{}, ownSelector)
	}
	if !generatesSelector(job) {
		c.Unsupported(at.Child("manualSelector"), true, ownSelector)
	}
}

func warnCronJob(c *report.Collector, cron, old *batchv1.CronJob) {
	p, template := report.Root("spec"), &cron.Spec.JobTemplate
	if old == nil {
		rules.WarnHostName(c, &cron.ObjectMeta)
	} else if hasZone(cron.Spec.Schedule) {
		c.Warn(report.ZoneInSchedule, p.Child("schedule").ReportedAt(nil), "a new CronJob could not have a time zone in spec.schedule: move it to spec.timeZone")
	}
	warnJobSpec(c, p.Child("jobTemplate").Child("spec"), &template.Spec, old == nil || rules.SpecChanged(c, &cron.Spec, &old.Spec))

	refusals := c.Scratch()
	refusals.ObjectPaths = true
	meta.Labels(&refusals, p.Child("jobTemplate").Child("metadata").Child("labels"), template.Labels)
	meta.Annotations(&refusals, p.Child("jobTemplate").Child("metadata").Child("annotations"), template.Annotations)
	c.WarnOf(report.JobRefused, refusals.Errors, "the server takes the CronJob, and then refuses its Jobs")
}
