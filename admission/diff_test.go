package admission_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/testing/mutate"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/internal/value/lists"
)

func TestNoDiffAgainstWhatWasStored(t *testing.T) {
	for _, c := range recorded.Admissions(t) {
		if !c.Want.Allowed {
			continue
		}
		desired, stored := asOurs(t, c.Object), asOurs(t, c.Want.Object)
		if c.Op == "update-status" {
			// The server ignores the spec of such a request, so what was asked for is
			// the stored object with its earlier status.
			parts := jsonValue(t, c.Want.Object)
			parts["status"] = jsonValue(t, c.Old)["status"]
			data, _ := json.Marshal(parts)
			if desired = asOurs(t, data); errorOf(admission.Update(stored, stored)) != nil {
				continue // planted, and too broken for any other update
			}
		}
		got, err := admission.Diff(desired, stored, c.Option())
		if err != nil || got.Effect != admission.NoChange || got.Fields != nil {
			t.Errorf("%s: %s: got %v, %v", c.File, c.ID, got, err)
		}
	}
}

func TestANameThatTheServerMadeUpIsNoChange(t *testing.T) {
	for _, test := range []struct {
		reason  string
		desired metav1.ObjectMeta
		effect  admission.Effect
	}{
		{"a generated name", metav1.ObjectMeta{GenerateName: "a-"}, admission.NoChange},
		{"a LimitRange needs no name at all", metav1.ObjectMeta{}, admission.NoChange},
		{"a name of the user's counts", metav1.ObjectMeta{Name: "b"}, admission.NeedsRecreation},
	} {
		got, err := admission.Diff(&corev1.LimitRange{ObjectMeta: test.desired}, &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: "a-1"}})
		if err != nil || got.Effect != test.effect {
			t.Errorf("%s: got %v, %v, want %v", test.reason, got, err, test.effect)
		}
	}
}

// A server gives the first port a new node port when the same Service replaces the stored one.
func TestASharedNodePortMovesInAnUpdate(t *testing.T) {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "dns"}, Spec: corev1.ServiceSpec{
		Type:  corev1.ServiceTypeNodePort,
		Ports: []corev1.ServicePort{{Name: "tcp", Port: 53}, {Name: "udp", Port: 53, Protocol: corev1.ProtocolUDP, NodePort: 30053}},
	}}
	created, err := admission.Create(service)
	if err != nil {
		t.Fatal(err)
	}
	got, err := admission.Diff(service, created.Object)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"spec.ports[0].nodePort: 30053 -> 0"}, lists.Map(got.Fields, admission.Change.String)); diff != "" {
		t.Error(diff)
	}
}

func TestDiffStatefulSet(t *testing.T) {
	type edit = func(*appsv1.StatefulSet)
	container := func(s *appsv1.StatefulSet) *corev1.Container { return &s.Spec.Template.Spec.Containers[0] }
	newImage := func(s *appsv1.StatefulSet) { container(s).Image = "app:2" }
	partition := func(n int32) edit {
		return func(s *appsv1.StatefulSet) {
			s.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: &n}
		}
	}
	onDelete := func(s *appsv1.StatefulSet) {
		s.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: "OnDelete"}
	}
	pending := func(s *appsv1.StatefulSet) {
		s.Status = appsv1.StatefulSetStatus{Replicas: 3, CurrentRevision: "a", UpdateRevision: "b"}
	}
	env := func(names ...string) edit {
		return func(s *appsv1.StatefulSet) {
			container(s).Env = lists.Map(names, func(name string) corev1.EnvVar { return corev1.EnvVar{Name: name} })
		}
	}
	const (
		image   = `spec.template.spec.containers[0].image: "app:1" -> "app:2"`
		lowered = "spec.updateStrategy.rollingUpdate.partition: 3 -> 1"
	)
	for _, test := range []struct {
		reason        string
		live, desired []edit
		effect        admission.Effect
		fields        []string
	}{
		{"defaults are no change", nil, nil, admission.NoChange, nil},
		{
			"nor is what the server and kubectl set", []edit{pending, func(s *appsv1.StatefulSet) {
				s.UID, s.ResourceVersion, s.Generation, s.CreationTimestamp = "1", "2", 3, metav1.Unix(4, 0)
				s.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "{}"}
			}}, nil, admission.NoChange, nil,
		},
		{
			"nor the spelling of a quantity", nil,
			[]edit{func(s *appsv1.StatefulSet) {
				container(s).Resources.Limits["memory"] = resource.MustParse("1073741824")
			}}, admission.NoChange, nil,
		},
		{
			"nor a default that a cluster without the gate lacks",
			[]edit{func(s *appsv1.StatefulSet) { s.Spec.UpdateStrategy.RollingUpdate.MaxUnavailable = nil }}, nil, admission.NoChange, nil,
		},
		{"scaling", nil, []edit{func(s *appsv1.StatefulSet) { *s.Spec.Replicas = 5 }}, admission.InPlace, []string{"spec.replicas: 3 -> 5"}},
		{
			"a label that only the live object has goes", []edit{func(s *appsv1.StatefulSet) { s.Labels = map[string]string{"k": "<v>"} }}, nil,
			admission.InPlace, []string{`metadata.labels[k]: "<v>" -> (none)`},
		},
		{
			"an annotation is a change too", nil, []edit{func(s *appsv1.StatefulSet) { s.Annotations = map[string]string{"k": "v"} }},
			admission.InPlace, []string{`metadata.annotations[k]: (none) -> "v"`},
		},
		{
			"a label that the user wants is no bookkeeping", nil, []edit{func(s *appsv1.StatefulSet) { s.Labels = map[string]string{"endpoints.kubernetes.io/managed-by": "me"} }},
			admission.InPlace, []string{`metadata.labels[endpoints.kubernetes.io/managed-by]: (none) -> "me"`},
		},
		{
			"a new spelling that is written along with scaling makes a new revision", nil, []edit{func(s *appsv1.StatefulSet) {
				container(s).Resources.Limits["memory"], *s.Spec.Replicas = resource.MustParse("1073741824"), 4
			}}, admission.RollsPods, []string{"spec.replicas: 3 -> 4"},
		},
		{
			"no pod outlives a far move of the ordinals, to be rolled", nil,
			[]edit{newImage, func(s *appsv1.StatefulSet) { s.Spec.Ordinals = &appsv1.StatefulSetOrdinals{Start: 3} }},
			admission.InPlace, []string{image, `spec.ordinals: (none) -> {"start":3}`},
		},
		{"a new image", nil, []edit{newImage}, admission.RollsPods, []string{image}},
		{"which OnDelete holds back", []edit{onDelete}, []edit{onDelete, newImage}, admission.InPlace, []string{image}},
		{"as does a full partition", []edit{partition(3)}, []edit{partition(3), newImage}, admission.InPlace, []string{image}},
		{"lowering that lets a waiting template out", []edit{partition(3), pending}, []edit{partition(1)}, admission.RollsPods, []string{lowered}},
		{"unless none waits", []edit{partition(3)}, []edit{partition(1)}, admission.InPlace, []string{lowered}},
		{
			"an insertion is one change", []edit{env("A", "C", "D")}, []edit{env("A", "B", "C", "D")},
			admission.RollsPods, []string{`spec.template.spec.containers[0].env[1]: (none) -> {"name":"B"}`},
		},
		{
			"also beside another", []edit{env("A", "B")}, []edit{env("N", "A", "B"), func(s *appsv1.StatefulSet) { container(s).Env[2].Value = "5" }},
			admission.RollsPods, []string{`spec.template.spec.containers[0].env[0]: (none) -> {"name":"N"}`, `spec.template.spec.containers[0].env[2].value: "" -> "5"`},
		},
		{
			"so is a move", []edit{env("A", "B", "C")}, []edit{env("C", "A", "B")},
			admission.RollsPods, []string{`spec.template.spec.containers[0].env: ["A","B","C"] -> ["C","A","B"]`},
		},
		{
			"and a removal", []edit{env("A", "B", "C")}, []edit{env("B", "C")},
			admission.RollsPods, []string{`spec.template.spec.containers[0].env[0]: {"name":"A"} -> (none)`},
		},
		{
			"an immutable field outweighs the rest", nil, []edit{newImage, func(s *appsv1.StatefulSet) { s.Spec.ServiceName = "b" }},
			admission.NeedsRecreation, []string{image, `spec.serviceName: "web" -> "b"`},
		},
		{"so does the name", nil, []edit{func(s *appsv1.StatefulSet) { s.Name = "b" }}, admission.NeedsRecreation, []string{`metadata.name: "web" -> "b"`}},
	} {
		stored, err := admission.Create(webSet())
		if err != nil {
			t.Fatal(err)
		}
		live, desired := stored.Object, webSet()
		for _, edit := range test.live {
			edit(live)
		}
		for _, edit := range test.desired {
			edit(desired)
		}
		got, err := admission.Diff(desired, live)
		if diff := cmp.Diff(test.fields, lists.Map(got.Fields, admission.Change.String)); diff != "" || err != nil || got.Effect != test.effect {
			t.Errorf("%s: effect %q, error %v (-want +got):\n%s", test.reason, got.Effect, err, diff)
		}
	}
}

func TestDiffEndpoints(t *testing.T) {
	object := func(subsets string) *corev1.Endpoints {
		return fromYAML[corev1.Endpoints](`{metadata: {name: a}, subsets: [` + subsets + `]}`)
	}
	live := object(`{addresses: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], ports: [{port: 80}]}, {addresses: [{ip: 10.0.0.3}], ports: [{port: 81}]}`)
	for _, test := range []struct {
		reason, subsets string
		want            []string
	}{
		{
			"order and grouping are no change",
			`{addresses: [{ip: 10.0.0.3}], ports: [{port: 81}]}, {addresses: [{ip: 10.0.0.2}], ports: [{port: 80}]}, {addresses: [{ip: 10.0.0.1}], ports: [{port: 80}]}`, nil,
		},
		{
			"nor do they hide or multiply one",
			`{addresses: [{ip: 10.0.0.3}], ports: [{port: 81}]}, {addresses: [{ip: 10.0.0.2}, {ip: 10.0.0.9}, {ip: 10.0.0.1}], ports: [{port: 80}]}`,
			[]string{`subsets[1].addresses[1]: (none) -> {"ip":"10.0.0.9"}`},
		},
		{
			"a subset is known by its addresses where its port is not enough",
			`{addresses: [{ip: 10.0.0.9}], ports: [{port: 80}]}, {addresses: [{ip: 10.0.0.3}], ports: [{port: 81}]}, {addresses: [{ip: 10.0.0.2}, {ip: 10.0.0.1}], ports: [{port: 80}]}`,
			[]string{`subsets[0]: (none) -> {"addresses":[{"ip":"10.0.0.9"}],"ports":[{"port":80,"protocol":"TCP"}]}`},
		},
		{
			"a subset with another port is still compared with the old one",
			`{addresses: [{ip: 10.0.0.3}], ports: [{port: 82}]}, {addresses: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], ports: [{port: 80}]}`,
			[]string{"subsets[0].ports[0].port: 81 -> 82"},
		},
	} {
		got, err := admission.Diff(object(test.subsets), live)
		if diff := cmp.Diff(test.want, lists.Map(got.Fields, admission.Change.String)); diff != "" || err != nil {
			t.Errorf("%s: error %v (-want +got):\n%s", test.reason, err, diff)
		}
	}
}

func TestDiffIsBlindToTheEndpointsController(t *testing.T) {
	for _, metadata := range []string{
		`labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}`,
		`annotations: {endpoints.kubernetes.io/last-change-trigger-time: "2026-01-01T00:00:00Z"}`,
		`annotations: {endpoints.kubernetes.io/over-capacity: truncated}`,
	} {
		got, err := admission.Diff(fromYAML[corev1.Endpoints](`metadata: {name: a}`), fromYAML[corev1.Endpoints](`metadata: {name: a, `+metadata+`}`))
		if got.Effect != admission.NoChange || err != nil {
			t.Errorf("%s: got %v, %v", metadata, got, err)
		}
	}
}

func TestDiffRefusesAnInvalidObject(t *testing.T) {
	for reason, serviceName := range map[string]string{"as an update": "web", "and as a recreation": "other"} {
		desired := webSet()
		desired.Spec.ServiceName, *desired.Spec.Replicas = serviceName, -1
		if _, err := admission.Diff(desired, webSet()); !apierrors.IsInvalid(err) {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}

// TestDiffAgreesWithUpdate holds Diff to what the server would do next.
func TestDiffAgreesWithUpdate(t *testing.T) {
	mutator := mutate.New(t)
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.Uint64().Draw(t, "seed")
		for i := range uint64(30) {
			request := mutator.Request(first*30 + i)
			// Diff is blind to these, and the server refuses an update that sets them.
			request.Object.(metav1.Object).SetDeletionTimestamp(nil)
			request.Object.(metav1.Object).SetDeletionGracePeriodSeconds(nil)
			diff, diffErr := admission.Diff(request.Object, request.Old)
			if diffErr != nil {
				continue
			}
			result, err := admission.Update(request.Object, request.Old)
			if refused := err != nil; refused != (diff.Effect == admission.NeedsRecreation) {
				t.Fatalf("the effect is %q, and the update gives %v", diff.Effect, err)
			}
			if old, ok := request.Old.(*appsv1.StatefulSet); ok && pod.Gated(new(feature.Set), &old.Spec.Template) {
				continue // this update may close the gate, and the next then drop a field
			}
			if after, afterErr := admission.Diff(request.Object, result.Object); err == nil && afterErr == nil && after.Effect != admission.NoChange {
				t.Fatalf("the update does not settle: %v", after.Fields)
			}
		}
	})
}
