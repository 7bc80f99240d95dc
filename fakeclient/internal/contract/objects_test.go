package contract

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// web returns a valid set with nothing defaulted.
func web() *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec: appsv1.StatefulSetSpec{
			ServiceName: "web",
			Selector:    &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web"}},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
			},
		},
	}
}

func (c clients) createWeb(t *testing.T) *appsv1.StatefulSet {
	t.Helper()
	return must(c.sets.Create(t.Context(), web(), metav1.CreateOptions{FieldManager: "creator"}))(t)
}

// requireStored fails unless a Get returns exactly want.
func (c clients) requireStored(t *testing.T, want *appsv1.StatefulSet) {
	t.Helper()
	got := must(c.sets.Get(t.Context(), want.Name, metav1.GetOptions{}))(t)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("the stored set (-want +got):\n%s", diff)
	}
}

func (c clients) requireNoWeb(t *testing.T) {
	t.Helper()
	_, err := c.sets.Get(t.Context(), "web", metav1.GetOptions{})
	requireRefusal(t, err, metav1.StatusReasonNotFound, "")
}

// requireRefusal fails unless err has the reason and, if field is set, a cause there.
func requireRefusal(t *testing.T, err error, reason metav1.StatusReason, field string) {
	t.Helper()
	var status *apierrors.StatusError
	if !errors.As(err, &status) || status.ErrStatus.Reason != reason {
		t.Fatalf("got the error %v, want one that is %s", err, reason)
	}
	if field == "" {
		return
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		if cause.Field == field {
			return
		}
	}
	t.Fatalf("got the error %v, want a cause at %s", err, field)
}

// summary is enough of a set to show what was defaulted, changed and kept.
type summary struct {
	Generation        int64
	Replicas, Running int32
	Containers        string // name=image/imagePullPolicy, for each
	Note              string // an annotation
}

func requireSummary(t *testing.T, set *appsv1.StatefulSet, want summary) {
	t.Helper()
	got := summary{Generation: set.Generation, Replicas: -1, Running: set.Status.Replicas, Note: set.Annotations["note"]}
	if set.Spec.Replicas != nil {
		got.Replicas = *set.Spec.Replicas
	}
	for _, c := range set.Spec.Template.Spec.Containers {
		got.Containers += "[" + c.Name + "=" + c.Image + "/" + string(c.ImagePullPolicy) + "]"
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("the set (-want +got):\n%s", diff)
	}
}

const (
	app  = "[app=app:1/IfNotPresent]"
	side = "[side=side/Always]"
)

func dryRun() []string { return []string{metav1.DryRunAll} }
