package contract

import (
	"context"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"
)

// A change sends one write to a stored set.
type change func(ctx context.Context, c clients, stored *appsv1.StatefulSet, dryRun []string) (*appsv1.StatefulSet, error)

func put(edit func(*appsv1.StatefulSet)) change {
	return func(ctx context.Context, c clients, stored *appsv1.StatefulSet, dryRun []string) (*appsv1.StatefulSet, error) {
		set := stored.DeepCopy()
		edit(set)
		return c.sets.Update(ctx, set, metav1.UpdateOptions{DryRun: dryRun})
	}
}

func putStatus(edit func(*appsv1.StatefulSet)) change {
	return func(ctx context.Context, c clients, stored *appsv1.StatefulSet, dryRun []string) (*appsv1.StatefulSet, error) {
		set := stored.DeepCopy()
		edit(set)
		return c.sets.UpdateStatus(ctx, set, metav1.UpdateOptions{DryRun: dryRun})
	}
}

func patch(patchType types.PatchType, body string, subresource ...string) change {
	return func(ctx context.Context, c clients, stored *appsv1.StatefulSet, dryRun []string) (*appsv1.StatefulSet, error) {
		options := metav1.PatchOptions{DryRun: dryRun, FieldManager: "patcher"}
		if patchType == types.ApplyPatchType {
			options.Force = ptr.To(true)
		}
		return c.sets.Patch(ctx, stored.Name, patchType, []byte(body), options, subresource...)
	}
}

const (
	header      = `"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"name":"web"}`
	addSide     = `"spec":{"template":{"spec":{"containers":[{"name":"side","image":"side"}]}}}`
	specAndStat = `"spec":{"replicas":3},"status":{"replicas":2}`
)

func setSpecAndStatus(s *appsv1.StatefulSet) {
	s.Spec.Replicas, s.Status.Replicas = ptr.To[int32](3), 2
}

func TestAcceptedChanges(t *testing.T) {
	scaled := summary{Generation: 2, Replicas: 3, Containers: app}
	running := summary{Generation: 1, Replicas: 1, Running: 2, Containers: app}
	for _, test := range []struct {
		reason string
		change change
		want   summary
	}{
		{"an update keeps the status", put(setSpecAndStatus), scaled},
		{"an update is defaulted", put(func(s *appsv1.StatefulSet) {
			s.Spec.Template.Spec.Containers = []corev1.Container{{Name: "side", Image: "side"}}
		}), summary{Generation: 2, Replicas: 1, Containers: side}},
		{
			"metadata is no new generation", put(func(s *appsv1.StatefulSet) { s.Annotations = map[string]string{"note": "n"} }),
			summary{Generation: 1, Replicas: 1, Containers: app, Note: "n"},
		},
		{"a status update keeps the spec", putStatus(setSpecAndStatus), running},
		{"a status update may annotate", putStatus(func(s *appsv1.StatefulSet) {
			s.Annotations, s.Status.Replicas = map[string]string{"note": "n"}, 2
		}), summary{Generation: 1, Replicas: 1, Running: 2, Containers: app, Note: "n"}},
		{"a merge patch keeps the status", patch(types.MergePatchType, "{"+specAndStat+"}"), scaled},
		{"a merge patch replaces a list", patch(types.MergePatchType, "{"+addSide+"}"), summary{Generation: 2, Replicas: 1, Containers: side}},
		{"a strategic patch merges a list", patch(types.StrategicMergePatchType, "{"+addSide+"}"), summary{Generation: 2, Replicas: 1, Containers: side + app}},
		{"a JSON patch sees the defaults", patch(types.JSONPatchType, `[{"op":"test","path":"/spec/replicas","value":1},{"op":"replace","path":"/spec/replicas","value":3}]`), scaled},
		{"an apply keeps the status", patch(types.ApplyPatchType, "{"+header+","+specAndStat+"}"), scaled},
		{"an apply merges a list", patch(types.ApplyPatchType, "{"+header+","+addSide+"}"), summary{Generation: 2, Replicas: 1, Containers: app + side}},
		{"a status merge patch keeps the spec", patch(types.MergePatchType, "{"+specAndStat+"}", "status"), running},
		{"a status strategic patch keeps the spec", patch(types.StrategicMergePatchType, "{"+specAndStat+"}", "status"), running},
		{"a status JSON patch", patch(types.JSONPatchType, `[{"op":"add","path":"/status/replicas","value":2}]`, "status"), running},
		{"a status apply keeps the spec", patch(types.ApplyPatchType, "{"+header+","+specAndStat+"}", "status"), running},
	} {
		t.Run(test.reason, func(t *testing.T) {
			forEachClient(t, func(t *testing.T, c clients) {
				old := c.createWeb(t)
				if !c.dropsOptions {
					requireSummary(t, must(test.change(t.Context(), c, old, dryRun()))(t), test.want)
					c.requireStored(t, old)
				}
				got := must(test.change(t.Context(), c, old, nil))(t)
				requireSummary(t, got, test.want)
				c.requireStored(t, got)
				if got.ResourceVersion == old.ResourceVersion || got.UID != old.UID {
					t.Errorf("went from %+v to %+v, want a new resourceVersion and the same uid", old.ObjectMeta, got.ObjectMeta)
				}
			})
		})
	}
}

func TestChangesThatLeaveNoTrace(t *testing.T) {
	const (
		accepted = metav1.StatusReason("")
		invalid  = metav1.StatusReasonInvalid
		conflict = metav1.StatusReasonConflict
		bad      = metav1.StatusReasonBadRequest
		negative = `"spec":{"replicas":-1}`
	)
	for _, test := range []struct {
		reason string
		change change
		want   metav1.StatusReason
		field  string
	}{
		{"an update to the same, but for defaults", put(func(s *appsv1.StatefulSet) { s.Spec = web().Spec }), accepted, ""},
		{"a patch that removes a default", patch(types.MergePatchType, `{"spec":{"replicas":null}}`), accepted, ""},
		{"the resourceVersion 0 is none", put(func(s *appsv1.StatefulSet) { s.ResourceVersion = "0" }), accepted, ""},
		{"an immutable field", put(func(s *appsv1.StatefulSet) { s.Spec.ServiceName = "other" }), invalid, "spec"},
		{"a stale update", put(func(s *appsv1.StatefulSet) { s.ResourceVersion += "0" }), conflict, ""},
		{"an update of a namesake", put(func(s *appsv1.StatefulSet) { s.UID = "other" }), conflict, ""},
		{"an update of nothing", put(func(s *appsv1.StatefulSet) { s.Name, s.UID = "other", "" }), metav1.StatusReasonNotFound, ""},
		{"an impossible status", putStatus(func(s *appsv1.StatefulSet) { s.Status.ReadyReplicas = 1 }), invalid, "status.readyReplicas"},
		{"an impossible status patch", patch(types.MergePatchType, `{"status":{"readyReplicas":1}}`, "status"), invalid, "status.readyReplicas"},
		{"a merge patch", patch(types.MergePatchType, "{"+negative+"}"), invalid, "spec.replicas"},
		{"a strategic patch", patch(types.StrategicMergePatchType, "{"+negative+"}"), invalid, "spec.replicas"},
		{"a JSON patch", patch(types.JSONPatchType, `[{"op":"replace","path":"/spec/replicas","value":-1}]`), invalid, "spec.replicas"},
		{"an apply", patch(types.ApplyPatchType, "{"+header+","+negative+"}"), invalid, "spec.replicas"},
		{"a stale patch", patch(types.MergePatchType, `{"metadata":{"resourceVersion":"99999999"}}`), conflict, ""},
		{"a failed JSON test", patch(types.JSONPatchType, `[{"op":"test","path":"/spec/replicas","value":2}]`), invalid, ""},
		{"a patch that renames", patch(types.MergePatchType, `{"metadata":{"name":"other"}}`), bad, ""},
		{"a merge patch that is not JSON", patch(types.MergePatchType, `{`), bad, ""},
		{"a JSON patch that is no list", patch(types.JSONPatchType, `{}`), bad, ""},
		{"an apply of another kind", patch(types.ApplyPatchType, `{"apiVersion":"v1","kind":"Pod"}`), bad, ""},
		{"an unknown type of patch", patch("text/plain", `{}`), metav1.StatusReasonUnsupportedMediaType, ""},
	} {
		t.Run(test.reason, func(t *testing.T) {
			forEachClient(t, func(t *testing.T, c clients) {
				old := c.createWeb(t)
				events := must(c.sets.Watch(t.Context(), metav1.ListOptions{ResourceVersion: old.ResourceVersion}))(t)
				defer events.Stop()

				_, err := test.change(t.Context(), c, old, nil)
				if err != nil || test.want != accepted {
					requireRefusal(t, err, test.want, test.field)
				}
				c.requireStored(t, old)

				next := must(put(setSpecAndStatus)(t.Context(), c, old, nil))(t)
				requireNextEvent(t, events, next.ResourceVersion)
			})
		})
	}
}

func requireNextEvent(t *testing.T, events watch.Interface, resourceVersion string) {
	t.Helper()
	select {
	case event := <-events.ResultChan():
		if got := must(meta.Accessor(event.Object))(t); got.GetResourceVersion() != resourceVersion || got.GetGeneration() != 2 {
			t.Errorf("the next event is %+v, want that of resourceVersion %s", event, resourceVersion)
		}
	case <-time.After(time.Minute):
		t.Error("no event came")
	}
}

func TestDeleteWaitsForFinalizers(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		set := web()
		set.Finalizers = []string{"example.com/backup"}
		must(c.sets.Create(t.Context(), set, metav1.CreateOptions{}))(t)
		check(t, c.sets.Delete(t.Context(), "web", metav1.DeleteOptions{}))
		set = must(c.sets.Get(t.Context(), "web", metav1.GetOptions{}))(t)
		if set.DeletionTimestamp == nil || set.Generation != 2 {
			t.Fatalf("the metadata is %+v, want a deletionTimestamp and a new generation", set.ObjectMeta)
		}
		set.Finalizers = nil
		if last := must(c.sets.Update(t.Context(), set, metav1.UpdateOptions{}))(t); len(last.Finalizers) > 0 {
			t.Errorf("the answer still has the finalizers %v", last.Finalizers)
		}
		c.requireNoWeb(t)
	})
}

func TestDeletedEndpointsStayDeleted(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		old := must(c.endpoints.Create(t.Context(), &corev1.Endpoints{ObjectMeta: metav1.ObjectMeta{Name: "db"}}, metav1.CreateOptions{}))(t)
		check(t, c.endpoints.Delete(t.Context(), "db", metav1.DeleteOptions{}))
		_, err := c.endpoints.Update(t.Context(), old, metav1.UpdateOptions{})
		requireRefusal(t, err, metav1.StatusReasonConflict, "")
	})
}

func TestOwnersNameTheirSubresource(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		if c.hidesOwners || c.dropsOptions {
			t.Skip("this fake shows no manager")
		}
		old := must(c.apply(t, "operator", config("", "")))(t)
		entries := must(patch(types.MergePatchType, "{"+specAndStat+"}", "status")(t.Context(), c, old, nil))(t).ManagedFields
		if len(entries) != 2 || entries[1].Subresource != "status" || entries[1].Time == nil {
			t.Errorf("the entries are %+v, want the patcher's to be for the status, with a time", entries)
		}
	})
}
