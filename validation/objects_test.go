package validation_test

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/testing/decodetest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/statefulset"
	"github.com/kuberules/kuberules/validation"
)

// Each test case is a small change to one of these, which have no error or warning.

func goodSet() *statefulset.StatefulSet {
	labels := func() map[string]string { return map[string]string{"app": "web"} }
	return &statefulset.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec: statefulset.Spec{
			ServiceName: "web",
			Selector:    &metav1.LabelSelector{MatchLabels: labels()},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels()},
				Spec: corev1.PodSpec{Containers: []corev1.Container{{
					Name: "app", Image: "app:1", VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
				}}},
			},
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{goodClaim("data")},
		},
	}
}

func goodClaim(name string) corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("1Gi")}},
		},
	}
}

func goodEndpoints() *endpoints.Endpoints {
	return &endpoints.Endpoints{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Subsets: []endpoints.Subset{{
			Addresses: []endpoints.Address{{IP: "10.0.0.1"}},
			Ports:     []endpoints.Port{{Name: "http", Port: 80}},
		}},
	}
}

func goodSchema() *flowschema.FlowSchema {
	return &flowschema.FlowSchema{
		ObjectMeta: metav1.ObjectMeta{Name: "readers"},
		Spec: flowschema.Spec{
			PriorityLevelConfiguration: flowschema.PriorityLevelReference{Name: "workload-low"},
			Rules: []flowschema.Rule{{
				Subjects: []flowschema.Subject{{Kind: flowschema.KindUser, User: &flowschema.UserSubject{Name: "alice"}}},
				ResourceRules: []flowschema.ResourceRule{{
					Verbs: []string{"get"}, APIGroups: []string{""}, Resources: []string{"pods"}, ClusterScope: true,
				}},
			}},
		},
	}
}

// with returns obj after merging JSON into it. An element of a list is merged into
// the one at the same index.
func with[T any](t testing.TB, obj *T, patch string) *T {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(patch))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(obj); err != nil {
		t.Fatalf("%s: %v", patch, err)
	}
	return obj
}

// inPod returns the patch of a set for one of its pod spec.
func inPod(patch string) string { return `{"spec": {"template": {"spec": ` + patch + `}}}` }

// summary returns "field: type" for each error.
func summary(errs field.ErrorList) []string {
	return lists.Map(errs, func(err *field.Error) string {
		return err.Field + ": " + strings.TrimPrefix(string(err.Type), "FieldValue")
	})
}

// rulesAt returns "rule at field" for each warning.
func rulesAt(warnings []validation.Warning) []string {
	return lists.Map(warnings, func(w validation.Warning) string { return w.Rule + " at " + w.Field })
}

// findings is all that the package says of a request.
type findings struct {
	Errors   field.ErrorList
	Warnings []validation.Warning
}

// judge answers an operation of the recordings, on our types. old is nil for a create.
func judge(op string, obj, old runtime.Object, opts ...validation.Option) findings {
	switch obj := obj.(type) {
	case *endpoints.Endpoints:
		return judgeAs(op, obj, old, opts, validation.Endpoints, validation.EndpointsUpdate, nil)
	case *statefulset.StatefulSet:
		return judgeAs(op, obj, old, opts, validation.StatefulSet, validation.StatefulSetUpdate, validation.StatefulSetStatusUpdate)
	case *flowschema.FlowSchema:
		return judgeAs(op, obj, old, opts, validation.FlowSchema, validation.FlowSchemaUpdate, validation.FlowSchemaStatusUpdate)
	}
	return findings{}
}

func judgeAs[T validation.Object](op string, obj T, anyOld runtime.Object, opts []validation.Option,
	create func(T, ...validation.Option) field.ErrorList, update, status func(T, T, ...validation.Option) field.ErrorList,
) findings {
	switch old, _ := anyOld.(T); op {
	case "update":
		return findings{update(obj, old, opts...), validation.UpdateWarnings(obj, old, opts...)}
	case "update-status":
		return findings{status(obj, old, opts...), validation.StatusUpdateWarnings(obj, old, opts...)}
	}
	return findings{create(obj, opts...), validation.Warnings(obj, opts...)}
}

func judgeRecorded(c recorded.Admission, opts ...validation.Option) findings {
	obj, _, _ := decodetest.Object(c.Object)
	old, _, _ := decodetest.Object(c.Old)
	return judge(c.Op, obj, old, append([]validation.Option{c.Option()}, opts...)...)
}

// on134 is a cluster that has the pod's newer fields behind disabled gates, and takes any spelling of an address.
var on134 = recorded.Admission{}.Option()
