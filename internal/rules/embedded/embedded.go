// Package embedded judges templates that stand in a user's own resource, at any path.
// Nothing is changed, and nothing need be defaulted. For a new resource, old is nil.
package embedded

import (
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/apps"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/names"
	"github.com/kuberules/kuberules/statefulset"
)

// PodErrors returns the faults of a pod template, and those of its pods that old did not have.
func PodErrors(opts *options.Set, p *report.Path, template, old *corev1.PodTemplateSpec) field.ErrorList {
	c, host := podCollector(opts, p, template, old), podHost(opts)
	pod.AsPrepared(&c, p, template, old, func(template *corev1.PodTemplateSpec) {
		pod.Validate(&c, p, host, template, old)
		fresh, _ := podFaults(&c, p, template, old)
		c.Errors = append(c.Errors, fresh...)
	})
	return c.Errors
}

// PodWarnings returns the warnings of a pod template, with the faults that [PodErrors] lets pass.
func PodWarnings(opts *options.Set, p *report.Path, template, old *corev1.PodTemplateSpec) []report.Warning {
	c := podCollector(opts, p, template, old)
	pod.AsPrepared(&c, p, template, old, func(template *corev1.PodTemplateSpec) {
		pod.Warn(&c, p, template)
		pod.AdviseRunning(&c, p, template)
		_, inherited := podFaults(&c, p, template, old)
		c.WarnOf(report.PodRefused, inherited, "the server refuses the pods made from this")
	})
	pod.AdviseDropped(&c, p, template, old)
	return c.Warnings
}

// podFaults returns the faults that a pod may not have and a template may, parted by
// whether old has the same.
func podFaults(c *report.Collector, p *report.Path, template, old *corev1.PodTemplateSpec) (fresh, inherited field.ErrorList) {
	now := c.Scratch()
	pod.ValidatePods(&now, p, pod.Host{}, template)
	if old == nil || len(now.Errors) == 0 {
		return now.Errors, nil
	}
	before := report.Collector{ObjectPaths: true, Features: c.Features}
	pod.ValidatePods(&before, p, pod.Host{}, old)
	for _, err := range now.Errors {
		if slices.ContainsFunc(before.Errors, func(e *field.Error) bool { return reflect.DeepEqual(e, err) }) {
			inherited = append(inherited, err)
		} else {
			fresh = append(fresh, err)
		}
	}
	return fresh, inherited
}

// podHost passes over a claim whose name no volume can have: its mounts are reported.
func podHost(opts *options.Set) pod.Host {
	return pod.Host{Claims: slices.DeleteFunc(opts.Claims, func(c corev1.PersistentVolumeClaim) bool { return !names.IsDNSLabel(c.Name) })}
}

var templatePlan = sync.OnceValue(func() *newer.Plan { return newer.PlanOf(reflect.TypeFor[corev1.PodTemplateSpec]()) })

// podCollector returns a collector that knows the templates' fields above the floor.
func podCollector(opts *options.Set, p *report.Path, template, old *corev1.PodTemplateSpec) report.Collector {
	c := opts.Collector()
	fields, oldFields := templatePlan().Read(template, &opts.Features), templatePlan().Read(old, &opts.Features)
	if len(fields)+len(oldFields) > 0 {
		c.Newer, c.OldNewer = fields.At(p.String()), oldFields.At(p.String())
		c.DropDisabledNewer()
	}
	return c
}

// ClaimErrors returns the faults of a claim template, and the changes that claims made from old cannot follow.
func ClaimErrors(opts *options.Set, p *report.Path, template, old *corev1.PersistentVolumeClaim) field.ErrorList {
	c := opts.Collector()
	claim.Template(&c, p, template)
	if old != nil {
		claim.TemplateUpdate(&c, p.Child("spec"), &template.Spec, &old.Spec)
	}
	return c.Errors
}

// ClaimWarnings returns the warnings of a claim template.
func ClaimWarnings(opts *options.Set, p *report.Path, template *corev1.PersistentVolumeClaim) []report.Warning {
	c, spec := opts.Collector(), template.Spec.DeepCopy()
	claim.WarnSpec(&c, p.Child("spec"), spec)
	claim.AdviseSpec(&c, p.Child("spec"), spec)
	claim.Prepare(&c, p.Child("spec"), spec, nil) // for its advice on dropped fields
	return c.Warnings
}

// SetErrors returns the faults of a new StatefulSet's spec.
func SetErrors(opts *options.Set, p *report.Path, spec *statefulset.Spec) field.ErrorList {
	c := podCollector(opts, p.Child("template"), &spec.Template, nil)
	apps.NewStatefulSetSpec(&c, p, spec)
	if opts.Strict {
		c.Warnings = nil
		apps.StatefulSetSpecBreaches(&c, p, spec)
		c.Errors = append(c.Errors, lists.Map(c.Warnings, report.Warning.AsError)...)
	}
	return c.Errors
}
