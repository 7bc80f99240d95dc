package patch_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/patch"
)

const dbYAML = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
      - name: db
        image: db:1
        env: [{name: MODE, value: fast}]
        resources: {limits: {memory: 1Gi}}
        volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
`

// db returns the configuration of a set, in which each of pairs is replaced by the next.
func db(pairs ...string) []byte {
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(dbYAML, pairs[i]) {
			panic("the configuration lacks " + pairs[i])
		}
	}
	return []byte(strings.NewReplacer(pairs...).Replace(dbYAML))
}

// dbWith returns the configuration with one more line in its spec.
func dbWith(line string, pairs ...string) []byte {
	return db(append(pairs, "serviceName: db", "serviceName: db\n  "+line)...)
}

// part returns a configuration of the same set that has only these fields.
func part(fields string) []byte {
	return []byte(`{"apiVersion":"apps/v1","kind":"StatefulSet",` + fields + `}`)
}

// liveDB returns what "operator" gets by applying config, with what only a server sets.
func liveDB(t *testing.T, config []byte) *appsv1.StatefulSet {
	t.Helper()
	live := stored(patch.Apply(config, (*appsv1.StatefulSet)(nil), "operator"))(t)
	live.UID, live.ResourceVersion = "u", "7"
	live.ManagedFields[0].Time = &metav1.Time{Time: metav1.Unix(1e9, 0).Time}
	return live
}

func nothing() *unstructured.Unstructured { return nil }

// stored returns a function that returns the object of an accepted write, or ends the test.
func stored[T runtime.Object](result admission.Result[T], err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result.Object
	}
}

// managers lists the entries of managedFields, as in "operator Apply, scaler Update scale".
func managers(obj metav1.Object) string {
	var entries []string
	for _, e := range obj.GetManagedFields() {
		entries = append(entries, strings.TrimSpace(fmt.Sprint(e.Manager, " ", e.Operation, " ", e.Subresource)))
	}
	return strings.Join(entries, ", ")
}
