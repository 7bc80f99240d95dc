// Package mutate makes requests that no recording has, for tests: it crosses
// recorded objects and changes them at random, with values seen in others.
package mutate

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

// Request is an operation of the recordings, on k8s.io/api objects. Old is nil for
// a create, and need not be valid.
type Request struct {
	Op          string
	Object, Old runtime.Object
}

// Mutator holds the objects to start from. It is safe for concurrent use.
type Mutator struct {
	seeds map[reflect.Type][]runtime.Object
	// gated are the seeds with fields whose rules apply only if an old object has them.
	gated []runtime.Object
	// values are the parts of the seeds, by the field that they were found in and by type.
	values map[site][]reflect.Value
}

type site struct {
	field string
	kind  reflect.Type
}

// New starts from the recorded objects, and from extra ones.
func New(tb testing.TB, extra ...runtime.Object) *Mutator {
	tb.Helper()
	m := &Mutator{seeds: map[reflect.Type][]runtime.Object{}, values: map[site][]reflect.Value{}}
	known := map[site]sets.Set[string]{}
	for _, obj := range append(recordedObjects(tb), extra...) {
		m.seeds[reflect.TypeOf(obj)] = append(m.seeds[reflect.TypeOf(obj)], obj)
		if set, ok := obj.(*appsv1.StatefulSet); ok && pod.Open(&set.Spec.Template) != pod.NoGates {
			m.gated = append(m.gated, obj)
		}
		walk(reflect.ValueOf(obj).Elem(), "", func(field string, value reflect.Value) {
			if value.IsZero() {
				return
			}
			text, _ := json.Marshal(value.Interface())
			for _, at := range []site{{field, value.Type()}, {"", value.Type()}} {
				if known[at] == nil {
					known[at] = sets.New[string]()
				}
				if len(text) < 2000 && !known[at].Has(string(text)) {
					known[at].Insert(string(text))
					m.values[at] = append(m.values[at], value)
				}
			}
		})
	}
	return m
}

func recordedObjects(tb testing.TB) []runtime.Object {
	var objects []runtime.Object
	for _, c := range recorded.Admissions(tb) {
		if len(c.Object) > 10_000 {
			continue
		}
		switch obj, _, _ := decode.Object(c.Object); obj := obj.(type) {
		case *endpoints.Endpoints:
			objects = append(objects, obj.ToAPI())
		case *statefulset.StatefulSet:
			objects = append(objects, obj.ToAPI())
		case *flowschema.FlowSchema:
			objects = append(objects, obj.ToAPI())
		}
	}
	return objects
}

// Request returns the same request for the same seed. Most are for StatefulSets,
// which have most of the rules.
func (m *Mutator) Request(seed uint64) Request {
	r := random{rand.New(rand.NewPCG(seed, 1)), m}
	seeds := m.seeds[reflect.TypeFor[*appsv1.StatefulSet]()]
	switch r.IntN(10) {
	case 0:
		seeds = m.seeds[reflect.TypeFor[*corev1.Endpoints]()]
	case 1:
		seeds = m.seeds[reflect.TypeFor[*flowcontrolv1.FlowSchema]()]
	case 2:
		seeds = m.gated
	}

	first := r.changed(pick(r, seeds), r.IntN(3))
	if r.IntN(2) == 0 {
		return Request{Op: "create", Object: addressed(r.changed(first, r.IntN(3)), nil)}
	}
	old := addressed(first, nil)
	stored := old.(metav1.Object)
	stored.SetName(cmp.Or(stored.GetName(), "sample"))
	stored.SetGeneration(1)
	stored.SetUID("stored")
	stored.SetOwnerReferences(meta.DistinctOwners(stored.GetOwnerReferences()))
	stored.SetCreationTimestamp(metav1.Unix(1e9, 0))
	request := Request{Op: "update", Object: addressed(r.changed(old, r.IntN(4)), stored), Old: old}
	if _, statusless := old.(*corev1.Endpoints); !statusless && r.IntN(6) == 0 {
		request.Op = "update-status"
	}
	return request
}

// addressed clears what decides where a request goes and whether it conflicts.
func addressed(obj runtime.Object, old metav1.Object) runtime.Object {
	m := obj.(metav1.Object)
	m.SetResourceVersion("")
	m.SetUID("")
	m.SetManagedFields(nil)
	m.SetNamespace("conformance")
	if _, clusterScoped := obj.(*flowcontrolv1.FlowSchema); clusterScoped {
		m.SetNamespace("")
	}
	if old != nil {
		m.SetName(old.GetName())
	}
	return obj
}

// walk visits every part of value that can be set, outermost first.
func walk(value reflect.Value, field string, visit func(field string, value reflect.Value)) {
	visit(field, value)
	switch {
	case value.Kind() == reflect.Pointer && !value.IsNil():
		walk(value.Elem(), field, visit)
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			walk(value.Index(i), field, visit)
		}
	case hasFields(value.Type()):
		for i := range value.NumField() {
			if name := value.Type().Field(i).Name; name != "TypeMeta" {
				walk(value.Field(i), name, visit)
			}
		}
	}
}

// hasFields is false for structs that are one value in JSON, such as a quantity.
func hasFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}
