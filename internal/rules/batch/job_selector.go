package batch

import (
	"maps"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// The server ties a Job to its pods by labels that hold its name and its uid. A new
// Job has no uid here, so those that would hold it are stored with an empty value.

const (
	legacyNameLabel = "job-name"
	legacyUIDLabel  = "controller-uid"
	// freshUID stands in for the uid of a new Job until it is stored. Like a real one, it is in no label that a client sends.
	freshUID = "uid-of-the-new-job"
)

func generatesSelector(spec *batchv1.JobSpec) bool { return !ptr.Deref(spec.ManualSelector, false) }

func generatedKeys() []string {
	return []string{batchv1.JobNameLabel, legacyNameLabel, batchv1.ControllerUidLabel, legacyUIDLabel}
}

// generateSelector adds to a new Job the labels and the selector that it lacks.
func generateSelector(job *batchv1.Job) {
	if !generatesSelector(&job.Spec) {
		return
	}
	name, template := meta.Name(&job.ObjectMeta), &job.Spec.Template.ObjectMeta
	for key, value := range map[string]string{batchv1.JobNameLabel: name, legacyNameLabel: name, batchv1.ControllerUidLabel: freshUID, legacyUIDLabel: freshUID} {
		if !metav1.HasLabel(*template, key) {
			metav1.SetMetaDataLabel(template, key, value)
		}
	}
	rules.FillPointer(&job.Spec.Selector, metav1.LabelSelector{})
	if _, ok := job.Spec.Selector.MatchLabels[batchv1.ControllerUidLabel]; !ok {
		metav1.AddLabelToSelector(job.Spec.Selector, batchv1.ControllerUidLabel, freshUID)
	}
}

// generatedSelector requires the labels that the server gives, and a selector that asks for no others.
func generatedSelector(c *report.Collector, p *report.Path, job, old *batchv1.Job, readable bool) {
	selector := job.Spec.Selector
	if !generatesSelector(&job.Spec) || selector == nil {
		return
	}
	name, uid, prefixed := meta.Name(&job.ObjectMeta), freshUID, true
	if old != nil {
		uid = uidOf(old)
		// A Job from before 1.27 has only the labels without a prefix.
		prefixed = metav1.HasLabel(old.Spec.Template.ObjectMeta, batchv1.JobNameLabel) && metav1.HasLabel(old.Spec.Template.ObjectMeta, batchv1.ControllerUidLabel)
	}
	at, labels := p.Child("template").Child("metadata").Child("labels"), job.Spec.Template.Labels
	generatedLabel(c, at, labels, legacyNameLabel, name, "name")
	generatedLabel(c, at, labels, legacyUIDLabel, uid, "uid")
	want := map[string]string{legacyNameLabel: name, legacyUIDLabel: uid}
	if prefixed {
		generatedLabel(c, at, labels, batchv1.JobNameLabel, name, "name")
		generatedLabel(c, at, labels, batchv1.ControllerUidLabel, uid, "uid")
		want[batchv1.JobNameLabel], want[batchv1.ControllerUidLabel] = name, uid
	}
	if readable && !meta.Selects(selector, want) {
		c.Invalid(p.Child("selector"), field.OmitValueType{}, "the server makes a Job's selector: leave it to the server, or set manualSelector to true")
	}
}

func generatedLabel(c *report.Collector, p *report.Path, labels map[string]string, key, want, what string) {
	if value, ok := labels[key]; !ok {
		c.Required(p.Key(key), "the server has set this label to the Job's %s: keep it", what)
	} else if value != want {
		c.Invalid(p.Key(key), value, "the server sets this label to the Job's %s: leave it to the server, or set manualSelector to true", what)
	}
}

// uidOf returns the uid of a stored Job. The label comes first, as a caller's copy may lack the uid.
func uidOf(job *batchv1.Job) string {
	if uid, ok := job.Spec.Template.Labels[legacyUIDLabel]; ok && generatesSelector(&job.Spec) {
		return uid
	}
	return string(job.UID)
}

func identifyJob(job *batchv1.Job) { replaceUID(job, "", string(job.UID)) }

func replaceUID(job *batchv1.Job, from, to string) {
	for _, labels := range generatedLabelMaps(job) {
		for _, key := range []string{batchv1.ControllerUidLabel, legacyUIDLabel} {
			if value, ok := labels[key]; ok && value == from {
				labels[key] = to
			}
		}
	}
}

func anonymizeJob(job *batchv1.Job) {
	if !metav1.HasLabel(job.Spec.Template.ObjectMeta, legacyUIDLabel) {
		return // no server has stored it
	}
	for _, labels := range generatedLabelMaps(job) {
		for _, key := range generatedKeys() {
			delete(labels, key)
		}
	}
}

func dropEmptyUID(job *batchv1.Job) bool {
	if uid, ok := job.Spec.Template.Labels[legacyUIDLabel]; !ok || uid != "" || generatedLabelMaps(job) == nil {
		return false
	}
	if anonymizeJob(job); len(job.Spec.Selector.MatchLabels)+len(job.Spec.Selector.MatchExpressions) == 0 {
		job.Spec.Selector = nil
	}
	return true
}

// generatedLabelMaps returns the maps in which a stored Job may have generated labels.
func generatedLabelMaps(job *batchv1.Job) []map[string]string {
	if !generatesSelector(&job.Spec) || job.Spec.Selector == nil {
		return nil
	}
	return []map[string]string{job.Labels, job.Spec.Template.Labels, job.Spec.Selector.MatchLabels}
}

// inheritJob takes over the generated selector and labels.
func inheritJob(desired, live *batchv1.Job) {
	if !generatesSelector(&desired.Spec) || !generatesSelector(&live.Spec) {
		return
	}
	if live.Spec.Selector == nil { // it is an earlier manifest, which no server has seen
		generateSelector(live)
	}
	if len(desired.Labels) == 0 && len(live.Labels) > 0 {
		// Its default, but for the generated labels, which a Job under a generated name lacks.
		desired.Labels = maps.Clone(desired.Spec.Template.Labels)
	}
	rules.FillPointer(&desired.Spec.Selector, metav1.LabelSelector{})
	meta.Inherit(&desired.Spec.Selector.MatchLabels, live.Spec.Selector.MatchLabels, batchv1.ControllerUidLabel, legacyUIDLabel)
	meta.Inherit(&desired.Spec.Template.Labels, live.Spec.Template.Labels, generatedKeys()...)
	if len(desired.Labels) > 0 { // otherwise it gets all the template's
		meta.Inherit(&desired.Labels, live.Labels, generatedKeys()...)
	}
}
