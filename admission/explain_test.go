package admission_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/statefulset"
)

func edited[T any](obj T, edits ...func(T)) T {
	for _, edit := range edits {
		edit(obj)
	}
	return obj
}

func stored[T runtime.Object](t *testing.T, obj T, opts ...admission.Option) T {
	t.Helper()
	result, err := admission.Create(obj, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return result.Object
}

func wantOutcome[T runtime.Object](t *testing.T, reason string, desired, live T, want string) {
	t.Helper()
	got, err := admission.Explain(desired, live)
	if diff := cmp.Diff(strings.Split(want, "; "), strings.Split(got.String(), "\n")); diff != "" || err != nil {
		t.Errorf("%s: error %v (-want +got):\n%s", reason, err, diff)
	}
}

func TestExplainStatefulSet(t *testing.T) {
	type edit = func(*appsv1.StatefulSet)
	image := func(name string) edit {
		return func(s *appsv1.StatefulSet) { s.Spec.Template.Spec.Containers[0].Image = name }
	}
	replicas := func(n int32) edit { return func(s *appsv1.StatefulSet) { s.Spec.Replicas = &n } }
	partition := func(n int32) edit {
		return func(s *appsv1.StatefulSet) {
			s.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: &n}
		}
	}
	claim := func(size string) edit {
		return func(s *appsv1.StatefulSet) {
			s.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{*fromYAML[corev1.PersistentVolumeClaim](
				`{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: ` + size + `}}}}`)}
		}
	}
	deleteClaims := func(s *appsv1.StatefulSet) {
		s.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete", WhenDeleted: "Delete"}
	}
	revisionOf := func(name, release string) string {
		config := cluster.MustParse(release)
		revision, err := statefulset.FromAPI(stored(t, edited(webSet(), image(name)), admission.For(config))).Revision(statefulset.For(config))
		if err != nil {
			t.Fatal(err)
		}
		return revision
	}
	one, two := revisionOf("app:1", "1.34"), revisionOf("app:2", "1.34")
	status := func(current string, atCurrent int32, update string, updated int32) edit {
		return func(s *appsv1.StatefulSet) {
			s.Status = appsv1.StatefulSetStatus{
				ObservedGeneration: 1, Replicas: 3, CurrentRevision: current, CurrentReplicas: atCurrent, UpdateRevision: update, UpdatedReplicas: updated,
			}
		}
	}
	const (
		newImage = "rolls the pods; rolls for: spec.template.spec.containers[0].image; pods replaced: "
		lowered  = "rolls the pods; rolls for: spec.updateStrategy.rollingUpdate.partition; pods replaced: "
		resized  = "needs recreation; cannot change: spec.volumeClaimTemplates[0].spec.resources.requests[storage]; pods replaced: web-0, web-1, web-2"
	)
	for _, test := range []struct {
		reason        string
		live, desired []edit
		want          string
	}{
		{"no change has no consequence", nil, nil, "none"},
		{"a scale-up", nil, []edit{replicas(5)}, "in place; pods created: web-3, web-4"},
		{"a scale-down keeps its claims", []edit{claim("1Gi")}, []edit{claim("1Gi"), replicas(2)}, "in place; pods deleted: web-2"},
		{
			"unless the new policy says otherwise", []edit{claim("1Gi")}, []edit{claim("1Gi"), replicas(1), deleteClaims},
			"in place; pods deleted: web-1, web-2; claims destroyed: data-web-1, data-web-2",
		},
		{
			"moved ordinals add at one end and remove at the other", nil,
			[]edit{func(s *appsv1.StatefulSet) { s.Spec.Ordinals = &appsv1.StatefulSetOrdinals{Start: 1} }},
			"in place; pods created: web-3; pods deleted: web-0",
		},
		{"many pods are only counted", nil, []edit{replicas(math.MaxInt32)}, "in place; pods created: web-3, web-4, web-5, web-6, web-7 and 2147483639 more"},
		{"a new image rolls from the partition up", nil, []edit{image("app:2"), partition(1)}, newImage + "web-1, web-2"},
		{
			"a pod of a template that was given up rolls, though both revisions are equal",
			[]edit{partition(3), status(one, 2, one, 2)}, []edit{partition(2)}, lowered + "web-2",
		},
		{
			"a partition that passes only updated pods rolls none",
			[]edit{image("app:2"), partition(3), status(one, 1, two, 2)}, []edit{image("app:2"), partition(1)}, "in place",
		},
		{
			"going back from a staged template rolls nothing",
			[]edit{image("app:2"), partition(3), status(one, 3, two, 0)}, nil, "in place",
		},
		{
			"also if an earlier release named the revision",
			[]edit{image("app:2"), partition(3), status(revisionOf("app:1", "1.33"), 3, two, 0)}, nil, "in place",
		},
		{"going back from a canary rolls the canary", []edit{image("app:2"), partition(2), status(one, 2, two, 1)}, nil, newImage + "web-2"},
		{
			"a template that the controller has not seen yet is waiting too",
			[]edit{image("app:2"), partition(3), status(one, 3, one, 3), func(s *appsv1.StatefulSet) { s.Generation = 2 }},
			[]edit{image("app:2"), partition(2)}, lowered + "web-2",
		},
		{
			"a larger claim has a way out", []edit{claim("1Gi")}, []edit{claim("2Gi")},
			resized + "; only the claims grow: to keep pods and data, resize data-web-0, data-web-1, data-web-2, delete the set with --cascade=orphan, and create it again",
		},
		{"a smaller one has none", []edit{claim("2Gi")}, []edit{claim("1Gi")}, resized},
		{
			"nor has one beside another frozen field, and the deletion then destroys data",
			[]edit{claim("1Gi"), deleteClaims}, []edit{claim("2Gi"), func(s *appsv1.StatefulSet) { s.Spec.ServiceName = "b" }},
			"needs recreation; cannot change: spec.serviceName, spec.volumeClaimTemplates[0].spec.resources.requests[storage]; " +
				"pods replaced: web-0, web-1, web-2; claims destroyed: data-web-0, data-web-1, data-web-2",
		},
	} {
		wantOutcome(t, test.reason, edited(webSet(), test.desired...), edited(stored(t, webSet()), test.live...), test.want)
	}
	wantOutcome(t, "a new set", webSet(), nil, "creates the object; pods created: web-0, web-1, web-2")
}

func TestExplainDeployment(t *testing.T) {
	type edit = func(*appsv1.Deployment)
	base := func() *appsv1.Deployment {
		set := webSet()
		return &appsv1.Deployment{ObjectMeta: set.ObjectMeta, Spec: appsv1.DeploymentSpec{Replicas: set.Spec.Replicas, Selector: set.Spec.Selector, Template: set.Spec.Template}}
	}
	image := func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "app:2" }
	paused := func(d *appsv1.Deployment) { d.Spec.Paused = true }
	for _, test := range []struct {
		reason        string
		live, desired []edit
		want          string
	}{
		{"defaults are no change", nil, nil, "none"},
		{"a new image", nil, []edit{image}, "rolls the pods; rolls for: spec.template.spec.containers[0].image; pods replaced: 3"},
		{"a pause holds it back", nil, []edit{image, paused}, "in place"},
		{
			"and its end lets it out", []edit{paused, func(d *appsv1.Deployment) { d.Status.Replicas = 3 }}, nil,
			"rolls the pods; rolls for: spec.paused; pods replaced: 3",
		},
		{
			"this controller is blind to a quantity's spelling", nil, []edit{func(d *appsv1.Deployment) {
				d.Spec.Template.Spec.Containers[0].Resources.Limits["memory"], *d.Spec.Replicas = resource.MustParse("1073741824"), 1
			}}, "in place; pods deleted: 2",
		},
		{
			"the selector cannot change", nil, []edit{func(d *appsv1.Deployment) {
				d.Spec.Selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "old", Operator: "DoesNotExist"}}
			}}, "needs recreation; cannot change: spec.selector.matchExpressions[0]; pods replaced: 3",
		},
	} {
		wantOutcome(t, test.reason, edited(base(), test.desired...), edited(stored(t, base()), test.live...), test.want)
	}
}

func TestExplainDaemonSet(t *testing.T) {
	type edit = func(*appsv1.DaemonSet)
	base := func() *appsv1.DaemonSet {
		set := webSet()
		return &appsv1.DaemonSet{ObjectMeta: set.ObjectMeta, Spec: appsv1.DaemonSetSpec{Selector: set.Spec.Selector, Template: set.Spec.Template}}
	}
	image := func(d *appsv1.DaemonSet) { d.Spec.Template.Spec.Containers[0].Image = "app:2" }
	onDelete := func(d *appsv1.DaemonSet) { d.Spec.UpdateStrategy = appsv1.DaemonSetUpdateStrategy{Type: "OnDelete"} }
	outdated := func(d *appsv1.DaemonSet) { d.Status.CurrentNumberScheduled, d.Status.UpdatedNumberScheduled = 5, 3 }
	for _, test := range []struct {
		reason        string
		live, desired []edit
		want          string
	}{
		{"what the server adds is no change", nil, nil, "none"},
		{"a new image rolls, on however many nodes", nil, []edit{image}, "rolls the pods; rolls for: spec.template.spec.containers[0].image"},
		{"OnDelete holds it back", []edit{onDelete}, []edit{image, onDelete}, "in place"},
		{
			"and its end lets it out", []edit{onDelete, outdated}, nil,
			"rolls the pods; rolls for: spec.updateStrategy.type, spec.updateStrategy.rollingUpdate; pods replaced: 2",
		},
	} {
		wantOutcome(t, test.reason, edited(base(), test.desired...), edited(stored(t, base()), test.live...), test.want)
	}
}

func TestDiffHidesTheValuesOfASecret(t *testing.T) {
	secret := func(value string) *corev1.Secret {
		return &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: "db", Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: value}},
			Data:       map[string][]byte{"password": []byte(value), value[:1]: []byte(value)},
		}
	}
	const old, fresh = `"(old value, hidden)"`, `"(new value, hidden)"`
	want := []admission.Change{
		{Path: "metadata.annotations[kubectl.kubernetes.io/last-applied-configuration]", Old: old, New: fresh},
		{Path: "data[a]", Old: old},
		{Path: "data[b]", New: fresh},
		{Path: "data[password]", Old: old, New: fresh},
	}
	got, err := admission.Diff(secret("bcd"), secret("abc"))
	if diff := cmp.Diff(want, got.Fields); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestDiffDefaultsTheNewerFieldsOfLive(t *testing.T) {
	driver := &storagev1.CSIDriver{ObjectMeta: metav1.ObjectMeta{Name: "csi.example.com"}}
	changes, err := admission.Diff(driver, driver, admission.For(cluster.MustParse("1.37")))
	if err != nil || changes.Effect != admission.NoChange {
		t.Errorf("a CSIDriver differs from itself: %v, error %v", changes, err)
	}
}
