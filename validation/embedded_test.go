package validation_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/validation"
)

func TestPodTemplate(t *testing.T) {
	for _, test := range []struct {
		reason, patch string
		want          []string
	}{
		{"any restart policy, and a deadline", `{"spec": {"restartPolicy": "Never", "activeDeadlineSeconds": 5}}`, nil},
		{"no controller overwrites the host name", `{"spec": {"hostname": "Bad_"}}`, []string{"spec.pod.spec.hostname: Invalid"}},
		{"no claim template stands for a volume", `{"spec": {"volumes": []}}`, []string{"spec.pod.spec.containers[0].volumeMounts[0].name: NotFound"}},
		{"a rule of pods alone", `{"spec": {"containers": [{"image": " app"}]}}`, []string{"spec.pod.spec.containers[0].image: Invalid"}},
		{"paths are the caller's", `{"metadata": {"labels": {"k": "a b"}}}`, []string{"spec.pod.metadata.labels[k]: Invalid"}},
		{"a field that the server drops is not checked", `{"spec": {"hostnameOverride": "Bad_"}}`, nil},
	} {
		template := goodSet().Spec.Template
		template.Spec.Volumes = []corev1.Volume{{Name: "data"}}
		errs := validation.PodTemplate(with(t, &template, test.patch), field.NewPath("spec", "pod"))
		if diff := cmp.Diff(test.want, summary(errs)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		}
	}
}

func TestNilTemplateIsRequiredAtItsPath(t *testing.T) {
	if diff := cmp.Diff([]string{"spec.pod: Required"}, summary(validation.PodTemplate(nil, field.NewPath("spec", "pod")))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestClaimTemplate(t *testing.T) {
	for _, test := range []struct {
		reason, patch string
		want          []string
	}{
		{"the name is optional", `{"metadata": {"name": ""}}`, nil},
		{"but checked", `{"metadata": {"name": "Bad_"}}`, []string{"metadata.name: Invalid"}},
		{"so is what a claim inherits", `{"metadata": {"finalizers": ["keep"]}}`, []string{"metadata.finalizers[0]: Invalid"}},
		{"paths are the object's", `{"spec": {"resources": {"requests": {"storage": "0"}}}}`, []string{"spec.resources.requests[storage]: Invalid"}},
	} {
		claim := goodClaim("data")
		if diff := cmp.Diff(test.want, summary(validation.ClaimTemplate(with(t, &claim, test.patch), nil))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		}
	}
}

func TestStatefulSetSpec(t *testing.T) {
	set := with(t, goodSet(), `{"spec": {"serviceName": "", "template": {"spec": {"volumes": [{"name": "v", "hostPath": {}}]}}}}`)
	want := []string{"shards[2].template.spec.volumes[0].hostPath.path: Required", "shards[2].serviceName: Required"}
	got := summary(validation.StatefulSetSpec(&set.Spec, field.NewPath("shards").Index(2), validation.Strict()))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
