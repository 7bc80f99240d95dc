package patch_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/patch"
)

// A costlyWrite prepares a request whose time in apimachinery grows with the square of n.
type costlyWrite struct {
	name    string
	limit   int
	prepare func(tb testing.TB, n int) func() error
}

func costlyWrites() []costlyWrite {
	return []costlyWrite{
		{"applied keys", 10_000, applyKeys}, {"updated keys", 50_000, updateKeys}, {"patched variables", 2_000, patchVariables},
		{"apply among managers", 1_000, applyAmongManagers}, {"patch among managers", 1_000, patchAmongManagers},
	}
}

func configMapOf(prefix string, keys int) *corev1.ConfigMap {
	obj := &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{Name: "c"}, Data: map[string]string{}}
	for i := range keys {
		obj.Data[fmt.Sprint(prefix, i)] = "v"
	}
	return obj
}

func marshalled(tb testing.TB, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func owning(tb testing.TB, manager string, keys ...string) metav1.ManagedFieldsEntry {
	owned := map[string]struct{}{}
	for _, key := range keys {
		owned["f:"+key] = struct{}{}
	}
	fields := new(metav1.FieldsV1)
	if err := fields.UnmarshalJSON(marshalled(tb, map[string]any{"f:data": owned})); err != nil {
		tb.Fatal(err)
	}
	return metav1.ManagedFieldsEntry{Manager: manager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: "v1", FieldsType: "FieldsV1", FieldsV1: fields}
}

func applyTo(tb testing.TB, live, config *corev1.ConfigMap) func() error {
	text := marshalled(tb, config)
	return func() error {
		_, err := patch.Apply(text, live, "m")
		return err
	}
}

func withOwnedKeys(tb testing.TB, n int) *corev1.ConfigMap {
	live := configMapOf("a", n)
	live.ManagedFields = []metav1.ManagedFieldsEntry{owning(tb, "m", slices.Collect(maps.Keys(live.Data))...)}
	return live
}

func applyKeys(tb testing.TB, n int) func() error {
	return applyTo(tb, withOwnedKeys(tb, n), configMapOf("b", n))
}

func updateKeys(tb testing.TB, n int) func() error {
	live, sent := withOwnedKeys(tb, n), configMapOf("b", n)
	return func() error {
		_, err := patch.Update(sent, live, "m")
		return err
	}
}

func withManagers(tb testing.TB, n int, operation metav1.ManagedFieldsOperationType) *corev1.ConfigMap {
	live := configMapOf("a", n)
	for key := range live.Data {
		entry := owning(tb, key, key)
		entry.Operation = operation
		live.ManagedFields = append(live.ManagedFields, entry)
	}
	live.ManagedFields[0].Manager = "m"
	return live
}

func applyAmongManagers(tb testing.TB, n int) func() error {
	return applyTo(tb, withManagers(tb, n, metav1.ManagedFieldsOperationApply), configMapOf("b", 1))
}

func patchAmongManagers(tb testing.TB, n int) func() error {
	live := withManagers(tb, n, metav1.ManagedFieldsOperationUpdate)
	return func() error {
		_, err := patch.Merge([]byte(`{"data":{"b":"v"}}`), live, "m")
		return err
	}
}

func patchVariables(tb testing.TB, n int) func() error {
	spec := func(value string) corev1.PodSpec {
		container := corev1.Container{Name: "c", Image: "i"}
		for i := range n {
			container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("A", i), Value: value})
		}
		return corev1.PodSpec{Containers: []corev1.Container{container}}
	}
	live := &corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{Name: "p"}, Template: corev1.PodTemplateSpec{Spec: spec("a")}}
	text := marshalled(tb, map[string]any{"template": map[string]any{"spec": spec("b")}})
	return func() error {
		_, err := patch.Strategic(text, live, "m")
		return err
	}
}

func TestACostlyWriteIsRefusedPastItsLimit(t *testing.T) {
	for _, write := range costlyWrites() {
		if err := write.prepare(t, 10)(); err != nil {
			t.Errorf("%s: %v", write.name, err)
		}
		if err := write.prepare(t, write.limit+1)(); !apierrors.IsRequestEntityTooLargeError(err) {
			t.Errorf("%s: got %v", write.name, err)
		}
	}
}

func TestTooManyManagersCanBeCleared(t *testing.T) {
	live := withManagers(t, 1_001, metav1.ManagedFieldsOperationApply)
	if cleared := stored(patch.Merge([]byte(`{"metadata":{"managedFields":[{}]}}`), live, "m"))(t); len(cleared.ManagedFields) > 0 {
		t.Errorf("%d managers are left", len(cleared.ManagedFields))
	}
}

func TestAnUpdateWithoutManagedFieldsHasNoLimitOnKeys(t *testing.T) {
	if _, err := patch.Update(configMapOf("b", 1), configMapOf("a", 50_001), "m"); err != nil {
		t.Error(err)
	}
}

// BenchmarkLimits gives the time of the costliest writes that are taken.
func BenchmarkLimits(b *testing.B) {
	for _, write := range costlyWrites() {
		for _, n := range []int{write.limit / 10, write.limit} {
			b.Run(fmt.Sprintf("%s/n=%d", write.name, n), func(b *testing.B) {
				send := write.prepare(b, n)
				for b.Loop() {
					if err := send(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
