package batch_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/rules/batch"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestGeneratedSelector(t *testing.T) {
	ruletest.Run(t, job, []ruletest.Case{
		{
			Reason: "the uid stays unset",
			Stored: `spec: {selector: {matchLabels: {batch.kubernetes.io/controller-uid: ""}}, template: {metadata: {labels: {controller-uid: "", job-name: migrate}}}}`,
		},
		{
			Reason: "no client knows the uid",
			Set:    `spec: {template: {metadata: {labels: {controller-uid: ""}}}}`,
			Want:   []string{"Invalid spec.template.metadata.labels[controller-uid]"},
		},
		{
			Reason: "an own selector needs manualSelector",
			Set:    "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}",
			Want:   []string{"Invalid spec.selector"},
			Says:   "manualSelector",
		},
	})
}

func TestIdentifiedJobCanBeUpdated(t *testing.T) {
	created, err := admission.Create(&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: "migrate"}, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{
		Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "web", Image: "web:1"}}},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	stored := created.Object
	stored.UID = "1234"
	batch.Job().Identify(stored)
	for _, labels := range []map[string]string{stored.Labels, stored.Spec.Template.Labels, stored.Spec.Selector.MatchLabels} {
		if got := labels[batchv1.ControllerUidLabel]; got != "1234" {
			t.Errorf("got the uid %q in %v", got, labels)
		}
	}
	if _, err := admission.Update(stored, stored); err != nil {
		t.Error(err)
	}
}
