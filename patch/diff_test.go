package patch_test

import (
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/patch"
)

// A situation is a set that "operator" has applied and others have written, and the next apply.
type situation struct {
	reason string
	first  []byte
	writes []write
	next   []byte
	want   admission.Effect
	fields string
}

type write struct {
	manager   string
	patchType types.PatchType
	body      []byte
}

// situations are also run against a real controller.
func situations() []situation {
	edit := func(manager, body string) []write {
		return []write{{manager, types.StrategicMergePatchType, []byte(body)}}
	}
	const (
		image     = `[spec.template.spec.containers[0].image: "db:1" -> "db:2"]`
		restarted = `{labels: {app: db}, annotations: {kubectl.kubernetes.io/restartedAt: noon}}`
		wiping    = "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}"
	)
	unscaled := db("  replicas: 3\n", "")
	return []situation{
		{"the same again", db(), nil, db(), admission.NoChange, "[]"},
		{"an autoscaler owns the replicas", unscaled, edit("scaler", `{"spec":{"replicas":2}}`), unscaled, admission.NoChange, "[]"},
		{"a mesh has added a container", db(), edit("mesh", `{"spec":{"template":{"spec":{"containers":[{"name":"proxy","image":"proxy:1"}]}}}}`), db(), admission.NoChange, "[]"},
		{"kubectl has restarted it", db(), edit("kubectl-rollout", `{"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":"noon"}}}}}`), db(), admission.NoChange, "[]"},
		{"a default is spelt out", db(), nil, dbWith("podManagementPolicy: OrderedReady"), admission.OwnershipOnly, "[]"},
		{"a shared field is left to the other", db(), []write{{"scaler", types.ApplyPatchType, part(`"metadata":{"name":"db"},"spec":{"replicas":3}`)}}, unscaled, admission.OwnershipOnly, "[]"},
		{"the replicas are no longer sent", db(), nil, unscaled, admission.InPlace, "[spec.replicas: 3 -> 1]"},
		{"a scale-up", db(), nil, db("replicas: 3", "replicas: 4"), admission.InPlace, "[spec.replicas: 3 -> 4]"},
		{"a scale-down that wipes", dbWith(wiping), nil, dbWith(wiping, "replicas: 3", "replicas: 2"), admission.InPlace, "[spec.replicas: 3 -> 2]"},
		{"a new image", db(), nil, db("db:1", "db:2"), admission.RollsPods, image},
		{"a new image behind the partition", partition(3), nil, partition(3, "db:1", "db:2"), admission.InPlace, image},
		{"its own restart mark is no longer sent", db("{labels: {app: db}}", restarted), nil, db(), admission.RollsPods, ""},
		{"a quantity is spelt otherwise", db(), nil, db("1Gi", "1073741824"), admission.RollsPods, "[]"},
		{"the claims grow", db(), nil, db("5Gi", "9Gi"), admission.NeedsRecreation, ""},
	}
}

func partition(n int, pairs ...string) []byte {
	return dbWith(fmt.Sprintf("updateStrategy: {rollingUpdate: {partition: %d}}", n), pairs...)
}

func TestDiff(t *testing.T) {
	ops := map[types.PatchType]string{types.ApplyPatchType: "apply", types.StrategicMergePatchType: "strategic"}
	for _, s := range situations() {
		t.Run(s.reason, func(t *testing.T) {
			live := stored(patchFuncs["apply"](s.first, nil, "operator"))(t)
			for _, w := range s.writes {
				live = stored(patchFuncs[ops[w.patchType]](w.body, live, w.manager))(t)
			}
			got, err := patch.Diff(s.next, live, "operator")
			if err != nil || got.Effect != s.want || (s.fields != "" && fmt.Sprint(got.Fields) != s.fields) {
				t.Fatalf("got %v, %v, want %s: %s", got, err, s.want, s.fields)
			}
			if s.want == admission.NeedsRecreation {
				return
			}
			after := stored(patch.Apply(s.next, live, "operator"))(t)
			if got, err := patch.Diff(s.next, after, "operator"); err != nil || got.Effect != admission.NoChange {
				t.Errorf("once applied: got %v, %v, want no change", got, err)
			}
		})
	}
}

func TestDiffAnswersAsApplyDoes(t *testing.T) {
	scaled := stored(patch.Merge([]byte(`{"spec":{"replicas":5}}`), liveDB(t, db()), "scaler"))(t)
	if _, err := patch.Diff(db(), scaled, "operator"); !apierrors.IsConflict(err) {
		t.Errorf("got %v, want a conflict with the scaler", err)
	}
	if got, err := patch.Explain(db(), scaled, "operator", patch.Force()); err != nil || got.DeletedPods.String() != "db-3, db-4" {
		t.Errorf("by force: got %v, %v, want two pods deleted", got, err)
	}
	if _, err := patch.Diff(dbWith("updateStrategy: {type: OnDelete}"), liveDB(t, db()), "operator"); !apierrors.IsInvalid(err) {
		t.Errorf("OnDelete: got %v, want it to be invalid", err)
	}
	if got, err := patch.Diff(db(), nothing(), "operator"); err != nil || got.Effect != admission.Creates {
		t.Errorf("without a live object: got %v, %v, want a creation", got, err)
	}
	if _, err := patch.Diff(db(), scaled, "operator", patch.Status()); !apierrors.IsBadRequest(err) {
		t.Errorf("of the status: got %v, want a bad request", err)
	}
}
